package dev.quadrille;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ArchitectureTest {
    private static final String ROOT = "dev.quadrille";
    private static final String WORKBENCH = "(root)";

    /** From the top: a package, with the unlisted ones inside it, may use only the ones after it. */
    private static final List<String> LAYERS = List.of(
            "cli",
            "jupyter",
            "shell",
            WORKBENCH,
            "functions",
            "formula",
            "help",
            "display",
            "cluster",
            "plot",
            "io",
            "sparse",
            "signal",
            "toolbox",
            "autodiff",
            "linalg",
            "matrix",
            "session",
            "classpath",
            "runtime",
            "device.cpu",
            "device.opencl",
            "device.cuda",
            "device.gpu",
            "device",
            "compiler",
            "compiler.lowering",
            "compiler.fusion",
            "compiler.trace",
            "compiler.ir",
            "graph");

    /** These share a row of the table, so none of them uses another. */
    private static final List<String> BACK_ENDS = List.of("device.cpu", "device.opencl", "device.cuda");

    /** Not static, since every collection that a later test forces would have to walk it. */
    private final JavaClasses product = new ClassFileImporter()
            .importUrl(Workbench.class.getProtectionDomain().getCodeSource().getLocation());

    @Test
    void everyPackageIsNullMarked() {
        assertThat(product.stream().map(JavaClass::getPackage).distinct())
                .isNotEmpty()
                .filteredOn(each -> !each.isAnnotatedWith(NullMarked.class))
                .isEmpty();
    }

    @Test
    void aPackageUsesOnlyThoseBelowIt() {
        Stream<String> violations = product.stream()
                .flatMap(each -> each.getDirectDependenciesFromSelf().stream())
                .filter(use -> use.getTargetClass().getPackageName().startsWith(ROOT))
                .filter(use -> !mayUse(layerOf(use.getOriginClass()), layerOf(use.getTargetClass())))
                .map(Dependency::getDescription);
        assertThat(violations).isEmpty();
    }

    @Test
    void topLevelClassNamesAreUnique() throws IOException {
        try (Stream<Path> files = Files.walk(Path.of("src"))) {
            assertThat(files.map(file -> file.getFileName().toString())
                            .filter(name -> name.endsWith(".java") && !name.equals("package-info.java")))
                    .contains("Workbench.java", "ArchitectureTest.java")
                    .doesNotHaveDuplicates();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "picocli, cli",
        "org.dflib.jjava, jupyter",
        "org.zeromq, jupyter",
        "com.google.gson, jupyter io.workspace",
        "jdk.jshell, shell",
        "org.apache.spark, cluster",
        "scala, cluster",
        "tech.tablesaw, io display plot",
        "de.siegmar.fastcsv, io.csv",
        "com.ibm.icu, io.csv",
        "ch.randelshofer, io.format",
        "com.drew, io.image",
        "org.dhatim, io.excel",
        "us.hebi, io.matlab",
        "io.jhdf, io.hdf5 io.matlab",
        "dev.hardwood, io.parquet",
        "org.jfree, plot",
        "org.apache.batik, plot",
        "org.openpdf, plot",
        "org.hipparchus, toolbox",
        "org.jocl, device.opencl"
    })
    void aLibraryStaysInsideItsPackage(String library, String owners) {
        noClasses()
                .that()
                .resideOutsideOfPackages(Stream.of(owners.split(" "))
                        .map(owner -> ROOT + "." + owner + "..")
                        .toArray(String[]::new))
                .should()
                .dependOnClassesThat()
                .resideInAPackage(library + "..")
                .check(product);
    }

    @Test
    void theWorkbenchUsesNoThirdPartyType() {
        classes()
                .that()
                .resideInAPackage(ROOT)
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(ROOT + "..", "java..", "org.jspecify..", "")
                .check(product);
    }

    private static boolean mayUse(String user, String used) {
        boolean below = LAYERS.indexOf(used) > LAYERS.indexOf(user);
        return user.equals(used) || (below && !BACK_ENDS.containsAll(List.of(user, used)));
    }

    private static String layerOf(JavaClass type) {
        if (type.getPackageName().equals(ROOT)) {
            return WORKBENCH;
        }
        return LAYERS.stream()
                .filter(layer -> (type.getPackageName() + ".").startsWith(ROOT + "." + layer + "."))
                .max(Comparator.comparingInt(String::length))
                .orElseThrow(() -> new AssertionError(type.getPackageName() + " is in no layer"));
    }
}
