package dev.quadrille.shell;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.lang.model.SourceVersion;
import org.jspecify.annotations.Nullable;

/**
 * The variables from formulas, workspaces and arguments that JShell has not declared. A declaration takes two runs of
 * javac, so it waits until Java code mentions the name. One named by a Java keyword is never declared. Thread-safe.
 */
final class DeferredVariables {
    private static final Pattern IDENTIFIER =
            Pattern.compile("\\p{javaJavaIdentifierStart}\\p{javaJavaIdentifierPart}*");

    private final Map<String, TypedValue> variables = new LinkedHashMap<>();

    synchronized void put(String name, TypedValue variable) {
        variables.put(name, variable);
    }

    synchronized @Nullable TypedValue find(String name) {
        return variables.get(name);
    }

    synchronized void remove(String name) {
        variables.remove(name);
    }

    synchronized Map<String, TypedValue> copyAll() {
        return new LinkedHashMap<>(variables);
    }

    /** Returns the declarable variables whose name and some identifier of {@code code} satisfy {@code matcher}. */
    synchronized Map<String, TypedValue> findMentioned(String code, BiPredicate<String, String> matcher) {
        if (variables.isEmpty()) {
            return Map.of();
        }
        List<String> identifiers = IDENTIFIER
                .matcher(code)
                .results()
                .map(MatchResult::group)
                .distinct()
                .toList();
        Map<String, TypedValue> mentioned = copyAll();
        mentioned
                .keySet()
                .removeIf(name -> !SourceVersion.isName(name)
                        || identifiers.stream().noneMatch(identifier -> matcher.test(name, identifier)));
        return mentioned;
    }

    /** Returns a live view of the values of these and the {@code declared} variables. */
    Map<String, @Nullable Object> overlay(Map<String, @Nullable Object> declared) {
        return new VariableMap(
                name -> declared.containsKey(name) || find(name) != null,
                name -> find(name) instanceof TypedValue variable ? variable.value() : declared.get(name),
                () -> Stream.concat(declared.keySet().stream(), copyAll().keySet().stream()));
    }
}
