package dev.quadrille.cluster;

import dev.quadrille.cluster.engine.BlockRdd;
import dev.quadrille.cluster.engine.BlockSources;
import dev.quadrille.cluster.engine.DataFrameConverter;
import dev.quadrille.cluster.engine.SparkEngine;
import dev.quadrille.cluster.launch.ExecutorJars;
import dev.quadrille.cluster.launch.SparkSessions;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.io.csv.CsvOptions;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.toolbox.ArgumentChecks;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.classic.SparkSession;
import org.jspecify.annotations.Nullable;

/** A connection to Apache Spark, which creates distributed matrices. {@code connectSpark} returns it. */
public final class SparkCluster implements AutoCloseable {
    /** The connection to the JVM's only Spark context. */
    private static @Nullable SparkCluster current;

    private final SparkSession session;
    private final SparkEngine engine;
    private final boolean ownsSession;

    private SparkCluster(SparkSession session, boolean ownsSession) {
        this.session = session;
        this.ownsSession = ownsSession;
        this.engine = new SparkEngine(JavaSparkContext.fromSparkContext(session.sparkContext()));
        ExecutorJars.addTo(session.sparkContext());
    }

    static synchronized SparkCluster start(@Nullable String master, Map<String, String> settings) {
        Optional<SparkSession> running = SparkSessions.findRunning();
        if (running.isEmpty()) {
            SparkSession session = SparkSessions.start(master, settings);
            try {
                current = new SparkCluster(session, true);
                return current;
            } catch (RuntimeException failure) {
                session.stop();
                throw failure;
            }
        }
        SparkConf configuration = running.get().sparkContext().getConf();
        if ((master != null && !master.equals(configuration.get("spark.master")))
                || !settings.entrySet().stream()
                        .allMatch(setting -> setting.getValue().equals(configuration.get(setting.getKey(), "")))) {
            throw ArgumentChecks.createError(
                    "connectSpark",
                    "Spark is already running on " + configuration.get("spark.master")
                            + " with another master or other settings, and a JVM can have"
                            + " only one connection; end it first with connectSpark().getSparkSession().stop()");
        }
        return attach(running.get());
    }

    static synchronized SparkCluster attach(Object session) {
        if (!(session instanceof SparkSession classic)) {
            throw new QuadrilleException(
                    ErrorCode.UNSUPPORTED,
                    "connectSpark",
                    "cannot use a " + session.getClass().getName()
                            + "; it must be a classic SparkSession, not Spark Connect, from Quadrille's class path."
                            + " In a shell, call connectSpark(master) first, and use its getSparkSession()");
        }
        if (current == null || !current.session.equals(classic)) {
            current = new SparkCluster(classic, false);
        }
        return current;
    }

    /**
     * A matrix of the rows of one or more files. The executors read them, so they must see them at the same path.
     *
     * @param path a {@code .npy}, Parquet or delimited text file, a directory of them, or a glob such as {@code "part-*.csv"}
     */
    public DistributedMatrix load(String path) {
        return wrap(BlockSources.load(engine, path, null));
    }

    /** As {@link #load(String)}. */
    public DistributedMatrix load(Path path) {
        return load(path.toString());
    }

    /**
     * As {@link #load(String)}, for delimited text or Parquet.
     *
     * @param options the columns to read and the format of the text, from {@code csv()}
     */
    public DistributedMatrix load(String path, CsvOptions options) {
        return wrap(BlockSources.load(engine, path, options));
    }

    /**
     * A distributed copy of a local matrix, with its column names.
     *
     * @param matrix a real matrix with two dimensions
     */
    public DistributedMatrix distribute(Matrix matrix) {
        return wrap(BlockSources.distribute(engine, matrix));
    }

    /**
     * The numeric and boolean columns of a DataFrame, with NaN for null.
     *
     * @param dataFrame a {@code Dataset}; it is declared as {@code Object} so that callers compile before Spark is loaded
     */
    public DistributedMatrix distribute(Object dataFrame) {
        if (!(dataFrame instanceof Dataset<?> dataset)) {
            throw ArgumentChecks.createError(
                    "distribute",
                    "expected a Matrix or a DataFrame, but got a "
                            + dataFrame.getClass().getName());
        }
        return wrap(DataFrameConverter.toBlocks(engine, dataset));
    }

    /** The underlying session, for SQL and Spark's own readers. */
    public SparkSession getSparkSession() {
        return session;
    }

    /** Stops Spark if {@code connectSpark} started it. Its distributed matrices become unusable. */
    @Override
    public void close() {
        if (ownsSession) {
            session.stop();
        }
    }

    @Override
    public String toString() {
        return "Spark " + session.version() + " on " + engine.getMaster()
                + (session.sparkContext().isStopped() ? ", stopped" : "");
    }

    private DistributedMatrix wrap(BlockRdd blocks) {
        return new DistributedMatrix(this, BlockPlan.of(blocks, List.of()));
    }
}
