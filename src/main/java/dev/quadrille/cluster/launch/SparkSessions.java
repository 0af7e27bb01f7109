package dev.quadrille.cluster.launch;

import dev.quadrille.classpath.RuntimeClassPath;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.util.Utils;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** Starts a Spark session, or finds the running one. */
public final class SparkSessions {
    private static final Pattern LOCAL_CLUSTER =
            Pattern.compile("local-cluster\\[\\s*\\d+\\s*,\\s*(\\d+)\\s*,\\s*(\\d+)\\s*]");
    private static final String LOOPBACK = "127.0.0.1";

    private SparkSessions() {}

    /** The session that is running in this JVM, if there is one. */
    public static Optional<SparkSession> findRunning() {
        Option<SparkSession> session = SparkSession.getDefaultSession();
        return session.isDefined() && !session.get().sparkContext().isStopped()
                ? Optional.of(session.get())
                : Optional.empty();
    }

    /** @param master null for the one that spark-submit gave, or else {@code local[*]} */
    public static SparkSession start(@Nullable String master, Map<String, String> settings) {
        SparkConf configuration = new SparkConf();
        settings.forEach(configuration::set);
        configuration.setMaster(master != null ? master : configuration.get("spark.master", "local[*]"));
        configuration.setIfMissing("spark.app.name", "Quadrille");
        // The web UI has no authentication, and listens on every interface.
        configuration.setIfMissing("spark.ui.enabled", "false");
        configuration.setIfMissing("spark.ui.showConsoleProgress", "false");
        // Isolation would load Quadrille again for each DataFrame job, with a memory budget of its own.
        configuration.setIfMissing("spark.sql.artifact.isolation.enabled", "false");
        String url = configuration.get("spark.master");
        if (url.startsWith("local")) {
            configuration.setIfMissing("spark.driver.host", LOOPBACK);
            configuration.setIfMissing("spark.driver.bindAddress", LOOPBACK);
        }
        Matcher localCluster = LOCAL_CLUSTER.matcher(url);
        if (localCluster.matches()) {
            configuration.setIfMissing("spark.executor.cores", localCluster.group(1));
            configuration.setIfMissing("spark.executor.memory", localCluster.group(2) + "m");
            configuration.setIfMissing("spark.executorEnv.SPARK_SCALA_VERSION", SparkInstallation.SCALA_VERSION);
            configuration.setIfMissing("spark.executorEnv.SPARK_LOCAL_IP", LOOPBACK);
            configuration.setIfMissing("spark.executorEnv.JAVA_HOME", System.getProperty("java.home"));
        }
        if (configuration.contains("spark.executor.cores")) {
            // Kernels and OpenBLAS use as many threads as the JVM has processors.
            configuration.set(
                    "spark.executor.defaultJavaOptions",
                    "-XX:ActiveProcessorCount=" + configuration.getInt("spark.executor.cores", 1) + " "
                            + configuration.get("spark.executor.defaultJavaOptions", ""));
        }
        try {
            openJdkPackages();
            SparkContext context =
                    localCluster.matches() ? startLocalCluster(configuration) : new SparkContext(configuration);
            return SparkSession.builder().sparkContext(context).getOrCreate();
        } catch (Exception failure) {
            throw new QuadrilleException(
                    ErrorCode.DEVICE_FAILURE,
                    "connectSpark",
                    "cannot start Spark on " + url + ": " + failure.getMessage(),
                    failure);
        }
    }

    /** Its workers run in this JVM. Without SPARK_HOME, only Spark's testing properties can tell them where the jars are. */
    private static SparkContext startLocalCluster(SparkConf configuration) {
        Utils.setCustomHostname(LOOPBACK);
        Path home = SparkInstallation.findHome();
        String classPath = System.getProperty("java.class.path", "");
        System.setProperty("spark.test.home", home.toString());
        System.setProperty("spark.testing", "true");
        // In testing, Spark would give the executors this JVM's class path, which those of a real cluster do not have.
        System.setProperty("java.class.path", home.resolve("conf").toString());
        try {
            return new SparkContext(configuration);
        } finally {
            System.setProperty("java.class.path", classPath);
            System.clearProperty("spark.testing");
            System.clearProperty("spark.test.home");
        }
    }

    /** Opens the packages for which spark-submit passes {@code --add-opens}. */
    private static void openJdkPackages() throws ReflectiveOperationException {
        if (RuntimeClassPath.isExtensible()) {
            Object options = Class.forName("org.apache.spark.launcher.JavaModuleOptions")
                    .getMethod("defaultModuleOptions")
                    .invoke(null);
            for (MatchResult option : Pattern.compile("--add-opens=(java\\.base)/([\\w.]+)=")
                    .matcher(options.toString())
                    .results()
                    .toList()) {
                if (Object.class.getModule().getPackages().contains(option.group(2))) {
                    RuntimeClassPath.openPackages(option.group(1), option.group(2));
                }
            }
        }
    }
}
