package dev.quadrille.io.nerv;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.io.format.Excerpt;
import dev.quadrille.io.format.InputFile;
import dev.quadrille.io.format.MemberSelector;
import dev.quadrille.io.format.TokenReader;
import dev.quadrille.matrix.Matrix;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads a chunk file. A matrix is named by its chunk's id; several in one chunk are {@code id[0]}, {@code id[1]}. */
public final class NervReader {
    private NervReader() {}

    /** Reads the matrix called {@code name}, or the only one if {@code name} is null. No other chunk's data is read. */
    public static Matrix read(InputFile file, @Nullable String name) throws IOException {
        List<NervChunk> chunks = NervChunk.readIndex(file);
        List<String> ids = chunks.stream().map(NervChunk::id).toList();
        String unnumbered = name == null ? null : name.replaceFirst("\\[[0-9]+]$", "");
        String id = MemberSelector.selectName(
                file, ids, ids.contains(name) || !ids.contains(unnumbered) ? name : unnumbered);
        try (InputStream in = file.open()) {
            Map<String, Matrix> matrices =
                    read(file.member(id), new TokenReader(file, in), chunks.get(ids.indexOf(id)));
            String selectedName = MemberSelector.selectName(file, List.copyOf(matrices.keySet()), name);
            return Objects.requireNonNull(matrices.get(selectedName));
        }
    }

    /** Reads every matrix. A notice names each chunk that contains no matrix. */
    public static Map<String, Matrix> readAll(InputFile file) throws IOException {
        List<NervChunk> chunks = NervChunk.readIndex(file);
        Map<String, Matrix> matrices = new LinkedHashMap<>();
        try (InputStream in = file.open()) {
            TokenReader tokens = new TokenReader(file, in);
            for (NervChunk chunk : chunks) {
                InputFile member = file.member(chunk.id());
                try {
                    read(member, tokens, chunk).forEach((name, matrix) -> {
                        if (matrices.put(name, matrix) != null) {
                            throw file.createFormatError("two matrices would be named " + Excerpt.of(name));
                        }
                    });
                } catch (QuadrilleException failure) {
                    member.skipIfUnsupported(failure);
                }
            }
        }
        return Collections.unmodifiableMap(matrices);
    }

    private static Map<String, Matrix> read(InputFile member, TokenReader tokens, NervChunk chunk) throws IOException {
        tokens.skipTo(chunk.dataStart());
        tokens.setLimit(chunk.end());
        if (!chunk.isSingleMatrix() && !Character.isDigit(tokens.peekToken())) {
            throw member.createError(
                    ErrorCode.UNSUPPORTED,
                    "it is a chunk of the type " + Excerpt.of(chunk.type()) + " that contains no matrix");
        }
        List<Matrix> chunkMatrices = new ArrayList<>();
        do {
            chunkMatrices.add(NervMatrixText.read(member, tokens, chunk.end()));
        } while (!chunk.isSingleMatrix() && tokens.peekToken() >= 0);
        if (tokens.peekToken() >= 0) {
            long offset = tokens.offset();
            // Reading the token reports a control character with its offset.
            tokens.next();
            throw member.createFormatError(
                    "byte " + offset + " starts unexpected data after the matrix's last element");
        }
        Map<String, Matrix> matrices = new LinkedHashMap<>();
        for (Matrix matrix : chunkMatrices) {
            matrices.put(chunkMatrices.size() == 1 ? chunk.id() : chunk.id() + "[" + matrices.size() + "]", matrix);
        }
        return matrices;
    }
}
