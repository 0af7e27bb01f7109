package dev.quadrille.io.numpy;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.io.format.ElementIo;
import dev.quadrille.io.format.InputFile;
import dev.quadrille.io.format.RawElements;
import dev.quadrille.io.format.StoredArray;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.complex.Interleaving;
import dev.quadrille.session.Session;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.WritableByteChannel;

/** Reads and writes a {@code .npy} file, with no intermediate copy between the file and the matrix's memory. */
public final class NpyFile {
    private NpyFile() {}

    public static Matrix read(InputFile file) throws IOException {
        try (FileChannel channel = FileChannel.open(file.path())) {
            NpyHeader header = NpyHeader.read(file, Channels.newInputStream(channel), channel.size());
            return readMatrix(file, header, elements -> RawElements.read(file, channel, header.length(), elements));
        }
    }

    /** Returns a memory-mapped matrix on {@code cpu}. The file is unmapped when the matrix becomes unreachable. */
    public static Matrix map(InputFile file) throws IOException {
        try (FileChannel channel = FileChannel.open(file.path())) {
            NpyHeader header = NpyHeader.read(file, Channels.newInputStream(channel), channel.size());
            if (header.isSwapped()) {
                throw file.createError(
                        ErrorCode.UNSUPPORTED, "its byte order is not this machine's; use load, and save it again");
            }
            MemorySegment elements =
                    channel.map(FileChannel.MapMode.READ_ONLY, header.length(), header.getDataBytes(), Arena.ofAuto());
            Matrix rowMajor = Matrix.of(Session.current()
                    .hostAccess()
                    .wrap(header.type().partType(), header.getStorageRows(), header.getStorageCols(), elements));
            return restoreShape(rowMajor, header);
        }
    }

    public static void write(Matrix matrix, WritableByteChannel channel) {
        ElementIo.read(Interleaving.interleave(matrix), elements -> {
            writeFully(ByteBuffer.wrap(NpyHeader.encode(matrix.dtype(), matrix.shape())), channel);
            for (int index = 0; index < RawElements.countBlocks(elements); index++) {
                writeFully(RawElements.sliceBlock(elements, index).asByteBuffer(), channel);
            }
        });
    }

    /** Creates the matrix that {@code header} describes. {@code reader} copies the raw bytes from the file. */
    static Matrix readMatrix(InputFile file, NpyHeader header, ElementIo.SegmentConsumer reader) throws IOException {
        Matrix rowMajor = ElementIo.fill(
                file.allocate(header.type().partType(), header.getStorageRows(), header.getStorageCols()), elements -> {
                    reader.accept(elements);
                    RawElements.normalize(elements, header.type().partType(), header.order());
                });
        Matrix result = restoreShape(rowMajor, header);
        return header.type().isComplex() ? result.eval() : result;
    }

    private static Matrix restoreShape(Matrix storage, NpyHeader header) {
        Matrix elements = header.type().isComplex() ? Interleaving.deinterleave(storage) : storage;
        Matrix shaped = header.shape().length == 2 ? elements : elements.reshape(header.getStorageShape());
        return header.isColumnMajor() ? StoredArray.reverseAxes(shaped) : shaped;
    }

    private static void writeFully(ByteBuffer bytes, WritableByteChannel channel) throws IOException {
        while (bytes.hasRemaining()) {
            channel.write(bytes);
        }
    }
}
