package dev.quadrille.testing;

import static dev.quadrille.functions.MatrixFunctions.matrix;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.matrix.Matrix;
import java.util.Arrays;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Assertions on matrices and on Quadrille's errors. */
public final class MatrixAssertions {
    private MatrixAssertions() {}

    /** Asserts that the shape and elements equal those of {@code expected}, such as {@code "1 2; 3 nan"}. */
    public static void assertElements(Matrix actual, String expected) {
        assertThat(actual.toArray()).isEqualTo(matrix(expected).toArray());
    }

    /** Asserts that {@code call} throws an error with {@code code}, whose message contains all {@code fragments}. */
    public static void assertFails(ErrorCode code, ThrowingCallable call, String... fragments) {
        assertThatThrownBy(call).isInstanceOfSatisfying(QuadrilleException.class, error -> {
            assertThat(error.code()).as(error.getMessage()).isEqualTo(code);
            Arrays.stream(fragments)
                    .forEach(fragment -> assertThat(error.getMessage()).contains(fragment));
        });
    }

    /** Asserts that the row-major elements are within the relative {@code tolerance} of {@code expected}, or equal. */
    public static void assertRelativelyClose(Matrix actual, double tolerance, double... expected) {
        double[] values = actual.toVector();
        assertThat(values).hasSameSizeAs(expected);
        for (int index = 0; index < values.length; index++) {
            if (Double.compare(values[index] + 0.0, expected[index] + 0.0) != 0) {
                assertThat(values[index] / expected[index])
                        .as("element %d is %s, expected %s", index, values[index], expected[index])
                        .isBetween(1 - tolerance, 1 + tolerance);
            }
        }
    }
}
