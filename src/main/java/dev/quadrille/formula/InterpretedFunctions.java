package dev.quadrille.formula;

import dev.quadrille.formula.FormulaExpression.FunctionLiteral;
import dev.quadrille.formula.FormulaExpression.Literal;
import dev.quadrille.formula.FormulaExpression.Name;
import dev.quadrille.formula.FormulaStatement.Assignment;
import dev.quadrille.formula.LocalScope.ScopeKind;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The library functions that are written in the formula language, in this package's resources. Each is parsed at its
 * first call. A default value must be a literal or a boolean. A function that has the name of an earlier one calls that as
 * {@code _name}, and Quadrille's functions as {@code quadrille.name}.
 */
final class InterpretedFunctions {
    /** The resource of each module is named like it, with underscores for dots. */
    private static final List<String> MODULES = List.of(("np np.linalg np.fft np.testing np.lib.stride_tricks"
                    + " np.polynomial.polynomial ndarray scipy.linalg scipy.special scipy.stats scipy.spatial.distance math itertools functools")
            .split(" "));

    /** Its functions add parameters to those of {@code np}, and run only for a call that passes one. */
    private static final String EXTENSION_RESOURCE = "np_extensions.py";

    private static final String DEFINITION_START = "\ndef ";

    private InterpretedFunctions() {}

    static void defineFunctions() {
        for (String module : MODULES) {
            defineFunctions(module, module.replace('.', '_') + "_functions.py");
        }
        defineFunctions("np", EXTENSION_RESOURCE);
    }

    private static void defineFunctions(String module, String resource) {
        String text = readResource(resource);
        for (int start = text.indexOf(DEFINITION_START), end; start >= 0; start = end) {
            end = text.indexOf(DEFINITION_START, start + 1);
            String definition = text.substring(start, end < 0 ? text.length() : end);
            defineFunction(module, definition, resource.equals(EXTENSION_RESOURCE));
        }
    }

    private static void defineFunction(String module, String definition, boolean isExtension) {
        int parametersStart = definition.indexOf('(');
        String name = definition.substring(DEFINITION_START.length(), parametersStart);
        String path = module + "." + name;
        NumPyFunction previous = NumPyLibrary.findFunction(path);
        if (previous != null) {
            NumPyLibrary.defineAlias(module + "._" + name, path);
        }
        List<String> parameters = new ArrayList<>();
        for (String declaration : definition
                .substring(parametersStart + 1, definition.indexOf("):"))
                .split(",", 0)) {
            if (!declaration.isBlank()) {
                parameters.add(declaration.split("=", 2)[0].strip());
            }
        }
        var parsed = new AtomicReference<@Nullable FormulaFunction>();
        var function = new NumPyFunction(
                new ParameterList(path, parameters),
                call -> call.forwardTo(Objects.requireNonNull(
                        parsed.updateAndGet(cached -> cached != null ? cached : parseFunction(definition)))),
                null);
        NumPyLibrary.defineConstant(
                path,
                isExtension && previous != null
                        ? new NumPyFunction(previous.parameters(), previous.body(), function)
                        : function);
    }

    private static FormulaFunction parseFunction(String definition) {
        ParsedFormula formula = StatementParser.parse(definition);
        var literal = (FunctionLiteral) ((Assignment) formula.statements().getFirst()).value();
        Map<String, Object> defaults = new HashMap<>();
        literal.defaults()
                .forEach((name, value) -> defaults.put(
                        name, value instanceof Name flag ? flag.name().equals("True") : ((Literal) value).value()));
        // The enclosing scope hides any variables of the caller that are named like modules or built-in functions.
        var enclosing = new LocalScope(ScopeKind.FUNCTION, null);
        for (String name : formula.names()) {
            if (ModuleMember.PREDEFINED.get(name) instanceof ModuleMember module) {
                enclosing.assign(name, module);
            } else if (PythonBuiltins.NAMES.contains(name)
                    || List.of(NumPyLibrary.QUADRILLE_MODULE, "itertools", "functools")
                            .contains(name)) {
                enclosing.assign(name, new ModuleMember(name, null));
            }
        }
        return new FormulaFunction(literal, defaults, enclosing, formula, true);
    }

    static String readResource(String name) {
        try (InputStream stream = Objects.requireNonNull(InterpretedFunctions.class.getResourceAsStream(name))) {
            return new String(stream.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
