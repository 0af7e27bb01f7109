package dev.quadrille.shell;

import dev.quadrille.Workbench;
import dev.quadrille.help.NameSuggester;
import dev.quadrille.matrix.Matrix;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Hints for compile errors that result from writing NumPy syntax or misspelling a name. */
final class CompileHints {
    private static final String MATRIX_CLASS_NAME = Matrix.class.getName();
    private static final Pattern OPERATOR = Pattern.compile("for (?:binary|unary) operator '(.+?)'");
    private static final Pattern UNKNOWN_METHOD =
            Pattern.compile("symbol: +method (\\w+)\\(.*(?:\\R +location: (.*))?");
    private static final Pattern NUMPY_ATTRIBUTE = Pattern.compile("symbol: +variable (T|shape|size|dtype)\\b");
    private static final Pattern STALE_CLASS = Pattern.compile("\\s(\\w+) cannot be converted to \\1$");
    private static final Map<String, String> METHODS_BY_OPERATOR = Map.ofEntries(
            Map.entry("+", "a.add(b)"),
            Map.entry("-", "a.sub(b) or a.neg()"),
            Map.entry("*", "a.mul(b) or a.matmul(b)"),
            Map.entry("/", "a.div(b)"),
            Map.entry("%", "a.mod(b)"),
            Map.entry("^", "a.pow(b) or a.xor(b)"),
            Map.entry("<", "a.lt(b)"),
            Map.entry("<=", "a.le(b)"),
            Map.entry(">", "a.gt(b)"),
            Map.entry(">=", "a.ge(b)"),
            Map.entry("==", "a.eq(b)"),
            Map.entry("!=", "a.ne(b)"),
            Map.entry("&", "a.and(b)"),
            Map.entry("|", "a.or(b)"),
            Map.entry("!", "a.not()"));

    private CompileHints() {}

    /** Returns the hint for javac's English {@code message}, if there is one. */
    static Optional<String> findHint(String message) {
        Matcher operator = OPERATOR.matcher(message);
        if (operator.find() && message.contains(MATRIX_CLASS_NAME)) {
            return Optional.ofNullable(METHODS_BY_OPERATOR.get(operator.group(1)))
                    .map(call -> "Java has no operators for matrices; write " + call
                            + ", or a formula such as calc(\"a " + operator.group(1) + " b\").");
        }
        if (message.startsWith("array required, but " + MATRIX_CLASS_NAME)) {
            return Optional.of("A matrix is indexed with m.get(i, j), m.row(i), m.col(j) or m.slice(\"1:, :2\").");
        }
        if (NUMPY_ATTRIBUTE.matcher(message).find() && message.endsWith(MATRIX_CLASS_NAME)) {
            return Optional.of("A matrix has methods only: write m.t(), m.shape(), m.size() or m.dtype().");
        }
        Matcher staleClass = STALE_CLASS.matcher(message);
        if (staleClass.find()) {
            return Optional.of(
                    staleClass.group(1)
                            + " was declared again, and an older variable still has its previous version; declare that variable again.");
        }
        Matcher unknown = UNKNOWN_METHOD.matcher(message);
        return unknown.find() ? findUnknownMethodHint(unknown.group(1), unknown.group(2)) : Optional.empty();
    }

    /** Returns a hint if a user method called {@code name} shadows imported functions, as it does for all overloads. */
    static Optional<String> findShadowingHint(String name) {
        return listMethodNames(Workbench.class).contains(name)
                ? Optional.of("Your own " + name + " hides Quadrille's; call that one as Workbench." + name + "(...).")
                : Optional.empty();
    }

    private static Optional<String> findUnknownMethodHint(String name, @Nullable String receiver) {
        if (receiver != null && !receiver.endsWith(MATRIX_CLASS_NAME)) {
            return Optional.empty();
        }
        List<String> functions = listMethodNames(Workbench.class);
        List<String> methods = listMethodNames(Matrix.class);
        if (receiver == null && methods.contains(name)) {
            return Optional.of(name + " is a method: write m." + name + "(...).");
        }
        if (receiver != null && functions.contains(name)) {
            return Optional.of(name + " is a function: write " + name + "(m).");
        }
        return NameSuggester.suggestFunction(name, (receiver == null ? functions : methods).stream())
                .map(suggestion -> "There is no " + name + suggestion);
    }

    private static List<String> listMethodNames(Class<?> type) {
        return Stream.of(type.getMethods())
                .filter(method -> method.getDeclaringClass() != Object.class)
                .map(Method::getName)
                .sorted()
                .toList();
    }
}
