package dev.quadrille.functions;

import dev.quadrille.cluster.DistributedHistogram;
import dev.quadrille.cluster.DistributedMatrix;
import dev.quadrille.cluster.DistributedOlsFit;
import dev.quadrille.cluster.DistributedPca;
import dev.quadrille.cluster.DistributedStatistics;
import dev.quadrille.cluster.DistributedSvd;
import dev.quadrille.cluster.SparkCluster;
import dev.quadrille.cluster.SparkConnector;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.plot.Plot;
import java.util.Map;

/** The free functions that connect to Apache Spark and take distributed matrices. */
public class ClusterFunctions extends FormulaFunctions {
    ClusterFunctions() {}

    /**
     * Connects to the running Spark session, or to the master that spark-submit gave, or else starts Spark in this process as {@code local[*]}.
     */
    public static SparkCluster connectSpark() {
        return SparkConnector.connect(null, Map.of());
    }

    /**
     * Connects to Apache Spark, which comes from the class path, from {@code SPARK_HOME}, or on first use from Maven.
     *
     * @param master a master URL, such as {@code "local[*]"} or {@code "spark://host:7077"}
     */
    public static SparkCluster connectSpark(String master) {
        return connectSpark(master, Map.of());
    }

    /**
     * Connects to Apache Spark with the given configuration.
     *
     * @param master a master URL
     * @param settings Spark properties, such as {@code spark.executor.memory}
     */
    public static SparkCluster connectSpark(String master, Map<String, String> settings) {
        return SparkConnector.connect(master, settings);
    }

    /**
     * Uses an existing Spark session, which {@code close()} leaves running.
     *
     * @param sparkSession a {@code SparkSession}; it is declared as {@code Object} so that programs without Spark compile
     */
    public static SparkCluster connectSpark(Object sparkSession) {
        return SparkConnector.attach(sparkSession);
    }

    /**
     * The columns of {@code left} and then of {@code right}, which have the same number of rows.
     */
    public static DistributedMatrix hstack(DistributedMatrix left, DistributedMatrix right) {
        return DistributedStatistics.hstack(left, right);
    }

    /**
     * The sample covariance between the columns of the distributed matrix {@code data}.
     */
    public static Matrix cov(DistributedMatrix data) {
        return DistributedStatistics.cov(data);
    }

    /**
     * Pearson's correlation between the columns of the distributed matrix {@code data}.
     */
    public static Matrix corr(DistributedMatrix data) {
        return DistributedStatistics.corr(data);
    }

    /**
     * The minimum-norm X that minimizes |{@code a} X - {@code b}|, by a tall-skinny QR factorization.
     */
    public static Matrix lstsq(DistributedMatrix a, DistributedMatrix b) {
        return DistributedStatistics.lstsq(a, b);
    }

    /**
     * The least-squares solution for the distributed matrix {@code a} and the local matrix {@code b}.
     */
    public static Matrix lstsq(DistributedMatrix a, Matrix b) {
        return lstsq(a, DistributedStatistics.distributeBeside(a, b));
    }

    /**
     * Regresses the distributed column {@code y} on the columns of {@code x}, with an intercept.
     */
    public static DistributedOlsFit ols(DistributedMatrix x, DistributedMatrix y) {
        return ols(x, y, true);
    }

    /**
     * Regresses the distributed column {@code y} on the columns of {@code x}, through the origin unless {@code intercept} is true.
     */
    public static DistributedOlsFit ols(DistributedMatrix x, DistributedMatrix y, boolean intercept) {
        return DistributedStatistics.ols(x, y, intercept);
    }

    /**
     * Regresses the local vector {@code y} on the columns of the distributed matrix {@code x}, with an intercept.
     */
    public static DistributedOlsFit ols(DistributedMatrix x, Matrix y) {
        return ols(x, DistributedStatistics.distributeBeside(x, y));
    }

    /**
     * The thin singular value decomposition of the distributed matrix {@code a}.
     */
    public static DistributedSvd svd(DistributedMatrix a) {
        return DistributedStatistics.svd(a);
    }

    /**
     * All principal components of the columns of the distributed matrix {@code x}.
     */
    public static DistributedPca pca(DistributedMatrix x) {
        return DistributedStatistics.pca(x, null);
    }

    /**
     * The first {@code k} principal components of the columns of the distributed matrix {@code x}.
     */
    public static DistributedPca pca(DistributedMatrix x, long k) {
        return DistributedStatistics.pca(x, k);
    }

    /** A histogram of each column of the distributed matrix {@code values}, with automatic bins. */
    public static Plot hist(DistributedMatrix values) {
        return DistributedHistogram.create(values, null);
    }

    /** A histogram of each column of the distributed matrix {@code values}, with {@code bins} bins of equal width. */
    public static Plot hist(DistributedMatrix values, int bins) {
        return DistributedHistogram.create(values, bins);
    }

    /** Has the executors write {@code matrix} to {@code path}, as {@link DistributedMatrix#save(String)} does. */
    public static void save(DistributedMatrix matrix, String path) {
        matrix.save(path);
    }
}
