package dev.quadrille.io.numpy;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.io.blocks.FileSplit;
import dev.quadrille.io.blocks.RowBlock;
import dev.quadrille.io.blocks.SplitMatrixFile;
import dev.quadrille.io.format.InputFile;
import dev.quadrille.io.format.RawElements;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.MatrixInternals;
import dev.quadrille.runtime.HostBuffer;
import dev.quadrille.session.Session;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** A range of rows of a {@code .npy} file. */
public record NpySplit(String path, long firstRow, long rowCount, long byteCount) implements FileSplit {
    /** Reads the header of {@code file}, and divides its rows into splits of about {@code splitBytes}. */
    public static SplitMatrixFile plan(InputFile file, long splitBytes) throws IOException {
        NpyHeader header = readHeader(file);
        if (header.shape().length > 2 || header.type().isComplex()) {
            throw file.createError(
                    ErrorCode.UNSUPPORTED,
                    "a distributed matrix is real and has two dimensions, but the array is "
                            + MatrixInternals.formatShape(header.shape()) + " " + header.type());
        }
        long rows = header.shape()[0];
        long rowBytes = Math.max(1, header.shape()[1] * header.type().bytes());
        long splitRows = Math.max(1, splitBytes / rowBytes);
        List<FileSplit> splits = new ArrayList<>();
        for (long firstRow = 0; firstRow < rows; firstRow += splitRows) {
            long count = Math.min(splitRows, rows - firstRow);
            splits.add(new NpySplit(file.path().toAbsolutePath().toString(), firstRow, count, count * rowBytes));
        }
        return new SplitMatrixFile(header.type(), header.shape()[1], List.of(), splits);
    }

    /** The bytes before the elements of a row-major array in this machine's byte order. */
    public static byte[] encodeHeader(DType type, long rows, long cols) {
        return NpyHeader.encode(type, new long[] {rows, cols});
    }

    @Override
    public BlockCursor open(InputFile file, long blockBytes) throws IOException {
        NpyHeader header = readHeader(file);
        if (firstRow + rowCount > header.shape()[0]
                || byteCount
                        != rowCount
                                * Math.max(1, header.shape()[1] * header.type().bytes())) {
            throw file.createFormatError("the file changed after it was opened; load it again");
        }
        Iterator<RowBlock> blocks = RowBlock.of(
                        rowCount, (offset, count) -> file.read(() -> readRows(file, header, firstRow + offset, count)))
                .split(Math.max(1, blockBytes / (byteCount / rowCount)))
                .iterator();
        return () -> blocks.hasNext() ? blocks.next() : null;
    }

    private static NpyHeader readHeader(InputFile file) throws IOException {
        try (InputStream in = Files.newInputStream(file.path())) {
            return NpyHeader.read(file, in, Files.size(file.path()));
        }
    }

    private static Matrix readRows(InputFile file, NpyHeader header, long firstRow, long rowCount) throws IOException {
        DType type = header.type();
        long cols = header.shape()[1];
        boolean isColumnMajor = header.isColumnMajor();
        try (FileChannel channel = FileChannel.open(file.path());
                HostBuffer buffer =
                        file.allocate(type, isColumnMajor ? cols : rowCount, isColumnMajor ? rowCount : cols)) {
            if (isColumnMajor) {
                long columnBytes = rowCount * type.bytes();
                for (long col = 0; col < cols; col++) {
                    long offset = header.length() + (col * header.shape()[0] + firstRow) * type.bytes();
                    RawElements.read(file, channel, offset, buffer.segment().asSlice(col * columnBytes, columnBytes));
                }
            } else {
                RawElements.read(file, channel, header.length() + firstRow * cols * type.bytes(), buffer.segment());
            }
            RawElements.normalize(buffer.segment(), type, header.order());
            return Matrix.of(
                    isColumnMajor
                            ? buffer.toTransposedHostNode()
                            : buffer.toNode(Session.current().device("cpu")));
        }
    }
}
