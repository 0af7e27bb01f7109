package dev.quadrille.cluster;

import static dev.quadrille.Workbench.*;
import static dev.quadrille.testing.MatrixAssertions.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.within;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.io.numpy.NpySplit;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.session.Output;
import dev.quadrille.testing.MatrixAssertions;
import dev.quadrille.testing.MemoryBudgets;
import dev.quadrille.testing.TestCommand;
import dev.quadrille.toolbox.stats.OlsFit;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Runs on one cluster of two executor JVMs on loopback, with blocks so small that every matrix has many. */
@Timeout(300)
class ClusterIT {
    private static final long MIB = 1 << 20;
    private static final long EXECUTOR_HEAP_BYTES = 480 * MIB;
    private static final long EXECUTOR_OVERHEAD_BYTES = 384 * MIB;
    private static final int ROWS = 3001;

    private static List<ProcessHandle> otherProcesses;
    private static SparkCluster spark;
    private static Matrix local;
    private static DistributedMatrix x;

    @TempDir
    static Path directory;

    @BeforeAll
    static void startCluster() {
        otherProcesses = ProcessHandle.current().children().toList();
        spark = connectSpark(
                "local-cluster[2,1," + EXECUTOR_HEAP_BYTES / MIB + "]",
                Map.of(
                        "spark.quadrille.blockBytes",
                        "16k",
                        "spark.serializer",
                        "org.apache.spark.serializer.KryoSerializer",
                        "spark.worker.timeout",
                        "600",
                        "spark.network.timeout",
                        "600s",
                        "spark.locality.wait",
                        "0",
                        "spark.executor.extraJavaOptions",
                        "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"));
        seed(5);
        local = randn(ROWS, 4)
                .mul(row(1, 10, 0.1, 3))
                .add(row(0, 1e6, -5, 2))
                .withColumnNames("a", "b", "c", "d")
                .eval();
        x = spark.distribute(local);
    }

    @AfterAll
    static void stopCluster() {
        spark.close();
    }

    @Test
    void columnStatisticsMatchOneMachine() {
        assertClose(x.sum(0), local.sum(0), 1e-14);
        assertClose(x.mean(0), local.mean(0), 1e-14);
        assertClose(x.mean(), local.mean(), 1e-14);
        assertClose(x.std(0, 1), local.std(0, 1), 1e-11);
        assertClose(x.std(), local.std(), 1e-13);
        assertClose(x.min(0), local.min(0), 0);
        assertClose(x.max(), local.max(), 0);
        assertClose(x.gram(), local.t().matmul(local), 1e-11);
        assertClose(cov(x), cov(local), 1e-8);
        assertClose(corr(x), corr(local), 1e-8);
    }

    @Test
    void extremeConstantAndMissingValuesMergeAsOnOneMachine() {
        UnaryOperator<Matrix> distort = block -> hstack(
                        block.col(0).mul(1e300),
                        block.col(0).mul(1e-300),
                        block.col(0).mul(0).add(0.1),
                        block.col(0).add(2.5).sqrt())
                .withColumnNames();
        DistributedMatrix distorted = x.map(distort);

        assertClose(distorted.mean(0), distort.apply(local).mean(0), 1e-12);
        assertClose(distorted.std(0), distort.apply(local).std(0), 1e-12);
        assertClose(corr(distorted), corr(distort.apply(local)), 1e-12);
        assertThat(x.map(block -> block.col(0).gt(-100).to(DType.I64).mul((1L << 51) + 1))
                        .sum()
                        .getLong(0))
                .isEqualTo(ROWS * ((1L << 51) + 1));
    }

    @Test
    void rowsKeepTheirOrderAndColumnsTheirNames() {
        Matrix kept = local.filterRows(local.col("a").gt(1));
        DistributedMatrix filtered = x.filterRows(block -> block.col("a").gt(1));

        assertThat(filtered).hasToString("? x 4 F64 on Spark local-cluster[2,1,480], 6 partitions");
        assertClose(filtered.head(200), kept.head(200), 0);
        assertClose(filtered.cache().collect(), kept, 0);
        assertThat(filtered.formatHead())
                .contains(kept.rows() + " x 4", kept.head(10).eval().toString());
        double[] indices =
                spark.distribute(arange(5000).reshape(-1, 1)).sample(700).toVector();
        assertThat(indices).hasSize(700).isSorted().doesNotHaveDuplicates();
        assertThat(indices[350]).isBetween(2000.0, 3000.0);
    }

    @Test
    void matrixWithoutRowsBehavesAsALocalOne() {
        DistributedMatrix empty = x.filterRows(block -> block.col(0).gt(100));

        assertClose(empty.sum(0), local.head(0).sum(0), 0);
        assertClose(empty.mean(0), local.head(0).mean(0), 0);
        assertClose(empty.collect(), local.head(0), 0);
        assertFails(ErrorCode.BAD_ARGUMENT, () -> empty.max(0), "max", "no elements");
    }

    @Test
    void mapsAndTheirReductionAreOneJob() {
        Matrix table = arange(20_000).reshape(-1, 1).sqrt().eval();
        UnaryOperator<Matrix> lookUp =
                block -> table.takeRows(block.col(0).mul(1000).floor());
        int firstJob = countJobs();

        Matrix sum = x.map(block -> block.mul(2))
                .map(lookUp)
                .sumOver(block -> block.square().sum(0));

        assertThat(countJobs()).isEqualTo(firstJob + 1);
        assertClose(sum, lookUp.apply(local.mul(2)).square().sum(0), 1e-14);
    }

    @Test
    void leastSquaresMatchOneMachine() {
        Matrix y = local.matmul(column(1, 2, 3, 4)).add(randn(ROWS, 1)).eval();
        OlsFit expected = ols(local, y);

        DistributedOlsFit fit = ols(x, y);

        assertClose(fit.summary().slice(":, :3"), expected.summary().slice(":, :3"), 1e-6);
        assertThat(fit.rSquared()).isCloseTo(expected.rSquared(), within(1e-11));
        assertThat(fit.degreesOfFreedom()).isEqualTo(ROWS - 5);
        assertThat(fit.residuals().collect().allClose(expected.residuals(), 0, 1e-7))
                .isTrue();
        UnaryOperator<Matrix> dependent = block ->
                hstack(block.slice(":, 2:"), block.col(2).add(block.col(3))).withColumnNames();
        assertClose(
                lstsq(x.map(dependent), x.map(block -> block.col(0))),
                lstsq(dependent.apply(local), local.col(0)),
                1e-9);
        assertFails(ErrorCode.SINGULAR, () -> ols(x.map(dependent), x.map(block -> block.col(0))), "\"x2\"");
        assertFails(ErrorCode.SHAPE_MISMATCH, () -> ols(x, y.head(7)), "3001 and 7 rows");
    }

    @Test
    void decompositionsMatchOneMachine() {
        DistributedPca components = pca(x, 2);
        assertClose(components.components(), pca(local, 2).components(), 1e-6);
        assertClose(components.explainedVariance(), pca(local, 2).explainedVariance(), 1e-10);
        assertThat(components.scores().collect().allClose(pca(local, 2).scores(), 0, 1e-8))
                .isTrue();

        // The Gram matrix of these powers is singular in F64.
        Matrix powers = linspace(0, 1, ROWS)
                .reshape(-1, 1)
                .pow(arange(14).reshape(1, -1))
                .eval();
        DistributedSvd parts = svd(spark.distribute(powers));
        assertClose(parts.s(), svd(powers).s(), 1e-6);
        assertThat(parts.u().collect().mul(parts.s().t()).matmul(parts.vt()).allClose(powers, 0, 1e-10))
                .isTrue();
        assertFails(ErrorCode.BAD_ARGUMENT, () -> pca(x.map(Matrix::log)), "column 0", "NaN");
    }

    @Test
    void histogramEqualsTheLocalOne() throws IOException {
        hist(x.map(block -> block.takeCols(0, 3))).save(directory.resolve("distributed.svg"));
        hist(local.takeCols(0, 3)).save(directory.resolve("local.svg"));

        assertThat(directory.resolve("distributed.svg")).hasSameTextualContentAs(directory.resolve("local.svg"));
    }

    @Test
    void sumsAreDifferentiableAndSolversGetValueAndGradientFromOneJob() {
        BinaryOperator<Matrix> loss = (block, w) -> block.col(0)
                .mul(w.row(0))
                .add(w.row(1))
                .sub(block.col(3))
                .square()
                .sum();
        Matrix start = zeros(2, 1);
        int firstJob = countJobs();

        Matrix derivatives = jacobian(w -> x.sumOver(block -> loss.apply(block, w)), start);

        assertThat(countJobs()).isEqualTo(firstJob + 1);
        assertClose(derivatives, jacobian(w -> loss.apply(local, w), start), 1e-12);
        DistributedMatrix few = spark.distribute(local.head(900));
        assertClose(
                minimize(
                                w -> few.sumOver(block -> loss.apply(block, w)),
                                start,
                                minimizeOptions().tolerance(1e-8))
                        .x(),
                minimize(w -> loss.apply(local.head(900), w), start).x(),
                1e-6);
        Matrix expected = grad(loss.apply(local, start), start);
        assertClose(x.sumOver(block -> grad(loss.apply(block, start), start)), expected, 1e-12);
        assertClose(grad(x.sumOver(block -> loss.apply(block, start)), start), expected, 1e-12);
        Matrix weights = ones(4, 1);
        assertClose(grad(x.matmul(weights).mean(), weights), local.mean(0).t().withRowNames(), 1e-12);
        assertFails(ErrorCode.UNSUPPORTED, () -> grad(x.matmul(weights).std(), weights), "std");
    }

    @Test
    void savedFilesLoadAgain() {
        for (String name : List.of("saved.npy", "saved.parquet", "saved.csv")) {
            Path path = directory.resolve(name);
            x.map(Matrix::neg).save(path);
            spark.load(path).map(Matrix::neg).save(path);
            assertClose(spark.load(path).collect(), name.endsWith("npy") ? local.withColumnNames() : local, 0);
        }
        assertClose(load(directory.resolve("saved.npy")), local.withColumnNames(), 0);
        assertFails(ErrorCode.WRITE_FAILED, () -> x.save(createOtherDirectory()), "not a directory of part files");
    }

    @Test
    void globJoinsFilesInNaturalOrder() {
        save(row(3, 4).to(DType.I32), directory.resolve("shard10.npy"));
        save(row(1, 2.5), directory.resolve("shard2.npy"));
        assertClose(spark.load(directory + "/shard*.npy").collect(), matrix("1 2.5; 3 4"), 0);

        save(row(1, 2, 3), directory.resolve("shard11.npy"));
        assertFails(
                ErrorCode.SHAPE_MISMATCH,
                () -> spark.load(directory + "/shard*.npy"),
                "shard11.npy",
                "3 unnamed columns");
        assertFails(ErrorCode.CANNOT_OPEN, () -> spark.load(directory + "/absent*.npy"), "no file matches");
    }

    @Test
    void executorErrorEqualsThatOfOneMachine() throws IOException {
        UnaryOperator<Matrix> invalid = block -> block.takeAlong(block.col(0).round(), 1);
        Throwable expected = catchThrowable(() -> invalid.apply(local.mul(2)).eval());
        assertFails(
                ErrorCode.BAD_INDEX,
                () -> x.map(block -> invalid.apply(block.mul(2))).sum(),
                expected.getMessage());

        Path file =
                Files.writeString(directory.resolve("bad.csv"), "u;v\r\n" + "1,5;2\r\n".repeat(60_000) + "3;oops\r\n");
        assertFails(
                ErrorCode.BAD_FORMAT,
                () -> spark.load(file).sum(),
                catchThrowable(() -> load(file)).getMessage());
        assertClose(
                spark.load(file.toString(), csv().missing("oops")).sum(0),
                row(90_003, Double.NaN).withColumnNames("u", "v"),
                0);
    }

    @Test
    void executorNoticeEqualsThatOfOneMachineAndIsPrintedOnce() throws IOException {
        Path file = Files.writeString(directory.resolve("truncated.csv"), "u,v\n" + "1.5,2\n".repeat(60_000) + "3,4");
        List<String> expected = new ArrayList<>();
        Output.callWith(expected::add, () -> load(file));
        List<String> notices = new ArrayList<>();

        Matrix rows = Output.callWith(notices::add, () -> spark.load(file).collect());

        assertThat(rows.rows()).isEqualTo(60_001);
        assertThat(notices).hasSize(1).isEqualTo(expected);
    }

    @Test
    void dataFrameRoundTripKeepsRowsAndNames() {
        Dataset<Row> frame = x.toDataFrame();

        assertClose(connectSpark(spark.getSparkSession()).distribute(frame).collect(), local, 0);
        Dataset<Row> mixed =
                spark.getSparkSession().sql("select nullif(id, 1) as n, 'text' as label, id > 1 as flag from range(3)");
        assertClose(spark.distribute(mixed).collect(), matrix("0 0; nan 0; 2 1").withColumnNames("n", "flag"), 0);
    }

    @Test
    void samplesOfTheManualRunInTheLauncher() throws IOException {
        String samples = Pattern.compile("(?ms)^```jshell\\n(.*?)^```")
                .matcher(Files.readString(TestCommand.PROJECT.resolve("docs/clusters.md")))
                .results()
                .map(sample -> sample.group(1))
                .collect(Collectors.joining());
        Path script = Files.writeString(directory.resolve("samples.jsh"), """
                print("has Spark: " + (ClassLoader.getSystemResource("org/apache/spark/SparkContext.class") != null));
                print(calc("sum(eye(3))"));
                """ + samples);

        TestCommand.Result result = TestCommand.quadrille(directory, script).runSuccessfully("");

        assertThat(result.out())
                .containsSubsequence(
                        "has Spark: false",
                        "100000 x 3 F64 on Spark local[*]",
                        "PCA of 100000 x 3",
                        "OLS: 100000 observations",
                        "\n100000\n",
                        "Minimum");
        assertThat(result.err()).isEmpty();
    }

    /** The file is sparse, and its few nonzero rows are spread over all partitions. */
    @Test
    void dataOfFourTimesTheMemorySurvivesAnInterruptAndAKilledExecutor() throws Exception {
        long cols = 1024;
        long rows = 4 * 2 * EXECUTOR_HEAP_BYTES / (cols * Double.BYTES);
        Path file = directory.resolve("large.npy");
        byte[] header = NpySplit.encodeHeader(DType.F64, rows, cols);
        try (RandomAccessFile out = new RandomAccessFile(file.toFile(), "rw")) {
            out.write(header);
            out.setLength(header.length + rows * cols * Double.BYTES);
            for (int index = 0; index < 100; index++) {
                out.seek(header.length + rows / 100 * index * cols * Double.BYTES);
                out.writeLong(Long.reverseBytes(Double.doubleToLongBits(index + 1)));
            }
        }
        DistributedMatrix large = loadInLargeBlocks(file);
        double[] expectedBits = cov(x).toVector();
        MemoryBudgets.withSpareBudget(
                100 * MIB, () -> assertFails(ErrorCode.OUT_OF_MEMORY, large::collect, "collect", rows + " x 1024"));

        CompletableFuture<Void> interrupter = runAfterFirstTask(Thread.currentThread()::interrupt);
        assertFails(ErrorCode.INTERRUPTED, large::sum);
        interrupter.join();

        List<ProcessHandle> executors = ProcessHandle.current()
                .children()
                .filter(child -> !otherProcesses.contains(child))
                .toList();
        assertThat(executors).hasSize(2);
        CompletableFuture<Void> killer = runAfterFirstTask(executors.getFirst()::destroyForcibly);
        assertThat(large.map(block -> block.mul(2)).sum().item()).isEqualTo(10_100);
        killer.join();

        assertThat(executors.getFirst().isAlive()).isFalse();
        assertThat(cov(x).toVector()).containsExactly(expectedBits);
        Path status = Path.of("/proc/" + executors.getLast().pid() + "/status");
        if (Files.exists(status)) {
            long peakKibibytes = Long.parseLong(Files.readString(status).replaceAll("(?s).*VmHWM:\\s*(\\d+).*", "$1"));
            assertThat(peakKibibytes * 1024).isLessThan(EXECUTOR_HEAP_BYTES + EXECUTOR_OVERHEAD_BYTES);
        }
    }

    private static DistributedMatrix loadInLargeBlocks(Path file) {
        SparkConf configuration = spark.getSparkSession().sparkContext().conf();
        configuration.remove("spark.quadrille.blockBytes");
        try {
            return connectSpark(spark.getSparkSession().newSession()).load(file);
        } finally {
            configuration.set("spark.quadrille.blockBytes", "16k");
        }
    }

    /** Runs {@code action} on another thread when the next job has completed a task. */
    private static CompletableFuture<Void> runAfterFirstTask(Runnable action) {
        int jobId = countJobs();
        var tracker = JavaSparkContext.fromSparkContext(spark.getSparkSession().sparkContext())
                .statusTracker();
        return CompletableFuture.runAsync(() -> {
            while (Optional.ofNullable(tracker.getJobInfo(jobId))
                    .map(job -> tracker.getStageInfo(job.stageIds()[0]))
                    .filter(stage -> stage.numCompletedTasks() > 0)
                    .isEmpty()) {
                LockSupport.parkNanos(5_000_000);
            }
            action.run();
        });
    }

    private static int countJobs() {
        return spark.getSparkSession().sparkContext().dagScheduler().numTotalJobs();
    }

    private static Path createOtherDirectory() throws IOException {
        Path other = Files.createDirectory(directory.resolve("other.csv"));
        Files.writeString(other.resolve("notes.txt"), "unrelated");
        return other;
    }

    private static void assertClose(Matrix actual, Matrix expected, double tolerance) {
        assertThat(actual.shape()).isEqualTo(expected.shape());
        assertThat(actual.dtype()).isEqualTo(expected.dtype());
        assertThat(actual.columnNames()).isEqualTo(expected.columnNames());
        assertThat(actual.rowNames()).isEqualTo(expected.rowNames());
        MatrixAssertions.assertRelativelyClose(actual, tolerance, expected.toVector());
    }
}
