package dev.quadrille.cluster;

import dev.quadrille.cluster.launch.SparkInstallation;
import dev.quadrille.toolbox.ArgumentChecks;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Loads Spark and connects to it. No signature here names a Spark type, so a program without Spark can link it. */
public final class SparkConnector {
    private SparkConnector() {}

    /** @param master null for the running session, or the master that spark-submit gave, or {@code local[*]} */
    public static SparkCluster connect(@Nullable String master, Map<String, String> settings) {
        SparkInstallation.load();
        return SparkCluster.start(master, settings);
    }

    /** @param session a {@code SparkSession} */
    public static SparkCluster attach(Object session) {
        if (!session.getClass().getName().startsWith("org.apache.spark.sql.")) {
            throw ArgumentChecks.createError(
                    "connectSpark",
                    "expected a master URL or a SparkSession, but got a "
                            + session.getClass().getName());
        }
        SparkInstallation.load();
        return SparkCluster.attach(session);
    }
}
