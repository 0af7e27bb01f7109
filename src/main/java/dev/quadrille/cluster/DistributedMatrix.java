package dev.quadrille.cluster;

import dev.quadrille.cluster.engine.BlockRdd;
import dev.quadrille.cluster.engine.BlockWriter;
import dev.quadrille.cluster.engine.DataFrameConverter;
import dev.quadrille.cluster.engine.RowCollector;
import dev.quadrille.cluster.stats.ColumnMoments;
import dev.quadrille.cluster.stats.PartialExtrema;
import dev.quadrille.graph.Axis;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Operation;
import dev.quadrille.io.MatrixFiles;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.runtime.HostBuffer;
import dev.quadrille.session.Session;
import dev.quadrille.toolbox.ArgumentChecks;
import dev.quadrille.toolbox.HostValues;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/**
 * An immutable real matrix whose rows are in blocks on Spark's executors. {@link #map} and {@link #filterRows} are lazy.
 * A method that returns a local {@link Matrix} runs a job.
 */
public final class DistributedMatrix {
    private static final int PRINTED_ROWS = 10;

    /** The driver holds the indices of a sample on its heap. */
    private static final long MAX_SAMPLE_ROWS = 10_000_000;

    private final SparkCluster cluster;
    private final BlockPlan definition;
    private volatile @Nullable BlockPlan cached;

    /** One job computes the means and the deviations, since a program that needs one usually needs the other. */
    private volatile @Nullable ColumnMoments moments;

    DistributedMatrix(SparkCluster cluster, BlockPlan definition) {
        this.cluster = cluster;
        this.definition = definition;
    }

    /** The number of rows. After {@link #filterRows}, and for text or a DataFrame, the first call may run a job. */
    public long rows() {
        return getPlan().source().countRows();
    }

    /** The number of columns. */
    public long cols() {
        return definition.getSchema().cols();
    }

    /** The element type. */
    public DType dtype() {
        return definition.getSchema().dtype();
    }

    /** The name of each column, or an empty list. */
    public List<String> columnNames() {
        return definition.getSchema().columnNames();
    }

    /**
     * The same elements with a name for each column; a call without arguments removes the names.
     *
     * @param names one name for each column
     */
    public DistributedMatrix withColumnNames(String... names) {
        return map(block -> block.withColumnNames(names));
    }

    /**
     * Applies a function to each block of rows. It is traced on the driver, and fuses with the calls before and after it.
     *
     * @param function returns one row for each row of its block, computed from that row and from local matrices
     */
    public DistributedMatrix map(UnaryOperator<Matrix> function) {
        return new DistributedMatrix(cluster, getPlan().map("map", function));
    }

    /**
     * The rows for which a condition holds, in order.
     *
     * @param predicate returns a column with a mask element for each row of its block
     */
    public DistributedMatrix filterRows(UnaryOperator<Matrix> predicate) {
        return new DistributedMatrix(cluster, getPlan().filter(predicate));
    }

    /**
     * The matrix product with a local matrix.
     *
     * @param right has {@code cols()} rows
     */
    public DistributedMatrix matmul(Matrix right) {
        return map(block -> block.matmul(right));
    }

    /**
     * Adds up a function of each block. The result is differentiable with respect to the local matrices that it uses.
     *
     * @param function returns a sum over the rows of its block, such as a loss, a gradient or {@code block.t().matmul(block)}
     */
    public Matrix sumOver(UnaryOperator<Matrix> function) {
        return computeSum("sumOver", function);
    }

    /**
     * As {@link #sumOver}, for several sums in one pass.
     *
     * @param function returns the sums over the rows of its block
     */
    public List<Matrix> sumOverAll(Function<Matrix, List<Matrix>> function) {
        return new BlockSum("sumOverAll", getPlan(), function).compute();
    }

    /** The product of the transpose with this matrix. Integers are summed in 64 bits. */
    public Matrix gram() {
        return computeSum("gram", block -> {
            Matrix values = block.dtype().isFloating() || block.dtype() == DType.U64 ? block : block.to(DType.I64);
            return values.t().matmul(values);
        });
    }

    /** The sum of all elements, as 1 x 1. */
    public Matrix sum() {
        return computeSum("sum", Matrix::sum);
    }

    /**
     * The sum of each column, as a row.
     *
     * @param axis 0
     */
    public Matrix sum(int axis) {
        requireAxis0("sum", axis);
        return computeSum("sum", block -> block.sum(0));
    }

    /** The mean of all elements, as 1 x 1. */
    public Matrix mean() {
        Matrix mean = createStatistic(getMoments("mean").poolColumns().means());
        return new BlockSum("mean", getPlan(), block -> List.of(block.sum()))
                .recordQuotient(mean, (double) rows() * (double) cols());
    }

    /**
     * The mean of each column, as a row.
     *
     * @param axis 0
     */
    public Matrix mean(int axis) {
        requireAxis0("mean", axis);
        Matrix means = createStatistic(getMoments("mean").means()).withColumnNames(columnNames());
        return new BlockSum("mean", getPlan(), block -> List.of(block.sum(0))).recordQuotient(means, (double) rows());
    }

    /** The standard deviation of all elements, dividing by their count, as 1 x 1. */
    public Matrix std() {
        return getPlan()
                .recordOrigin(
                        "std", createStatistic(getMoments("std").poolColumns().computeStd(0)));
    }

    /**
     * The standard deviation of each column, dividing by {@code rows()}, as a row.
     *
     * @param axis 0
     */
    public Matrix std(int axis) {
        return std(axis, 0);
    }

    /**
     * The standard deviation of each column, as a row.
     *
     * @param axis 0
     * @param ddof the divisor is {@code rows() - ddof}
     */
    public Matrix std(int axis, int ddof) {
        requireAxis0("std", axis);
        return getPlan()
                .recordOrigin(
                        "std",
                        createStatistic(getMoments("std").computeStd(ddof)).withColumnNames(columnNames()));
    }

    /** The smallest element, as 1 x 1. */
    public Matrix min() {
        return min(0).min();
    }

    /**
     * The smallest element of each column, as a row.
     *
     * @param axis 0
     */
    public Matrix min(int axis) {
        return computeExtrema("min", axis, false);
    }

    /** The largest element, as 1 x 1. */
    public Matrix max() {
        return max(0).max();
    }

    /**
     * The largest element of each column, as a row.
     *
     * @param axis 0
     */
    public Matrix max(int axis) {
        return computeExtrema("max", axis, true);
    }

    /** Makes the executors keep the blocks in memory or on disk once a job has computed them, and returns this matrix. */
    public synchronized DistributedMatrix cache() {
        if (cached == null) {
            cached = BlockPlan.of(definition.toBlocks().persist(), definition.listCaptures());
        }
        return this;
    }

    /** Releases what {@link #cache} has kept, and returns this matrix. */
    public synchronized DistributedMatrix uncache() {
        BlockPlan plan = cached;
        if (plan != null) {
            plan.source().unpersist();
            cached = null;
        }
        return this;
    }

    /** All rows as a local matrix. One that exceeds the memory budget is rejected before any row is sent. */
    public Matrix collect() {
        return wrapRows("collect", RowCollector.collectAll(getPlan().toBlocks()));
    }

    /**
     * The first rows, as a local matrix.
     *
     * @param count the number of rows, or all of them if there are fewer
     */
    public Matrix head(long count) {
        ArgumentChecks.requireInRange("head", "count", count, 0, Long.MAX_VALUE);
        return wrapRows("head", RowCollector.collectHead(getPlan().toBlocks(), count));
    }

    /**
     * Distinct random rows in their original order, as a local matrix. {@code seed} makes the choice repeatable.
     *
     * @param count the number of rows, at most ten million, or all of them if there are fewer
     */
    public Matrix sample(long count) {
        ArgumentChecks.requireInRange("sample", "count", count, 0, MAX_SAMPLE_ROWS);
        long rowCount = rows();
        SplittableRandom random =
                new SplittableRandom(Session.current().random().nextKey());
        // Floyd's algorithm.
        Set<Long> indices = new HashSet<>();
        for (long last = rowCount - Math.min(count, rowCount); last < rowCount; last++) {
            if (!indices.add(random.nextLong(last + 1))) {
                indices.add(last);
            }
        }
        return wrapRows(
                "sample",
                RowCollector.collectRows(
                        "sample",
                        getPlan().toBlocks(),
                        indices.stream().mapToLong(Long::longValue).sorted().toArray()));
    }

    /**
     * Has the executors write the rows. The old contents of {@code path} stay until the new ones are complete.
     *
     * @param path a {@code .npy} file, or a name ending in {@code .parquet} or {@code .csv} for a directory of part files
     */
    public void save(String path) {
        save(MatrixFiles.parsePath("save", path));
    }

    /** As {@link #save(String)}. */
    public void save(Path path) {
        BlockWriter.save(getPlan().toBlocks(), path);
    }

    /** A DataFrame with the same rows and one column for each column. Unnamed columns are called c0, c1 and so on. */
    public Dataset<Row> toDataFrame() {
        return DataFrameConverter.toDataFrame(
                cluster.getSparkSession(), getPlan().toBlocks());
    }

    /** The description and the first rows, which {@code print} shows. */
    public String formatHead() {
        Matrix head = head(PRINTED_ROWS).eval();
        return this + "; the first rows:\n" + head;
    }

    /** The shape, the type and the master. It runs no job, so an unknown row count is shown as a question mark. */
    @Override
    public String toString() {
        BlockRdd source = getPlan().source();
        OptionalLong rowCount = source.findRowCount();
        return (rowCount.isPresent() ? Long.toString(rowCount.getAsLong()) : "?") + " x " + cols() + " " + dtype()
                + " on Spark "
                + source.getEngine().getMaster() + ", " + source.getPartitionCount()
                + (source.getPartitionCount() == 1 ? " partition" : " partitions")
                + (cached == null ? "" : ", cached");
    }

    BlockPlan getPlan() {
        return Objects.requireNonNullElse(cached, definition);
    }

    SparkCluster getCluster() {
        return cluster;
    }

    /** A row of {@code values}, in the type of this matrix's mean. */
    Matrix createStatistic(double[] values) {
        return Matrix.of(HostValues.createNode(
                        values, 1, values.length, Session.current().device("cpu")))
                .to(dtype().isFloating() ? dtype() : DType.F64);
    }

    private Matrix computeSum(String operation, UnaryOperator<Matrix> function) {
        return new BlockSum(operation, getPlan(), block -> List.of(function.apply(block)))
                .compute()
                .getFirst();
    }

    private ColumnMoments getMoments(String operation) {
        ColumnMoments known = moments;
        if (known == null) {
            known = DistributedStatistics.computeMoments(operation, this, false);
            moments = known;
        }
        return known;
    }

    private Matrix computeExtrema(String operation, int axis, boolean isMaximum) {
        requireAxis0(operation, axis);
        BlockPlan plan = getPlan();
        Matrix extrema = plan.<PartialExtrema>reduce(
                        operation,
                        plan.getSchema().getRowBytes(),
                        results -> PartialExtrema.of(results.getFirst(), isMaximum))
                .map(total -> total.values().read())
                // This throws the error of a local matrix without rows.
                .orElseGet(() -> isMaximum
                        ? plan.createEmpty().max(0)
                        : plan.createEmpty().min(0));
        return plan.recordOrigin(operation, extrema.withColumnNames(columnNames()));
    }

    private Matrix wrapRows(String operation, HostBuffer rows) {
        List<Node> captures = getPlan().listCaptures();
        Operation origin = captures.isEmpty() ? new Operation.Data() : new Operation.LibraryCall(operation);
        return Matrix.of(rows.toNode(Session.current().device(), origin, captures))
                .withColumnNames(columnNames());
    }

    private static void requireAxis0(String operation, int axis) {
        if (Axis.fromNumber(operation, axis) != Axis.AXIS_0) {
            throw ArgumentChecks.createError(
                    operation,
                    "along axis 1 the result is distributed too; use map(block -> block." + operation + "(1))");
        }
    }
}
