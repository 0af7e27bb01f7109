import static dev.quadrille.Workbench.*;

import dev.quadrille.cluster.DistributedMatrix;
import dev.quadrille.cluster.SparkCluster;
import dev.quadrille.matrix.Matrix;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.api.java.function.Function;
import org.apache.spark.ml.classification.LogisticRegression;
import org.apache.spark.ml.feature.PCA;
import org.apache.spark.ml.feature.StandardScaler;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.ml.regression.LinearRegression;
import org.apache.spark.ml.stat.Summarizer;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/**
 * Times Quadrille and MLlib on the same cached data and cluster. The arguments are a master URL, a row count and a feature
 * count. Each line of standard input names a task to run once, such as {@code pca mllib}. See run.sh.
 */
final class ClusterTimings {
    private static final int COMPONENT_COUNT = 10;

    /** MLlib's default. */
    private static final double TOLERANCE = 1e-6;

    private final int featureCount;

    /** The features, then a response, then a label of 0 or 1. */
    private final DistributedMatrix data;

    private final DistributedMatrix tiny;
    private final Matrix local;
    private final Dataset<Row> frame;

    private ClusterTimings(SparkCluster spark, long rowCount, int featureCount) throws IOException {
        this.featureCount = featureCount;
        seed(1);
        Matrix mixing = eye(featureCount).add(randn(featureCount, featureCount).mul(0.5 / Math.sqrt(featureCount)));
        Matrix features = randn(rowCount, featureCount).matmul(mixing).eval();
        Matrix score = features.matmul(randn(featureCount, 1).mul(2 / Math.sqrt(featureCount)))
                .eval();
        Path file = Files.createTempFile("quadrille-cluster", ".npy");
        file.toFile().deleteOnExit();
        save(hstack(features, score.add(randn(rowCount, 1)), rand(rowCount, 1).lt(score.sigmoid())), file);
        data = spark.load(file).cache();
        data.sum();
        tiny = spark.distribute(ones(8, 1));
        local = load(file);
        frame = createFrame(spark);
    }

    /** The first run of an MLlib task also fills the cache. */
    private Dataset<Row> createFrame(SparkCluster spark) {
        return spark.getSparkSession()
                .createDataFrame(
                        data.toDataFrame().javaRDD().map(createAssembler(featureCount)),
                        new StructType()
                                .add("features", SQLDataTypes.VectorType())
                                .add("response", DataTypes.DoubleType)
                                .add("label", DataTypes.DoubleType))
                .cache();
    }

    private static Function<Row, Row> createAssembler(int featureCount) {
        return row -> RowFactory.create(
                Vectors.dense(IntStream.range(0, featureCount)
                        .mapToDouble(row::getDouble)
                        .toArray()),
                row.get(featureCount),
                row.get(featureCount + 1));
    }

    static void main(String[] arguments) throws IOException {
        String javaOptions = System.getenv().getOrDefault("EXECUTOR_JAVA_OPTIONS", "");
        Map<String, String> settings = Map.of(
                "spark.executor.extraJavaOptions", javaOptions, "spark.jars", System.getProperty("benchmark.jar"));
        try (SparkCluster spark = connectSpark(arguments[0], settings)) {
            ClusterTimings timings =
                    new ClusterTimings(spark, Long.parseLong(arguments[1]), Integer.parseInt(arguments[2]));
            System.out.println("ready: " + timings.data);
            new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8))
                    .lines()
                    .forEach(task -> {
                        long start = System.nanoTime();
                        double check = timings.runTask(task);
                        System.out.printf(
                                Locale.ROOT,
                                "%-24s %8.3f s   result %.8g%n",
                                task,
                                (System.nanoTime() - start) / 1e9,
                                check);
                    });
        }
    }

    /** Returns a number that both libraries should agree on. */
    private double runTask(String task) {
        // A new matrix for each run, so that no statistic is remembered.
        DistributedMatrix x = data.map(this::selectFeatures);
        return switch (task) {
            case "standardize quadrille" -> {
                Matrix mean = x.mean(0);
                Matrix std = x.std(0, 1);
                yield x.map(block -> block.sub(mean).div(std))
                        .sumOver(block -> block.abs().sum(0))
                        .get(0);
            }
            case "standardize mllib" ->
                new StandardScaler()
                        .setInputCol("features")
                        .setOutputCol("z")
                        .setWithMean(true)
                        .fit(frame)
                        .transform(frame)
                        .select(Summarizer.normL1(functions.col("z")))
                        .first()
                        .<Vector>getAs(0)
                        .apply(0);
            case "pca quadrille" ->
                pca(x, COMPONENT_COUNT).explainedVarianceRatio().get(0);
            case "pca mllib" ->
                new PCA()
                        .setInputCol("features")
                        .setK(COMPONENT_COUNT)
                        .fit(frame)
                        .explainedVariance()
                        .apply(0);
            case "ols quadrille" ->
                ols(x, data.map(block -> block.col(featureCount)))
                        .coefficients()
                        .get(1);
            case "ols mllib" ->
                new LinearRegression()
                        .setLabelCol("response")
                        .setSolver("normal")
                        .fit(frame)
                        .coefficients()
                        .apply(0);
            case "logistic quadrille" ->
                minimize(
                                w -> data.sumOver(block -> computeLogisticLoss(block, w))
                                        .div(data.rows()),
                                zeros(featureCount + 1, 1),
                                minimizeOptions().tolerance(TOLERANCE))
                        .value();
            case "logistic mllib" -> {
                double[] losses = new LogisticRegression()
                        .setTol(TOLERANCE)
                        .fit(frame)
                        .summary()
                        .objectiveHistory();
                yield losses[losses.length - 1];
            }
            case "job quadrille" -> tiny.sum().item();
            case "standardize local" -> {
                Matrix features = selectFeatures(local);
                yield features.sub(features.mean(0))
                        .div(features.std(0, 1))
                        .abs()
                        .sum(0)
                        .get(0);
            }
            case "logistic local" ->
                minimize(
                                w -> computeLogisticLoss(local, w).div(local.rows()),
                                zeros(featureCount + 1, 1),
                                minimizeOptions().tolerance(TOLERANCE))
                        .value();
            default -> throw new IllegalArgumentException("unknown task: " + task);
        };
    }

    private Matrix computeLogisticLoss(Matrix block, Matrix weights) {
        Matrix scores = selectFeatures(block).matmul(weights.head(featureCount)).add(weights.row(featureCount));
        return scores.softplus().sub(scores.mul(block.col(featureCount + 1))).sum();
    }

    private Matrix selectFeatures(Matrix block) {
        return block.slice(":, :" + featureCount);
    }
}
