package dev.quadrille.cluster.engine;

import dev.quadrille.cluster.program.BlockSchema;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.io.AtomicFile;
import dev.quadrille.io.MatrixFileSplits;
import dev.quadrille.io.MatrixFiles;
import dev.quadrille.io.blocks.PackedBlock;
import dev.quadrille.io.blocks.RowBlock;
import dev.quadrille.io.format.FileExtension;
import dev.quadrille.io.numpy.NpySplit;
import dev.quadrille.matrix.ops.MatrixCombinations;
import dev.quadrille.session.Output;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;

/** Saves row blocks from the executors, which must share the driver's file system. A failed save leaves the old data. */
public final class BlockWriter {
    private static final String SAVE = "save";
    private static final Pattern PART_NAME = Pattern.compile("part-\\d+-\\d+\\..*");

    /** Blocks are joined into files of about this size. */
    private static final long PART_BYTES = 12 << 20;

    private BlockWriter() {}

    /** Writes one {@code .npy} file, or for any other extension a directory of part files. */
    public static void save(BlockRdd blocks, Path path) {
        if (!MatrixFileSplits.isSplittableOutput(path)) {
            throw new QuadrilleException(
                    ErrorCode.UNSUPPORTED,
                    SAVE,
                    "executors write .npy, .parquet and delimited text, not " + path
                            + "; use save(x.collect(), path) for other formats");
        }
        if (FileExtension.of(path).equals("npy")) {
            saveNpy(blocks, path);
            if (!blocks.getSchema().columnNames().isEmpty()) {
                Output.current()
                        .print("save: " + path.getFileName()
                                + ": this format does not store the column names; .parquet does");
            }
            return;
        }
        try {
            saveParts(
                    blocks,
                    Files.exists(path) ? path.toRealPath() : path.toAbsolutePath(),
                    FileExtension.of(path) + (FileExtension.isGzip(path) ? ".gz" : ""));
        } catch (IOException failure) {
            throw createWriteError(path.toString(), failure);
        }
    }

    private static void saveNpy(BlockRdd blocks, Path path) {
        BlockSchema schema = blocks.getSchema();
        long[] starts = blocks.computePartitionStarts();
        byte[] header = NpySplit.encodeHeader(schema.dtype(), blocks.countRows(), schema.cols());
        long rowBytes = schema.cols() * schema.dtype().bytes();
        AtomicFile.writeFile(SAVE, path, temporaryFile -> {
            Files.write(temporaryFile, header);
            String target = temporaryFile.toAbsolutePath().toString();
            JavaRDD<Long> ends = blocks.getRdd()
                    .mapPartitionsWithIndex(
                            (index, partition) -> List.of(
                                            writeRows(target, header.length + starts[index] * rowBytes, partition))
                                    .iterator(),
                            false);
            if (!blocks.getEngine()
                    .collect(SAVE, ends)
                    .equals(LongStream.of(starts)
                            .skip(1)
                            .mapToObj(row -> header.length + row * rowBytes)
                            .toList())) {
                throw new IOException(
                        "the source's row count changed after it was counted; load it again, or cache() it");
            }
        });
    }

    /** Returns the offset after the last row. A retried task writes the same bytes again. */
    private static long writeRows(String path, long offset, Iterator<RowBlock> partition) {
        try (FileChannel channel = FileChannel.open(Path.of(path), StandardOpenOption.WRITE)) {
            channel.position(offset);
            while (partition.hasNext()) {
                ByteBuffer bytes = BlockRdd.pack(partition.next()).getElements().asByteBuffer();
                while (bytes.hasRemaining()) {
                    channel.write(bytes);
                }
            }
            return channel.position();
        } catch (IOException failure) {
            throw createWriteError(path, failure);
        }
    }

    private static void saveParts(BlockRdd blocks, Path path, String extension) throws IOException {
        requireReplaceable(path);
        Path staging = Files.createDirectory(path.resolveSibling(".quadrille-" + UUID.randomUUID() + ".tmp"));
        Path previous = staging.resolveSibling(staging.getFileName() + ".old");
        try {
            String directory = staging.toString();
            BlockSchema schema = blocks.getSchema();
            List<String> names = List.copyOf(schema.columnNames());
            long partRows = Math.max(1, PART_BYTES / schema.getRowBytes());
            JavaRDD<Integer> partCounts = blocks.getRdd()
                    .mapPartitionsWithIndex(
                            (index, partition) -> List.of(writeParts(
                                            partition,
                                            partRows,
                                            names,
                                            part -> getPartPath(directory, index, part, extension)))
                                    .iterator(),
                            false);
            if (blocks.getEngine().collect(SAVE, partCounts).stream().allMatch(count -> count == 0)) {
                MatrixFiles.save(
                        new PackedBlock(schema.dtype(), 0, schema.cols()).read().withColumnNames(names),
                        getPartPath(directory, 0, 0, extension));
            }
            if (Files.exists(path)) {
                if (Files.getFileStore(path).supportsFileAttributeView("posix")) {
                    Files.setPosixFilePermissions(staging, Files.getPosixFilePermissions(path));
                }
                Files.move(path, previous, StandardCopyOption.ATOMIC_MOVE);
            }
            Files.move(staging, path, StandardCopyOption.ATOMIC_MOVE);
            deleteDirectory(previous);
        } finally {
            deleteDirectory(staging);
        }
    }

    private static int writeParts(
            Iterator<RowBlock> partition, long partRows, List<String> names, IntFunction<Path> partPaths) {
        int partCount = 0;
        while (partition.hasNext()) {
            List<RowBlock> group = new ArrayList<>();
            for (long rowCount = 0;
                    rowCount < partRows && partition.hasNext();
                    rowCount += group.getLast().rows()) {
                group.add(BlockRdd.pack(partition.next()));
            }
            Path file = partPaths.apply(partCount++);
            ExecutorRuntime.callScoped(() -> {
                MatrixFiles.save(
                        MatrixCombinations.vstack(
                                        group.stream().map(RowBlock::read).toList())
                                .withColumnNames(names),
                        file);
                return file;
            });
        }
        return partCount;
    }

    private static Path getPartPath(String directory, int partition, int part, String extension) {
        return Path.of(directory, String.format(Locale.ROOT, "part-%05d-%03d.%s", partition, part, extension));
    }

    private static void requireReplaceable(Path path) throws IOException {
        if (Files.exists(path)
                && !(Files.isDirectory(path)
                        && listFiles(path).stream()
                                .allMatch(file -> Files.isRegularFile(file)
                                        && PART_NAME
                                                .matcher(String.valueOf(file.getFileName()))
                                                .matches()))) {
            throw new QuadrilleException(
                    ErrorCode.WRITE_FAILED,
                    SAVE,
                    path
                            + " exists and is not a directory of part files that save wrote; remove it or choose another path");
        }
    }

    private static void deleteDirectory(Path directory) throws IOException {
        if (Files.exists(directory)) {
            for (Path file : listFiles(directory)) {
                Files.deleteIfExists(file);
            }
            // A cancelled task may still create a file, and that must not hide the reason for the cancellation.
            directory.toFile().delete();
        }
    }

    private static List<Path> listFiles(Path directory) throws IOException {
        try (Stream<Path> files = Files.list(directory)) {
            return files.toList();
        }
    }

    private static QuadrilleException createWriteError(String path, IOException cause) {
        return new QuadrilleException(
                ErrorCode.WRITE_FAILED,
                SAVE,
                "cannot write " + path + " (" + cause
                        + "); its directory must exist on the driver and on every executor",
                cause);
    }
}
