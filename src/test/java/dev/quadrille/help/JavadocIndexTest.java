package dev.quadrille.help;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.Workbench;
import dev.quadrille.io.Tables;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.plot.Plot;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JavadocIndexTest {
    private static final JavadocIndex INDEX = new JavadocIndex(Path.of("src/main/java"));

    @ParameterizedTest
    @ValueSource(classes = {Matrix.class, Workbench.class, Tables.class, Plot.class})
    void everyPublicMethodHasAnEntryWithAComment(Class<?> type) {
        assertThat(type.getMethods())
                .filteredOn(method -> method.getDeclaringClass() != Object.class)
                .extracting(JavadocIndexTest::formatSignature)
                .filteredOn(signature -> INDEX.findEntry(signature)
                        .filter(entry -> !entry.comment().isEmpty())
                        .isEmpty())
                .isEmpty();
    }

    @Test
    void parameterNamesComeFromTheSource() {
        assertThat(INDEX.findEntry("Matrix SelectionOps.cols(String...)").map(JavadocIndex.Entry::signature))
                .hasValue("Matrix cols(String... names)");
    }

    @Test
    void classOfAnotherLibraryHasNoEntry() {
        assertThat(INDEX.findEntry("long other.library.MatrixMetadata.rows()")).isEmpty();
    }

    private static String formatSignature(Method method) {
        String prefix = "Result " + method.getDeclaringClass().getName() + "." + method.getName() + "(";
        return Stream.of(method.getGenericParameterTypes())
                .map(Type::getTypeName)
                .collect(joining(", ", prefix, ")"))
                .replace('$', '.');
    }
}
