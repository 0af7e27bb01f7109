package dev.quadrille.formula;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.help.NameSuggester;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The functions and constants of {@code np}, {@code scipy} and {@code math}, composed from matrix operations. */
final class NumPyLibrary {
    static final String ARRAY_METHOD_PREFIX = "ndarray.";
    static final String GENERATOR_METHOD_PREFIX = "Generator.";

    /** The module through which the library's {@code .py} resources call Quadrille's functions. */
    static final String QUADRILLE_MODULE = "quadrille";

    private static final Map<String, Object> MEMBERS = new HashMap<>();
    private static final Map<String, NumPyFunction> ARRAY_METHODS = new HashMap<>();

    static {
        NumPyTypes.defineFunctions();
        ArrayFormatter.defineFunctions();
        Map.of("pi", Math.PI, "e", Math.E, "inf", Double.POSITIVE_INFINITY, "nan", Double.NaN)
                .forEach((name, value) -> MEMBERS.putAll(Map.of("np." + name, value, "math." + name, value)));
        MEMBERS.put("np.newaxis", PythonConstant.NONE);
        MEMBERS.put("np.True_", true);
        MEMBERS.put("np.False_", false);
        MEMBERS.put("math.tau", Math.TAU);
        MEMBERS.put("np.euler_gamma", 0.5772156649015329);
        NumPyElementWise.defineFunctions();
        NumPyCreation.defineFunctions();
        NumPyStatistics.defineFunctions();
        NumPyLayout.defineFunctions();
        NumPySearching.defineFunctions();
        NumPyLinearAlgebra.defineFunctions();
        NumPySignal.defineFunctions();
        NumPyRandom.defineFunctions();
        define("time.perf_counter time.monotonic time.process_time", "*", _ -> System.nanoTime() / 1e9);
        define("time.time", "*", _ -> System.currentTimeMillis() / 1e3);
        define("dataclasses.dataclass", "cls * frozen", call -> {
            PythonCallable decorator = (_, arguments) -> arguments.values().getFirst() instanceof PythonClass type
                    ? type.addDataclassMethods()
                    : PythonConstant.NONE;
            return call.find("cls") instanceof PythonClass type ? type.addDataclassMethods() : decorator;
        });
        define(
                "np._named_tuple",
                "names *items",
                call -> new NamedTuple(call.get("names").toString(), FormulaValues.toList(call.get("items"))));
        InterpretedFunctions.defineFunctions();
        for (String distribution : "norm t chi2 f gamma beta expon binom poisson".split(" ", 0)) {
            for (String method : "pdf logpdf pmf logpmf cdf sf ppf isf interval".split(" ", 0)) {
                String path = "scipy.stats." + distribution;
                define(
                        path + "." + method,
                        "*args **kwds",
                        call -> call.callLibrary(
                                "scipy.stats._call_frozen",
                                resolveMember(path),
                                method,
                                call.get("args"),
                                call.get("kwds")));
            }
        }
        LibraryNames.forEachAlias(NumPyLibrary::defineAlias);
        MEMBERS.forEach((path, member) -> {
            if (path.startsWith(ARRAY_METHOD_PREFIX)) {
                ARRAY_METHODS.put(path.substring(ARRAY_METHOD_PREFIX.length()), (NumPyFunction) member);
            }
        });
    }

    private NumPyLibrary() {}

    /** Defines a function under each of the space-separated {@code paths}; {@code parameters} are separated likewise. */
    static void define(String paths, String parameters, Function<NumPyCall, Object> body) {
        for (String path : paths.split(" ")) {
            MEMBERS.put(path, new NumPyFunction(new ParameterList(path, List.of(parameters.split(" "))), body, null));
        }
    }

    static void defineAlias(String path, String existingPath) {
        MEMBERS.put(path, requireFunction(existingPath));
    }

    /** Defines functions that pass the arguments that they get, in order, to the Java function {@code javaName}. */
    static void defineForwarding(String paths, String parameters, String javaName) {
        define(paths, parameters, call -> call.forwardTo(javaName));
    }

    static void defineConstant(String path, Object value) {
        MEMBERS.put(path, value);
    }

    static @Nullable NumPyFunction findFunction(String path) {
        return MEMBERS.get(path) instanceof NumPyFunction function ? function : null;
    }

    static @Nullable NumPyFunction findArrayMethod(String name) {
        return ARRAY_METHODS.get(name);
    }

    static NumPyFunction requireFunction(String path) {
        NumPyFunction function = findFunction(path);
        if (function == null) {
            throw createUnknownMemberError(path);
        }
        return function;
    }

    /** Returns a constant's value, or a {@link ModuleMember} for a function or a module. */
    static Object resolveMember(String path) {
        if (path.startsWith(QUADRILLE_MODULE + ".")) {
            String name = path.substring(QUADRILLE_MODULE.length() + 1);
            return new ModuleMember(
                    path,
                    new NumPyFunction(
                            new ParameterList(path, List.of("*args")), call -> call.forwardUnbound(name), null));
        }
        Object member = MEMBERS.get(path);
        if (member == null && listMembers(path + ".").findAny().isEmpty()) {
            throw createUnknownMemberError(path);
        }
        return member == null || member instanceof NumPyFunction
                ? new ModuleMember(path, (NumPyFunction) member)
                : member;
    }

    /** Returns the names that follow {@code prefix}, which ends in a dot. */
    static Stream<String> listMembers(String prefix) {
        return MEMBERS.keySet().stream()
                .filter(path -> path.startsWith(prefix))
                .sorted()
                .map(path -> path.substring(prefix.length()).replaceFirst("\\..*", ""))
                .filter(name -> !name.startsWith("_"))
                .distinct();
    }

    static FormulaException createUnknownMemberError(String path) {
        int nameStart = path.lastIndexOf('.') + 1;
        String prefix = path.substring(0, nameStart);
        String name = path.substring(nameStart);
        String hint = LibraryNames.findReplacement(path)
                .map(replacement -> "; " + replacement)
                .or(() -> NameSuggester.findEquivalent(name).map(equivalent -> "; Quadrille has " + equivalent))
                .or(() -> NameSuggester.findMisspelling(name, listMembers(prefix))
                        .map(suggestion -> "; did you mean " + suggestion + "?"))
                .orElseGet(() -> prefix.equals("np.")
                                || prefix.isEmpty()
                                || listMembers(prefix).findAny().isEmpty()
                        ? "; help(\"" + name + "\") searches Quadrille's functions"
                        : "; there are " + listMembers(prefix).collect(Collectors.joining(", ")));
        return new FormulaException(ErrorCode.UNSUPPORTED, "formulas have no " + path + hint);
    }
}
