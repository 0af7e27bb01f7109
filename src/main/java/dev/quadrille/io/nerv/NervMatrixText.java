package dev.quadrille.io.nerv;

import dev.quadrille.graph.DType;
import dev.quadrille.io.format.ElementIo;
import dev.quadrille.io.format.Excerpt;
import dev.quadrille.io.format.InputFile;
import dev.quadrille.io.format.NumberText;
import dev.quadrille.io.format.TokenReader;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.runtime.HostBuffer;
import dev.quadrille.session.Progress;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** A matrix inside a chunk: its row and column counts, then its elements in row-major order, without a type. */
final class NervMatrixText {
    private final InputFile member;
    private final TokenReader tokens;
    private final long rows;
    private final long cols;
    private boolean hasRoundedInteger;

    private NervMatrixText(InputFile member, TokenReader tokens, long end) throws IOException {
        this.member = member;
        this.tokens = tokens;
        this.rows = readSize();
        this.cols = readSize();
        member.checkShape(rows, cols);
        // An element takes at least two bytes: a digit and a space.
        if (rows * cols > (end - tokens.offset()) / 2) {
            throw member.createTruncationError("the sizes before byte " + tokens.offset() + " declare " + rows + " x "
                    + cols + " elements, more than the chunk length allows");
        }
    }

    /** Returns F64, or a 64-bit integer type if all elements are integers and F64 would round one of them. */
    static Matrix read(InputFile member, TokenReader tokens, long end) throws IOException {
        long start = tokens.offset();
        NervMatrixText text = new NervMatrixText(member, tokens, end);
        Matrix floating = text.readFloating();
        for (DType type : text.hasRoundedInteger ? List.of(DType.I64, DType.U64) : List.<DType>of()) {
            try (InputStream in = member.open()) {
                TokenReader rereadTokens = new TokenReader(member, in);
                rereadTokens.skipTo(start);
                rereadTokens.setLimit(end);
                Optional<Matrix> exact = new NervMatrixText(member, rereadTokens, end).readIntegers(type);
                if (exact.isPresent()) {
                    return exact.get();
                }
            }
        }
        if (text.hasRoundedInteger) {
            member.printNotice("rounded the integers above 2^53 to F64, as not every element is a 64-bit integer");
        }
        return floating;
    }

    static void write(Matrix matrix, OutputStream out) throws IOException {
        ElementIo.writeText(matrix.rows() + " " + matrix.cols() + "\n", out);
        ElementIo.writeRows(matrix, " ", " \n", out);
    }

    private Matrix readFloating() throws IOException {
        return ElementIo.fill(member.allocate(DType.F64, rows, cols), elements -> {
            try (Progress progress = member.startProgress(rows)) {
                for (long index = 0; index < rows * cols; index++) {
                    String token = readToken();
                    double value = NumberText.parse(token).orElseThrow(() -> createInvalidTokenError("number", token));
                    hasRoundedInteger = hasRoundedInteger || NumberText.isRoundedInteger(token, value);
                    DType.F64.write(elements, index, Double.doubleToRawLongBits(value));
                    if ((index + 1) % cols == 0) {
                        progress.advance();
                    }
                }
            }
        });
    }

    private Optional<Matrix> readIntegers(DType type) throws IOException {
        try (HostBuffer elements = member.allocate(type, rows, cols)) {
            for (long index = 0; index < rows * cols; index++) {
                OptionalLong bits = NumberText.parseInteger(readToken(), type);
                if (bits.isEmpty()) {
                    return Optional.empty();
                }
                type.write(elements.segment(), index, bits.getAsLong());
            }
            return Optional.of(ElementIo.toMatrix(elements));
        }
    }

    private long readSize() throws IOException {
        String token = readToken();
        long size = NumberText.parseInteger(token, DType.I64).orElse(-1);
        if (size < 0) {
            throw createInvalidTokenError("size", token);
        }
        return size;
    }

    private String readToken() throws IOException {
        String token = tokens.next();
        if (token == null) {
            throw member.createTruncationError(
                    "the chunk ends at byte " + tokens.offset() + ", before its matrix does");
        }
        return token;
    }

    private RuntimeException createInvalidTokenError(String expectedKind, String token) {
        return member.createFormatError(
                Excerpt.of(token) + " before byte " + tokens.offset() + " is not a " + expectedKind);
    }
}
