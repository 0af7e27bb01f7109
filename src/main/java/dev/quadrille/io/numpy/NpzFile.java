package dev.quadrille.io.numpy;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.io.format.Excerpt;
import dev.quadrille.io.format.InputFile;
import dev.quadrille.io.format.MemberSelector;
import dev.quadrille.io.format.RawElements;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.session.Progress;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ReadableByteChannel;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.jspecify.annotations.Nullable;

/** Named arrays in a {@code .npz} file, which is a ZIP archive of {@code .npy} files. */
public final class NpzFile {
    private static final String SUFFIX = ".npy";
    private static final int MAX_NAME_BYTES = 1000;

    private NpzFile() {}

    /** Reads the array called {@code name}, or the only one if {@code name} is null. */
    public static Matrix read(InputFile file, @Nullable String name) throws IOException {
        try (ZipFile archive = new ZipFile(file.path().toFile())) {
            Map<String, ZipEntry> entries = listEntries(file, archive);
            if (name == null && SparseNpzFile.isSparse(entries.keySet())) {
                throw file.createError(ErrorCode.UNSUPPORTED, "it is a sparse matrix; read it with loadSparse");
            }
            String selectedName = MemberSelector.selectName(file, List.copyOf(entries.keySet()), name);
            return read(file.member(selectedName), archive, Objects.requireNonNull(entries.get(selectedName)));
        }
    }

    /** Every member that is a matrix; a notice names each of the others. */
    public static Map<String, Matrix> readAll(InputFile file) throws IOException {
        Map<String, Matrix> matrices = new LinkedHashMap<>();
        try (ZipFile archive = new ZipFile(file.path().toFile())) {
            for (Map.Entry<String, ZipEntry> entry : listEntries(file, archive).entrySet()) {
                InputFile member = file.member(entry.getKey());
                try {
                    matrices.put(entry.getKey(), read(member, archive, entry.getValue()));
                } catch (QuadrilleException failure) {
                    member.skipIfUnsupported(failure);
                }
            }
        }
        return Collections.unmodifiableMap(matrices);
    }

    public static void write(String operation, Map<String, Matrix> matrices, OutputStream out) throws IOException {
        try (ZipOutputStream archive = new ZipOutputStream(out)) {
            archive.setLevel(Deflater.NO_COMPRESSION);
            for (Map.Entry<String, Matrix> entry : matrices.entrySet()) {
                checkName(operation, entry.getKey());
                archive.putNextEntry(new ZipEntry(entry.getKey() + SUFFIX));
                NpyFile.write(entry.getValue(), Channels.newChannel(archive));
            }
        }
    }

    // Rejects path traversal: another tool that extracts such a name would write outside its output directory.
    private static void checkName(String operation, String name) {
        List<String> parts = List.of(name.split("[/\\\\]", -1));
        if (parts.contains("..")
                || parts.contains("")
                || name.contains("\0")
                || name.getBytes(StandardCharsets.UTF_8).length > MAX_NAME_BYTES) {
            throw new QuadrilleException(
                    ErrorCode.BAD_ARGUMENT,
                    operation,
                    Excerpt.of(name) + " cannot name a member; use a relative name of 1 to " + MAX_NAME_BYTES
                            + " bytes, without \"..\"");
        }
    }

    static Map<String, ZipEntry> listEntries(InputFile file, ZipFile archive) {
        Map<String, ZipEntry> entries = new LinkedHashMap<>();
        for (ZipEntry entry :
                archive.stream().filter(entry -> !entry.isDirectory()).toList()) {
            String name = entry.getName().replaceFirst("\\.npy$", "");
            if (entries.put(name, entry) != null) {
                throw file.createFormatError("two members are named " + Excerpt.of(name));
            }
        }
        return entries;
    }

    static Matrix read(InputFile member, ZipFile archive, ZipEntry entry) throws IOException {
        if (!entry.getName().endsWith(SUFFIX)) {
            throw member.createError(ErrorCode.UNSUPPORTED, "it is not a .npy array");
        }
        if (entry.getSize() / InputFile.MAX_DEFLATE_RATIO > member.getMaxByteCount()) {
            throw member.createTruncationError(
                    "the entry declares " + entry.getSize() + " bytes, more than the archive can hold");
        }
        // ZipFile does not compare checksums itself.
        try (CheckedInputStream in = new CheckedInputStream(archive.getInputStream(entry), new CRC32())) {
            return NpyFile.readMatrix(member, NpyHeader.read(member, in, entry.getSize()), elements -> {
                readFully(member, Channels.newChannel(in), elements);
                if (in.getChecksum().getValue() != entry.getCrc()) {
                    throw member.createFormatError(
                            "its checksum is wrong, so the archive is damaged; copy or write it again");
                }
            });
        }
    }

    private static void readFully(InputFile member, ReadableByteChannel channel, MemorySegment elements)
            throws IOException {
        try (Progress progress = member.startProgress(RawElements.countBlocks(elements))) {
            for (int index = 0; index < RawElements.countBlocks(elements); index++) {
                ByteBuffer block = RawElements.sliceBlock(elements, index).asByteBuffer();
                while (block.hasRemaining()) {
                    if (channel.read(block) < 0) {
                        throw new EOFException();
                    }
                }
                progress.advance();
            }
        }
    }
}
