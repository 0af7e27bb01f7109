package dev.quadrille.formula;

import static dev.quadrille.testing.MatrixAssertions.assertElements;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.functions.GradientFunctions;
import dev.quadrille.functions.SharedCalculator;
import dev.quadrille.matrix.InPlaceOps;
import dev.quadrille.matrix.Matrix;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

public class FunctionRegistryTest {
    public static Matrix twice(Matrix x) {
        return x.mul(2);
    }

    @Test
    void publicStaticMethodIsDiscoveredByReflection() {
        assertElements(
                new FormulaEvaluator(List.of(FunctionRegistryTest.class)).calc("twice([1, 2]).twice()", Map.of()),
                "4 8");
    }

    @Test
    void everyMatrixFunctionIsExposedUnlessItTakesNode() {
        List<String> exposedNames = SharedCalculator.INSTANCE.listNames("");
        Stream<String> missing = Stream.of(GradientFunctions.class, Matrix.class)
                .flatMap(owner -> Stream.of(owner.getMethods()))
                .filter(method ->
                        method.getReturnType() == Matrix.class && method.getDeclaringClass() != InPlaceOps.class)
                .map(Method::getName)
                .filter(name -> !exposedNames.contains(name));
        assertThat(missing).containsOnly("of");
    }
}
