package dev.quadrille.formula;

import dev.quadrille.matrix.Matrix;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A formula's function as an argument of a Java function, such as {@code minimize}.
 *
 * @param passesVectors whether a row or column that Java passes to the function is one-dimensional
 */
record JavaCallback(Function<CallArguments, Object> function, boolean passesVectors) {
    /** Whether {@code type} is a functional interface whose instances can be formula functions. */
    static boolean isFunctionType(Class<?> type) {
        return type.isInterface()
                && (type.getName().startsWith("java.util.function.")
                        || type.getName().startsWith("dev.quadrille."))
                && Stream.of(type.getMethods())
                                .filter(method -> Modifier.isAbstract(method.getModifiers()))
                                .count()
                        == 1;
    }

    Object implement(Class<?> type) {
        return Proxy.newProxyInstance(JavaCallback.class.getClassLoader(), new Class<?>[] {type}, this::invoke);
    }

    private Object invoke(Object proxy, Method method, Object @Nullable [] arguments) throws Throwable {
        if (method.isDefault()) {
            return InvocationHandler.invokeDefault(proxy, method, arguments);
        }
        if (method.getDeclaringClass() == Object.class) {
            return method.invoke(this, arguments);
        }
        Object result = function.apply(CallArguments.of(
                arguments == null
                        ? new Object[0]
                        : Stream.of(arguments).map(this::fromJava).toArray()));
        return method.getReturnType() == double.class
                ? FormulaValues.toDouble(result, "the function's result")
                : FormulaValues.toArray(result).getMatrix();
    }

    private Object fromJava(Object argument) {
        return switch (argument) {
            case Matrix matrix ->
                passesVectors && FormulaArray.isVector(matrix)
                        ? FormulaArray.of(matrix, 1)
                        : FormulaArray.fromJava(matrix);
            case Integer integer -> integer.longValue();
            default -> FormulaValues.wrapResult(argument);
        };
    }
}
