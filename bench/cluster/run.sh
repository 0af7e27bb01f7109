#!/usr/bin/env bash
# Usage: bench/cluster/run.sh [MASTER [ROWS [FEATURES]]]
# Runs each task of ClusterTimings four times, or the tasks in the file $TASKS. It needs Maven, which fetches MLlib.
# To give MLlib OpenBLAS, set EXECUTOR_JAVA_OPTIONS=-Ddev.ludovic.netlib.blas.nativeLibPath=/path/to/libblas.so.3.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

export SPARK_HOME=$PWD/target/spark-mllib SPARK_LOCAL_IP=127.0.0.1
if [[ ! -f $SPARK_HOME/RELEASE ]]; then
    mkdir -p "$SPARK_HOME"
    version=$(sed -n 's|.*<spark.version>\(.*\)</spark.version>|\1|p' pom.xml)
    scala_version=$(sed -n 's|.*<scala.version>\(.*\)</scala.version>|\1|p' pom.xml)
    cat >"$SPARK_HOME/pom.xml" <<POM
<project>
  <modelVersion>4.0.0</modelVersion><groupId>bench</groupId><artifactId>mllib</artifactId><version>0</version>
  <dependencies>
    <dependency><groupId>org.apache.spark</groupId><artifactId>spark-mllib_2.13</artifactId><version>$version</version></dependency>
    <!-- Otherwise Maven selects the older release that Breeze requests. -->
    <dependency><groupId>org.scala-lang</groupId><artifactId>scala-library</artifactId><version>$scala_version</version></dependency>
    <dependency><groupId>org.scala-lang</groupId><artifactId>scala-reflect</artifactId><version>$scala_version</version></dependency>
  </dependencies>
</project>
POM
    mvn --batch-mode --quiet --file "$SPARK_HOME/pom.xml" dependency:copy-dependencies "-DoutputDirectory=$SPARK_HOME/jars"
    touch "$SPARK_HOME/RELEASE"
fi

[[ -n ${QUADRILLE_CLASS_PATH:-} ]] || bin/quadrille --version >/dev/null
class_path="${QUADRILLE_CLASS_PATH:-target/launcher/quadrille.jar}:$SPARK_HOME/jars/*"
javac -proc:none -cp "$class_path" -d "$SPARK_HOME/classes" bench/cluster/ClusterTimings.java
jar --create --file "$SPARK_HOME/timings.jar" -C "$SPARK_HOME/classes" .

list_tasks() {
    for task in standardize pca ols logistic; do
        for library in quadrille mllib; do
            printf '%s\n' "$task $library"{,,,}
        done
    done
    printf '%s\n' "job quadrille"{,,,} "standardize local"{,,,} "logistic local"{,,,}
}

# MLlib's BLAS uses the Vector API if it finds no native library.
java --add-modules jdk.incubator.vector --add-exports java.base/jdk.internal.module=ALL-UNNAMED \
    --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow -Dquadrille.device=cpu \
    "-Dbenchmark.jar=$SPARK_HOME/timings.jar" -cp "$SPARK_HOME/timings.jar:$class_path" \
    ClusterTimings "${1:-local-cluster[2,1,4096]}" "${2:-1000000}" "${3:-100}" < <(if [[ -n ${TASKS:-} ]]; then cat "$TASKS"; else list_tasks; fi)
