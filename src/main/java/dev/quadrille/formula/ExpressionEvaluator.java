package dev.quadrille.formula;

import dev.quadrille.formula.FormulaExpression.Arguments;
import dev.quadrille.formula.FormulaExpression.BinaryStep;
import dev.quadrille.formula.FormulaExpression.BraceLiteral;
import dev.quadrille.formula.FormulaExpression.Call;
import dev.quadrille.formula.FormulaExpression.CallStep;
import dev.quadrille.formula.FormulaExpression.Chain;
import dev.quadrille.formula.FormulaExpression.ChainStep;
import dev.quadrille.formula.FormulaExpression.ClassLiteral;
import dev.quadrille.formula.FormulaExpression.Comparison;
import dev.quadrille.formula.FormulaExpression.Comprehension;
import dev.quadrille.formula.FormulaExpression.Conditional;
import dev.quadrille.formula.FormulaExpression.ForClause;
import dev.quadrille.formula.FormulaExpression.FormatString;
import dev.quadrille.formula.FormulaExpression.FunctionLiteral;
import dev.quadrille.formula.FormulaExpression.KeywordComparison;
import dev.quadrille.formula.FormulaExpression.ListLiteral;
import dev.quadrille.formula.FormulaExpression.Literal;
import dev.quadrille.formula.FormulaExpression.LogicalOperation;
import dev.quadrille.formula.FormulaExpression.MemberStep;
import dev.quadrille.formula.FormulaExpression.Name;
import dev.quadrille.formula.FormulaExpression.NamedExpression;
import dev.quadrille.formula.FormulaExpression.SliceLiteral;
import dev.quadrille.formula.FormulaExpression.Starred;
import dev.quadrille.formula.FormulaExpression.SubscriptStep;
import dev.quadrille.formula.FormulaExpression.Tuple;
import dev.quadrille.formula.FormulaExpression.UnaryOperation;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.ops.MatrixFactory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Evaluates the syntax tree of an expression from left to right. */
final class ExpressionEvaluator {
    private static final Set<String> INDEXERS = Set.of("np.r_", "np.c_", "np.mgrid", "np.ogrid");

    private final FunctionRegistry registry;
    private final StatementExecutor executor;
    private final CallDispatcher dispatcher;
    private final OperatorEvaluator operators;
    private final boolean isNumPyMode;

    ExpressionEvaluator(
            FunctionRegistry registry, StatementExecutor executor, CallDispatcher dispatcher, boolean isNumPyMode) {
        this.registry = registry;
        this.executor = executor;
        this.dispatcher = dispatcher;
        this.operators = dispatcher.getOperators();
        this.isNumPyMode = isNumPyMode;
    }

    /** The common cases are apart from the others, so that this method is small enough to be inlined. */
    Object evaluate(FormulaExpression expression) {
        if (expression instanceof Name name) {
            return evaluateName(name);
        }
        if (expression instanceof Literal literal) {
            return literal.value();
        }
        if (expression instanceof Chain chain) {
            return evaluateChain(chain, chain.stepArray().length);
        }
        return expression instanceof Call call ? evaluateCall(call) : evaluateAnyKind(expression);
    }

    private Object evaluateName(Name name) {
        try {
            return executor.resolveName(name.name());
        } catch (FormulaException | QuadrilleException failure) {
            throw FormulaException.addOffset(failure, name.offset());
        }
    }

    private Object evaluateAnyKind(FormulaExpression expression) {
        return switch (expression) {
            case NamedExpression(Name target, FormulaExpression source) -> {
                Object value = evaluate(source);
                executor.assignOutsideComprehension(target, value);
                yield value;
            }
            case ClassLiteral definition -> executor.createClass(definition, evaluate(definition.base()));
            case UnaryOperation unary ->
                FormulaException.runAtOffset(unary.operator().offset(), () -> evaluateUnary(unary));
            case Comparison comparison -> evaluateComparison(comparison);
            case SliceLiteral slice -> SliceValue.of(evaluateAll(slice.bounds()));
            case ListLiteral list -> FormulaException.runAtOffset(list.offset(), () -> evaluateList(list));
            case Tuple tuple -> List.copyOf(evaluateAll(tuple.items()));
            case LogicalOperation logical -> evaluateLogical(logical);
            case Conditional conditional ->
                evaluate(
                        FormulaException.runAtOffset(conditional.offset(), () -> test(conditional.condition()))
                                ? conditional.whenTrue()
                                : conditional.whenFalse());
            case KeywordComparison comparison -> evaluateKeywordComparison(comparison) != comparison.isNegated();
            case FunctionLiteral function -> {
                Map<String, Object> defaults = new HashMap<>();
                function.defaults().forEach((name, value) -> defaults.put(name, evaluate(value)));
                yield executor.createFunction(function, defaults);
            }
            case Comprehension comprehension -> {
                List<Object> items = new ArrayList<>();
                executor.runInNestedScope(() -> collectItems(comprehension, 0, items));
                yield items;
            }
            case BraceLiteral(List<FormulaExpression> items, boolean isDict) ->
                isDict
                        ? PythonCollections.createDict(evaluateAll(items))
                        : PythonCollections.createSet(evaluateAll(items));
            case Name _, Literal _, Chain _, Call _ -> evaluate(expression);
            case FormatString string ->
                string.fields().stream()
                        .map(field -> FormulaException.runAtOffset(
                                field.offset(),
                                () -> PythonFormatter.formatField(
                                        PythonObject.toDisplayed(dispatcher, evaluate(field.value())),
                                        evaluate(field.specification()).toString())))
                        .collect(Collectors.joining());
            case Starred starred ->
                throw new FormulaException(starred.offset(), "* unpacks only inside a call, a list or a tuple");
        };
    }

    boolean test(FormulaExpression condition) {
        return FormulaValues.isTrue(evaluate(condition));
    }

    /** A list literal stays a list here, so that its integers are not converted to {@code F64} elements. */
    Iterable<?> evaluateIterable(FormulaExpression iterable) {
        return FormulaValues.toIterable(
                iterable instanceof ListLiteral list ? evaluateAll(list.items()) : evaluate(iterable));
    }

    List<Object> evaluateAll(List<FormulaExpression> expressions) {
        List<Object> values = new ArrayList<>(expressions.size());
        for (int i = 0; i < expressions.size(); i++) {
            FormulaExpression expression = expressions.get(i);
            if (expression instanceof Starred starred) {
                values.addAll(FormulaValues.toList(evaluate(starred.value())));
            } else {
                values.add(evaluate(expression));
            }
        }
        return values;
    }

    /** As {@link #evaluateAll}, but the list of one or two values is immutable, and needs no array. */
    private List<Object> evaluateItems(List<FormulaExpression> expressions) {
        int count = expressions.size();
        if (count == 0
                || count > 2
                || expressions.get(0) instanceof Starred
                || expressions.get(count - 1) instanceof Starred) {
            return evaluateAll(expressions);
        }
        Object first = evaluate(expressions.get(0));
        return count == 1 ? List.of(first) : List.of(first, evaluate(expressions.get(1)));
    }

    List<Object> evaluateSelectors(SubscriptStep subscript) {
        List<Object> constants = subscript.constants();
        return constants != null ? constants : evaluateItems(subscript.selectors());
    }

    private CallArguments evaluateArguments(Arguments arguments) {
        return CallArguments.create(evaluateItems(arguments.values()), arguments.keywords());
    }

    /** {@code first} is the value of the first argument, which was evaluated for a {@link DirectCall}. */
    private CallArguments evaluateArguments(Object first, Arguments arguments) {
        List<FormulaExpression> values = arguments.values();
        return new CallArguments(evaluateAll(values.subList(1, values.size())), arguments.keywords()).prepend(first);
    }

    private Object evaluateCall(Call call) {
        try {
            String name = call.function().name();
            Object function = executor.findFunction(name);
            if (function != null) {
                return dispatcher.callValue(function, evaluateArguments(call.arguments()));
            }
            DirectCall directCall = call.directCall();
            if (directCall != null) {
                Object operand = evaluate(call.arguments().values().get(0));
                Object result = directCall.tryApply(operand);
                return result != null
                        ? result
                        : dispatcher.callByName(name, evaluateArguments(operand, call.arguments()));
            }
            dispatcher.requireFunction(name);
            return dispatcher.callByName(name, evaluateArguments(call.arguments()));
        } catch (FormulaException | QuadrilleException failure) {
            throw FormulaException.addOffset(failure, call.function().offset());
        }
    }

    /** Evaluates the first {@code stepCount} steps of {@code chain}. */
    Object evaluateChain(Chain chain, int stepCount) {
        ChainStep[] steps = chain.stepArray();
        Object constant = chain.qualifiedName() != null && stepCount > 0 ? findQualifiedConstant(chain) : null;
        Object value = constant != null ? constant : evaluate(chain.first());
        int index = constant != null ? 1 : 0;
        try {
            for (; index < stepCount; index++) {
                ChainStep step = steps[index];
                if (step instanceof BinaryStep binary) {
                    value = operators.apply(binary.operator(), value, evaluate(binary.right()));
                } else if (step instanceof SubscriptStep subscript) {
                    value = applySubscript(value, subscript);
                } else if (step instanceof CallStep call) {
                    value = dispatcher.callValue(value, evaluateArguments(call.arguments()));
                } else if (value instanceof ModuleMember module) {
                    value = applyModuleMember(module, (MemberStep) step);
                } else if (index + 1 < stepCount && isFirstSizeOfVector(value, step, steps[index + 1])) {
                    value = ((FormulaArray) value).getSize();
                    index++;
                } else {
                    value = applyMember(value, (MemberStep) step);
                }
            }
        } catch (FormulaException | QuadrilleException failure) {
            throw FormulaException.addOffset(failure, steps[index].offset());
        }
        return value;
    }

    private @Nullable Object findQualifiedConstant(Chain chain) {
        return executor.isVariable(((Name) chain.first()).name())
                ? null
                : registry.getConstants().get(chain.qualifiedName());
    }

    /** {@code v.shape[0]} is a vector's length, although its shape has two sizes outside NumPy mode. */
    private static boolean isFirstSizeOfVector(Object value, ChainStep step, ChainStep next) {
        return step instanceof MemberStep member
                && value instanceof FormulaArray array
                && member.name().equals("shape")
                && array.getRank() == 1
                && next instanceof SubscriptStep subscript
                && subscript.selectors().equals(List.of(new Literal(0L)));
    }

    private Object applySubscript(Object value, SubscriptStep subscript) {
        if (value instanceof ModuleMember indexer && indexer.getFunction() != null) {
            return callIndexer(indexer, subscript.selectors());
        }
        List<Object> selectors = evaluateSelectors(subscript);
        return value instanceof PythonObject
                ? dispatcher.callMember(
                        value,
                        "__getitem__",
                        CallArguments.of(selectors.size() == 1 ? selectors.getFirst() : List.copyOf(selectors)))
                : SubscriptEvaluator.select(value, selectors, isNumPyMode);
    }

    private Object applyMember(Object receiver, MemberStep member) {
        DirectCall directCall = member.directMethod();
        Object result = directCall == null ? null : directCall.tryApply(receiver);
        if (result != null) {
            return result;
        }
        Arguments arguments = member.arguments();
        return dispatcher.callMember(receiver, member.name(), arguments == null ? null : evaluateArguments(arguments));
    }

    private Object applyModuleMember(ModuleMember module, MemberStep member) {
        Arguments arguments = member.arguments();
        if (arguments == null) {
            return module.getMember(member.name());
        }
        DirectCall directCall = member.directFunction();
        if (directCall == null || !module.getPath().equals(directCall.module())) {
            return dispatcher.callValue(module.getMember(member.name()), evaluateArguments(arguments));
        }
        Object operand = evaluate(arguments.values().get(0));
        Object result = directCall.tryApply(operand);
        return result != null
                ? result
                : dispatcher.callValue(module.getMember(member.name()), evaluateArguments(operand, arguments));
    }

    /** Evaluates {@code np.r_[...]} and the like. Each slice is passed as a dictionary, since its bounds may be fractions. */
    private Object callIndexer(ModuleMember indexer, List<FormulaExpression> selectors) {
        if (indexer.getPath().equals("np.s_")) {
            List<Object> values = evaluateAll(selectors);
            return values.size() == 1 ? values.getFirst() : List.copyOf(values);
        }
        if (!INDEXERS.contains(indexer.getPath())) {
            throw new FormulaException(indexer + " is a function; call it as " + indexer + "(...)");
        }
        List<Object> items = new ArrayList<>();
        for (FormulaExpression selector : selectors) {
            List<Object> bounds = switch (selector) {
                case SliceLiteral slice -> evaluateAll(slice.bounds());
                case Literal(SliceValue slice) -> slice.listBounds();
                default -> null;
            };
            items.add(bounds == null ? evaluate(selector) : Map.of("bounds", bounds));
        }
        return dispatcher.callValue(indexer, new CallArguments(items, List.of()));
    }

    private Object evaluateUnary(UnaryOperation unary) {
        Object operand = evaluate(unary.operand());
        if (unary.operator().isSymbol("-")) {
            return operand instanceof PythonObject
                    ? dispatcher.callMember(operand, "__neg__", CallArguments.NONE)
                    : operators.negate(operand);
        }
        boolean isElementWise = unary.operator().isSymbol("~")
                || (!isNumPyMode && operand instanceof FormulaArray array && array.getSize() != 1);
        return isElementWise ? dispatcher.callByName("not", CallArguments.of(operand)) : !FormulaValues.isTrue(operand);
    }

    private Object evaluateComparison(Comparison comparison) {
        Object left = evaluate(comparison.first());
        Object result = true;
        for (int i = 0; i < comparison.steps().size(); i++) {
            BinaryStep step = comparison.steps().get(i);
            try {
                if (i > 0 && !FormulaValues.isTrue(result)) {
                    break;
                }
                Object right = evaluate(step.right());
                result = operators.apply(step.operator(), left, right);
                left = right;
            } catch (FormulaException | QuadrilleException failure) {
                throw FormulaException.addOffset(failure, step.offset());
            }
        }
        return result;
    }

    private boolean evaluateKeywordComparison(KeywordComparison comparison) {
        Object left = evaluate(comparison.left());
        if (comparison.operator().isSymbol("is")) {
            Object right = evaluate(comparison.right());
            return left == right || ((left instanceof Boolean || left instanceof ModuleMember) && left.equals(right));
        }
        Object container = comparison.right() instanceof ListLiteral list
                ? evaluateAll(list.items())
                : evaluate(comparison.right());
        if (container instanceof Set<?> || container instanceof Map<?, ?>) {
            Set<?> keys = container instanceof Map<?, ?> map ? map.keySet() : (Set<?>) container;
            return keys.contains(PythonCollections.createKey(left, keys));
        }
        if (container instanceof String text && left instanceof String part) {
            return text.contains(part);
        }
        for (Object item : FormulaValues.toIterable(container)) {
            if (OperatorEvaluator.areEqual(left, item)) {
                return true;
            }
        }
        return false;
    }

    private Object evaluateLogical(LogicalOperation logical) {
        boolean isConjunction = logical.operator().isSymbol("and");
        List<FormulaExpression> operands = logical.operands();
        for (FormulaExpression operand : operands.subList(0, operands.size() - 1)) {
            Object value = evaluate(operand);
            if (FormulaException.runAtOffset(logical.operator().offset(), () -> FormulaValues.isTrue(value))
                    != isConjunction) {
                return value;
            }
        }
        return evaluate(operands.getLast());
    }

    private void collectItems(Comprehension comprehension, int clauseIndex, List<Object> items) {
        if (clauseIndex == comprehension.clauses().size()) {
            items.add(evaluate(comprehension.item()));
            return;
        }
        ForClause clause = comprehension.clauses().get(clauseIndex);
        Iterator<?> iterator = evaluateIterable(clause.iterable()).iterator();
        while (executor.assignNext(clause.target(), iterator)) {
            if (clause.conditions().isEmpty() || clause.conditions().stream().allMatch(this::test)) {
                collectItems(comprehension, clauseIndex + 1, items);
            }
        }
    }

    /** Outside NumPy mode, a list of numbers is a row, and a list of such lists a matrix. */
    private Object evaluateList(ListLiteral list) {
        List<FormulaExpression> items = list.items();
        if (isNumPyMode || items.isEmpty()) {
            return evaluateAll(items);
        }
        if (items.stream().allMatch(ListLiteral.class::isInstance)) {
            List<List<Object>> rows = items.stream()
                    .map(row -> evaluateAll(((ListLiteral) row).items()))
                    .toList();
            if (!FormulaValues.isNumericList(rows)) {
                throw new FormulaException(
                        "the elements in brackets must be numbers; join matrices with hstack and vstack");
            }
            return FormulaArray.of(createLiteralMatrix(rows));
        }
        List<Object> values = evaluateAll(items);
        return values.stream().allMatch(FormulaValues::isNumeric)
                ? FormulaArray.of(createLiteralMatrix(List.of(values)), 1)
                : values;
    }

    /** The type is {@code F64}, as for any matrix from text, unless all elements are booleans. */
    private static Matrix createLiteralMatrix(List<List<Object>> rows) {
        List<Object> elements = rows.stream().flatMap(List::stream).toList();
        if (elements.stream().allMatch(element -> element instanceof Number)) {
            return MatrixFactory.fromRows(rows.stream()
                    .map(row -> row.stream()
                            .mapToDouble(element -> ((Number) element).doubleValue())
                            .toArray())
                    .toArray(double[][]::new));
        }
        Matrix matrix = FormulaValues.toArray(rows).getMatrix();
        return matrix.dtype().isInteger() ? matrix.to(DType.F64) : matrix;
    }
}
