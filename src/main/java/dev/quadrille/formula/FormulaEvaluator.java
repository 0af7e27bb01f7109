package dev.quadrille.formula;

import dev.quadrille.compiler.LruCache;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.sparse.SparseMatrix;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Evaluates formulas. Instances are thread-safe. */
public final class FormulaEvaluator {
    private static final int MAX_CACHED_FORMULAS = 512;
    private static final int MAX_CACHED_LENGTH = 4096;

    private final FunctionRegistry registry;
    private final LruCache<String, ParsedFormula> syntaxTreeCache = new LruCache<>(MAX_CACHED_FORMULAS);
    private final ExportedValues exported = new ExportedValues();

    /**
     * The result of a formula.
     *
     * @param assigned the final value of each name that was assigned, or whose elements were
     * @param value the value of the last statement, or null if that is not an expression
     */
    public record FormulaResult(
            Map<String, Object> assigned, @Nullable Object value) {}

    /** Formulas may call the methods of matrices, and the static methods declared in {@code freeFunctions}. */
    public FormulaEvaluator(List<Class<?>> freeFunctions) {
        registry = new FunctionRegistry(freeFunctions);
    }

    /** Returns the value of the formula's last expression; a number is returned as a 1 x 1 matrix. */
    public Matrix calc(String text, Map<String, ?> variables) {
        try {
            return execute(text, variables, (_, value) -> {
                boolean isConvertible = value instanceof FormulaArray
                        || FormulaValues.isNumeric(value)
                        || (value instanceof ArrayList<?> items && FormulaValues.isNumericList(items));
                if (!isConvertible) {
                    List<FormulaStatement> statements = parse(text).statements();
                    throw new FormulaException(
                            statements.isEmpty() ? 0 : statements.getLast().offset(), describeNonMatrix(value));
                }
                return FormulaValues.toArray(value).getMatrix();
            });
        } catch (FormulaException failure) {
            throw failure.toQuadrilleException(text);
        }
    }

    /**
     * Runs the statements in order, without modifying {@code variables} or their matrices.
     *
     * @throws FormulaException for any failure of the formula or of a call that it makes
     */
    public FormulaResult run(String text, Map<String, ?> variables) {
        return execute(
                text,
                variables,
                (scope, value) -> new FormulaResult(
                        scope.exportChanges(), value == PythonConstant.NONE ? null : scope.toJava(value, false)));
    }

    /** Returns the names that may follow {@code qualifier}: nothing, a module and a dot, or any other text and a dot. */
    public List<String> listNames(String qualifier) {
        Stream<String> names;
        if (qualifier.isEmpty()) {
            names = Stream.of(
                            registry.getFunctionNames(),
                            registry.getConstants().keySet(),
                            PythonBuiltins.NAMES,
                            ModuleMember.PREDEFINED.keySet())
                    .flatMap(Set::stream);
        } else if (ModuleMember.PREDEFINED.containsKey(qualifier.split("\\.", 2)[0])) {
            names = NumPyLibrary.listMembers(qualifier.replaceFirst("^numpy\\.", "np."));
        } else {
            names = Stream.of(
                            registry.getFunctionNames().stream(),
                            NumPyLibrary.listMembers(NumPyLibrary.ARRAY_METHOD_PREFIX),
                            Stream.of("T", "shape", "ndim"))
                    .flatMap(each -> each);
        }
        return names.distinct().sorted().toList();
    }

    /** Returns the parameters that formulas accept for a function such as {@code np.linalg.norm}. */
    public Optional<String> findNumPySignature(String path) {
        return Optional.ofNullable(NumPyLibrary.findFunction(path)).map(NumPyFunction::toString);
    }

    private <T> T execute(String text, Map<String, ?> variables, BiFunction<GlobalScope, Object, T> resultConverter) {
        try {
            ParsedFormula formula = parse(text);
            boolean isNumPyMode = formula.hasNumPyMarker();
            for (String name : formula.names()) {
                isNumPyMode = isNumPyMode || exported.isFromNumPyMode(variables.get(name));
            }
            var scope = new GlobalScope(registry, variables, exported, isNumPyMode);
            return resultConverter.apply(scope, new StatementExecutor(registry, scope, formula, isNumPyMode).run());
        } catch (StackOverflowError tooDeep) {
            throw new FormulaException("the formula's calls, lists or views are nested too deep for the stack");
        }
    }

    private ParsedFormula parse(String text) {
        return text.length() > MAX_CACHED_LENGTH
                ? StatementParser.parse(text)
                : syntaxTreeCache.get(text, StatementParser::parse);
    }

    private static String describeNonMatrix(Object value) {
        if (value instanceof SparseMatrix) {
            return "the value is sparse, but calc returns a dense matrix; end with toDense(), or assign it with %calc";
        }
        return value == PythonConstant.NONE
                ? "the formula has no value; end it with an expression"
                : "the value is of type " + FormulaValues.describeType(FormulaValues.getType(value))
                        + ", not a matrix; choose a part of it, as in svd(a).s or grads(loss, w, b)[0]";
    }
}
