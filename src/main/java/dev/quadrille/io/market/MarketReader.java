package dev.quadrille.io.market;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.io.format.ElementIo;
import dev.quadrille.io.format.Excerpt;
import dev.quadrille.io.format.InputFile;
import dev.quadrille.io.format.NumberText;
import dev.quadrille.io.format.TokenReader;
import dev.quadrille.io.format.TripletBuffer;
import dev.quadrille.io.market.MarketBanner.Symmetry;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.complex.Interleaving;
import dev.quadrille.runtime.HostBuffer;
import dev.quadrille.session.Progress;
import dev.quadrille.sparse.csr.HostCsr;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;

/** Reads a Matrix Market file. Duplicate entries are summed, as in SciPy. */
public final class MarketReader {
    private static final int ENTRIES_PER_STEP = 1 << 14;

    private final InputFile file;
    private final TokenReader tokens;
    private final MarketBanner banner;
    /** The type of one value; a complex entry has two, which are stored interleaved. */
    private final DType type;

    private final int partCount;
    private final long rows;
    private final long cols;
    private final long entryCount;
    private final Progress progress;
    private long entriesRead;

    /** A zero-based position. */
    private record Position(long row, long column) {}

    private MarketReader(InputFile file, TokenReader tokens) throws IOException {
        this.file = file;
        this.tokens = tokens;
        this.banner = MarketBanner.read(file, tokens);
        this.type = banner.type().partType();
        this.partCount = banner.type().isComplex() ? 2 : 1;
        if (!hasLine()) {
            throw file.createTruncationError("the size line is missing");
        }
        this.rows = readNonNegativeInteger("the number of rows");
        this.cols = readNonNegativeInteger("the number of columns");
        if (!banner.isSparse()) {
            file.checkShape(rows, cols);
        }
        if (banner.symmetry() != Symmetry.GENERAL && rows != cols) {
            throw createLineError("a symmetric or skew-symmetric matrix is square, not " + rows + " x " + cols);
        }
        this.entryCount = banner.isSparse() ? readNonNegativeInteger("the number of entries") : countDenseEntries();
        this.progress = file.startProgress(Math.ceilDiv(entryCount, ENTRIES_PER_STEP));
        endLine();
    }

    /** Reads the entries of a file whose header has been read. */
    interface EntryAction<T> {
        T run(MarketReader reader) throws IOException;
    }

    public static Matrix read(InputFile file) throws IOException {
        return open(file, MarketReader::read);
    }

    static <T> T open(InputFile file, EntryAction<T> action) throws IOException {
        try (InputStream in = file.open()) {
            MarketReader reader = new MarketReader(file, new TokenReader(file, in));
            try (reader.progress) {
                return action.run(reader);
            }
        }
    }

    MarketBanner getBanner() {
        return banner;
    }

    /** Reads the entries of a real coordinate file as they are listed, without mirroring them. */
    HostCsr readTriplets() throws IOException {
        TripletBuffer triplets = new TripletBuffer(file, rows, cols);
        while (entriesRead < entryCount) {
            Position position = readPosition();
            triplets.add(
                    position.row, position.column, banner.isPattern() ? 1 : triplets.toExactDouble(type, readValue()));
            endLine();
        }
        checkEnd();
        return triplets.build();
    }

    Matrix read() throws IOException {
        // An entry takes at least two bytes: a digit and a line ending.
        if (entryCount > file.getMaxByteCount() / 2) {
            throw file.createTruncationError(
                    "the header declares " + entryCount + " entries, more than the file size allows");
        }
        Matrix values = ElementIo.fill(allocateDense(), elements -> {
            elements.fill((byte) 0);
            if (banner.isSparse()) {
                readCoordinates(elements);
            } else {
                readColumns(elements);
            }
            checkEnd();
        });
        return partCount == 1 ? values : Interleaving.deinterleave(values).eval();
    }

    private long countDenseEntries() {
        return switch (banner.symmetry()) {
            case GENERAL -> rows * cols;
            case SYMMETRIC, HERMITIAN -> rows * (rows + 1) / 2;
            case SKEW -> rows * (rows - 1) / 2;
        };
    }

    private void readColumns(MemorySegment elements) throws IOException {
        for (long column = 0; entriesRead < entryCount; column++) {
            long first = switch (banner.symmetry()) {
                case GENERAL -> 0;
                case SYMMETRIC, HERMITIAN -> column;
                case SKEW -> column + 1;
            };
            for (long row = first; row < rows; row++) {
                startEntry();
                for (int part = 0; part < partCount; part++) {
                    storeEntry(elements, row, column, part, readValue());
                }
                endLine();
            }
        }
    }

    private void readCoordinates(MemorySegment elements) throws IOException {
        boolean hasUpper = false;
        boolean hasLower = false;
        while (entriesRead < entryCount) {
            Position position = readPosition();
            long row = position.row;
            long column = position.column;
            hasUpper |= row < column;
            hasLower |= row > column;
            for (int part = 0; part < partCount; part++) {
                long bits = banner.isPattern() ? type.bitsOf(1.0) : readValue();
                long previousBits = type.read(elements, (row * cols + column) * partCount + part);
                if (previousBits != 0 && hasUpper && hasLower && banner.symmetry() != Symmetry.GENERAL) {
                    throw createLineError(
                            "the mirrored entry is already listed; list one triangle, or declare the matrix general");
                }
                if (row == column && banner.symmetry() == Symmetry.SKEW && type.toDouble(bits) != 0) {
                    throw createLineError("a skew-symmetric matrix has only zeros on its diagonal");
                }
                storeEntry(elements, row, column, part, previousBits == 0 ? bits : addChecked(previousBits, bits));
            }
            endLine();
        }
    }

    private Position readPosition() throws IOException {
        startEntry();
        long row = readNonNegativeInteger("a row") - 1;
        long column = readNonNegativeInteger("a column") - 1;
        if (row < 0 || row >= rows || column < 0 || column >= cols) {
            throw createLineError("row " + (row + 1) + ", column " + (column + 1) + " is outside the " + rows + " x "
                    + cols + " matrix, whose indices start at 1");
        }
        return new Position(row, column);
    }

    private void checkEnd() throws IOException {
        if (hasLine()) {
            // Reading the token reports a control character with its offset.
            tokens.next();
            throw createLineError("there are more entries than the " + entryCount + " that the header declares");
        }
    }

    /** Allocates the dense matrix. If a coordinate file is too large for that, the error points to {@code loadSparse}. */
    private HostBuffer allocateDense() {
        try {
            return file.allocate(type, rows, partCount * cols);
        } catch (QuadrilleException failure) {
            if (failure.code() != ErrorCode.SECTION_TOO_LARGE || !banner.isSparse()) {
                throw failure;
            }
            throw new QuadrilleException(
                    failure.code(),
                    failure.operation(),
                    failure.detail() + "; loadSparse reads only its " + entryCount + " entries",
                    failure);
        }
    }

    private long addChecked(long first, long second) {
        if (type.isFloating()) {
            return type.bitsOf(type.toDouble(first) + type.toDouble(second));
        }
        long total = first + second;
        if (type == DType.U64 ? Long.compareUnsigned(total, first) < 0 : ((first ^ total) & (second ^ total)) < 0) {
            throw createLineError("the sum of the repeated entries overflows " + type);
        }
        return total;
    }

    private void storeEntry(MemorySegment elements, long row, long column, int part, long bits) {
        if (banner.symmetry() != Symmetry.GENERAL) {
            if (banner.symmetry() == Symmetry.SKEW && type == DType.I64 && bits == Long.MIN_VALUE) {
                throw createLineError("the negation of " + bits + " overflows " + type);
            }
            long negated = type.isFloating() ? type.bitsOf(0 - type.toDouble(bits)) : -bits;
            boolean isNegated =
                    banner.symmetry() == Symmetry.SKEW || (banner.symmetry() == Symmetry.HERMITIAN && part == 1);
            type.write(elements, (column * cols + row) * partCount + part, isNegated ? negated : bits);
        }
        type.write(elements, (row * cols + column) * partCount + part, bits);
    }

    private void startEntry() throws IOException {
        if (!hasLine()) {
            throw file.createTruncationError(
                    "the header declares " + entryCount + " entries, but the file has " + entriesRead);
        }
        if (++entriesRead % ENTRIES_PER_STEP == 0) {
            progress.advance();
        }
    }

    /** Skips blank lines and comments, and returns whether a line remains. */
    private boolean hasLine() throws IOException {
        while (tokens.peekToken() == '%') {
            tokens.skipLine();
        }
        return tokens.peekToken() >= 0;
    }

    private void endLine() throws IOException {
        if (tokens.isAtEnd() && entriesRead == entryCount) {
            file.reportMissingLineEnd(tokens.line());
        }
        String extra = tokens.nextOnLine();
        if (extra != null) {
            throw createLineError("unexpected token " + Excerpt.of(extra) + " at the end of the line");
        }
    }

    private long readValue() throws IOException {
        String token = readToken("a value");
        return type.isFloating()
                ? type.bitsOf(NumberText.parse(token)
                        .orElseThrow(() -> createLineError(Excerpt.of(token) + " is not a number")))
                : NumberText.parseInteger(token, type)
                        .orElseThrow(() -> createLineError(Excerpt.of(token) + " is not a 64-bit integer"));
    }

    private long readNonNegativeInteger(String description) throws IOException {
        String token = readToken(description);
        long value = NumberText.parseInteger(token, DType.I64).orElse(-1);
        if (value < 0) {
            throw createLineError(Excerpt.of(token) + " cannot be " + description);
        }
        return value;
    }

    private String readToken(String description) throws IOException {
        String token = tokens.nextOnLine();
        if (token == null) {
            long line = tokens.line();
            String detail = "line " + line + " ends where " + description + " is expected";
            throw tokens.peekToken() < 0 ? file.createTruncationError(detail) : file.createFormatError(detail);
        }
        return token;
    }

    private RuntimeException createLineError(String detail) {
        return file.createFormatError("line " + tokens.line() + ": " + detail);
    }
}
