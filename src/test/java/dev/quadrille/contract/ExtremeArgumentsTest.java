package dev.quadrille.contract;

import static dev.quadrille.matrix.MatrixInternals.captureNode;
import static dev.quadrille.matrix.MatrixInternals.getPlanes;
import static dev.quadrille.matrix.MatrixInternals.peekNode;
import static dev.quadrille.testing.MatrixAssertions.assertElements;
import static dev.quadrille.testing.MemoryBudgets.MEBIBYTE;
import static dev.quadrille.testing.MemoryBudgets.withSpareBudget;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.Workbench;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.session.Session;
import dev.quadrille.testing.Shard;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Calls every method of {@code Matrix} and {@code Workbench} that takes plain values with {@link ExtremeArguments}, on
 * the default device. A call must throw a {@link QuadrilleException} or match the reference evaluator.
 */
class ExtremeArgumentsTest {
    private static final int CALLS_PER_METHOD = 12;
    private static final int MAX_CHECKED_ELEMENTS = 1000;

    /** These methods access files or change session state. */
    private static final String EXCLUDED_METHODS = "(load|save|mapFile).*|use|on|seed|devices|tune|connectSpark";

    /** These methods eagerly read every element without allocating, so they would not finish on a huge matrix. */
    private static final String FULL_SCAN_METHODS = "group\\w+|histogram|interp|ols|pca|spline|pchip|tTest|pairedTTest|"
            + "allClose|bincount|dropNaN|groupSum|groupMean|polyval";

    /** The reference evaluator lacks these; SpecialFunctionsTest covers their edge values. */
    private static final String SPECIAL_METHODS = "erf(c|inv|cinv)|gammaln|a(sin|cos|tan)h|hypot|logAddExp|softplus";

    private static final Set<ErrorCode> INTERNAL_ERRORS =
            Set.of(ErrorCode.DEVICE_FAILURE, ErrorCode.COMPILER_FAILURE, ErrorCode.BLAS_FAILURE);

    private final List<String> failures = new ArrayList<>();
    private int checkedCount;

    @Test
    @Timeout(120)
    void everyCallMatchesReferenceOrThrowsQuadrilleException() {
        withSpareBudget(64 * MEBIBYTE, () -> {
            Matrix earlier = Workbench.matrix("1 2; 3 4").mul(2).eval();
            listMethods().forEach(this::testMethod);
            assertElements(earlier.add(1), "3 5; 7 9");
        });
        assertThat(failures).isEmpty();
        assertThat(checkedCount).isGreaterThan((int) listMethods().count() * CALLS_PER_METHOD / 5);
    }

    private static Stream<Method> listMethods() {
        return Stream.of(Matrix.class, Workbench.class)
                .flatMap(type -> Stream.of(type.getMethods()))
                .filter(method -> method.getDeclaringClass() != Object.class)
                .filter(method -> !method.getName().matches(EXCLUDED_METHODS + "|" + SPECIAL_METHODS))
                .filter(method -> Stream.of(method.getParameterTypes()).allMatch(ExtremeArguments::supportsType))
                .filter(method -> Shard.includes(method.toString()))
                .sorted(Comparator.comparing(Method::toString));
    }

    private void testMethod(Method method) {
        // Seed per method, so that adding a method does not change the arguments of the others.
        var source = new ExtremeArguments(method.toString().hashCode());
        boolean allowHugeMatrices = !method.getName().matches(FULL_SCAN_METHODS);
        method.setAccessible(true);
        for (int call = 0; call < CALLS_PER_METHOD; call++) {
            String text = method.getName();
            try {
                Object receiver = Modifier.isStatic(method.getModifiers())
                        ? null
                        : source.generateArgument(Matrix.class, allowHugeMatrices);
                Object[] arguments = Stream.of(method.getParameterTypes())
                        .map(type -> source.generateArgument(type, allowHugeMatrices))
                        .toArray();
                text = describe(receiver) + "." + text + describe(arguments);
                if (method.invoke(receiver, arguments) instanceof Matrix result) {
                    for (Matrix plane : getPlanes(result)) {
                        checkResult(text, plane);
                    }
                }
            } catch (ReflectiveOperationException | RuntimeException | AssertionError thrown) {
                Throwable cause = thrown instanceof InvocationTargetException ? thrown.getCause() : thrown;
                if (!(cause instanceof QuadrilleException error) || INTERNAL_ERRORS.contains(error.code())) {
                    failures.add(text + ": " + cause);
                }
            }
        }
    }

    private void checkResult(String call, Matrix result) {
        if (result.size() > 0 && isSmall(captureNode(result))) {
            ReferenceMatrix expected = evaluateReference(result);
            ReferenceMatrix.read(captureNode(result))
                    .findMismatch(expected, 64, 1)
                    .ifPresent(difference -> failures.add(call + ": " + difference));
            checkedCount++;
        } else {
            assertThat(result.toString()).isNotEmpty();
            if (Session.current().evaluator().estimateEvaluationCost(captureNode(result)) == 0) {
                result.eval();
            }
        }
    }

    /** If the reference evaluator hits a failed guard, evaluating {@code result} must throw too. */
    private static ReferenceMatrix evaluateReference(Matrix result) {
        try {
            return new ReferenceEvaluator().evaluate(captureNode(result));
        } catch (AssertionError | ArithmeticException guard) {
            result.eval();
            throw guard;
        }
    }

    private static boolean isSmall(Node node) {
        return Math.max(node.size(), Math.max(node.rows(), node.cols())) <= MAX_CHECKED_ELEMENTS
                && node.operands().stream().allMatch(ExtremeArgumentsTest::isSmall);
    }

    private static String describe(Object value) {
        return switch (value) {
            case null -> "Workbench";
            case Matrix matrix -> {
                Node node = peekNode(matrix);
                String elements = node.isUnevaluated() ? "" : Arrays.toString(matrix.toVector());
                yield "<" + node.formatShape() + " " + node.dtype() + elements + ">";
            }
            case Object[] array ->
                Stream.of(array).map(ExtremeArgumentsTest::describe).collect(Collectors.joining(", ", "(", ")"));
            default -> Arrays.deepToString(new Object[] {value});
        };
    }
}
