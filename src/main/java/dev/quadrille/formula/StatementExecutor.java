package dev.quadrille.formula;

import dev.quadrille.formula.FormulaExpression.Chain;
import dev.quadrille.formula.FormulaExpression.ClassLiteral;
import dev.quadrille.formula.FormulaExpression.FunctionLiteral;
import dev.quadrille.formula.FormulaExpression.MemberStep;
import dev.quadrille.formula.FormulaExpression.Name;
import dev.quadrille.formula.FormulaExpression.Starred;
import dev.quadrille.formula.FormulaExpression.SubscriptStep;
import dev.quadrille.formula.FormulaExpression.Tuple;
import dev.quadrille.formula.FormulaStatement.AssertStatement;
import dev.quadrille.formula.FormulaStatement.Assignment;
import dev.quadrille.formula.FormulaStatement.AugmentedAssignment;
import dev.quadrille.formula.FormulaStatement.DeleteStatement;
import dev.quadrille.formula.FormulaStatement.ExceptClause;
import dev.quadrille.formula.FormulaStatement.ExpressionStatement;
import dev.quadrille.formula.FormulaStatement.ForStatement;
import dev.quadrille.formula.FormulaStatement.IfStatement;
import dev.quadrille.formula.FormulaStatement.JumpStatement;
import dev.quadrille.formula.FormulaStatement.ReturnStatement;
import dev.quadrille.formula.FormulaStatement.ScopeDeclaration;
import dev.quadrille.formula.FormulaStatement.TryStatement;
import dev.quadrille.formula.FormulaStatement.WhileStatement;
import dev.quadrille.formula.FormulaStatement.WithStatement;
import dev.quadrille.formula.LocalScope.ScopeKind;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.matrix.Range;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Executes the statements of one run, and owns its variable scopes. */
final class StatementExecutor {
    private static final int MAX_CALL_DEPTH = 1000;

    /** How a block ended. */
    private enum Completion {
        NORMAL,
        BREAK,
        CONTINUE,
        RETURN
    }

    private final FunctionRegistry registry;
    private final CallDispatcher dispatcher;
    private final GlobalScope globals;
    private final boolean isNumPyMode;
    private final OperatorEvaluator operators;
    private final ExpressionEvaluator expressions;

    /** The formula that defines the running code. */
    private ParsedFormula formula;

    private @Nullable LocalScope locals;
    private Object returnValue = PythonConstant.NONE;
    private int callDepth;
    private int loopDepth;

    StatementExecutor(FunctionRegistry registry, GlobalScope globals, ParsedFormula formula, boolean isNumPyMode) {
        this.globals = globals;
        this.formula = formula;
        this.isNumPyMode = isNumPyMode;
        this.registry = registry;
        this.dispatcher = new CallDispatcher(registry, this, isNumPyMode);
        this.operators = dispatcher.getOperators();
        this.expressions = new ExpressionEvaluator(registry, this, dispatcher, isNumPyMode);
    }

    /** Returns a dispatcher in NumPy mode that shares this run's global variables. */
    CallDispatcher createNumPyDispatcher() {
        return new StatementExecutor(registry, globals, formula, true).dispatcher;
    }

    /** Returns the value of the last statement if it is an expression, and otherwise {@code None}. */
    Object run() {
        List<FormulaStatement> statements = formula.statements();
        if (!statements.isEmpty() && statements.getLast() instanceof ExpressionStatement last) {
            executeBlock(List.copyOf(statements.subList(0, statements.size() - 1)));
            return FormulaException.runAtOffset(last.offset(), () -> expressions.evaluate(last.value()));
        }
        executeBlock(statements);
        return PythonConstant.NONE;
    }

    private Completion executeBlock(List<FormulaStatement> statements) {
        for (int i = 0, count = statements.size(); i < count; i++) {
            FormulaStatement statement = statements.get(i);
            try {
                if (statement instanceof Assignment assignment) {
                    executeAssignment(assignment);
                    continue;
                }
                Completion completion = execute(statement);
                if (completion != Completion.NORMAL) {
                    return completion;
                }
            } catch (FormulaException | QuadrilleException failure) {
                throw FormulaException.addOffset(failure, statement.offset());
            }
        }
        return Completion.NORMAL;
    }

    private void executeAssignment(Assignment assignment) {
        Object value = expressions.evaluate(assignment.value());
        List<FormulaExpression> targets = assignment.targets();
        for (int i = 0; i < targets.size(); i++) {
            assign(targets.get(i), value);
        }
    }

    private Completion execute(FormulaStatement statement) {
        switch (statement) {
            case Assignment assignment -> executeAssignment(assignment);
            case AugmentedAssignment update -> executeUpdate(update);
            case ExpressionStatement expression -> expressions.evaluate(expression.value());
            case IfStatement branch -> {
                return executeBlock(expressions.test(branch.condition()) ? branch.whenTrue() : branch.whenFalse());
            }
            case ForStatement loop -> {
                return finishLoop(executeFor(loop), loop.elseBody());
            }
            case WhileStatement loop -> {
                return finishLoop(executeWhile(loop), loop.elseBody());
            }
            case ReturnStatement result -> {
                returnValue = expressions.evaluate(result.value());
                return Completion.RETURN;
            }
            case JumpStatement jump -> {
                return jump.isBreak() ? Completion.BREAK : Completion.CONTINUE;
            }
            case AssertStatement check -> {
                if (!expressions.test(check.condition())) {
                    throw FormulaException.createRaised(
                            check.exceptionType(), PythonFormatter.formatValue(expressions.evaluate(check.message())));
                }
            }
            case ScopeDeclaration declaration -> {
                if (locals != null && declaration.isGlobal()) {
                    locals.declareGlobal(declaration.names());
                } else if (locals != null) {
                    locals.declareNonlocal(declaration.names());
                }
            }
            case DeleteStatement(Chain target, int _) ->
                SubscriptEvaluator.delete(evaluateContainer(target), evaluateSelectors(target));
            case WithStatement block -> {
                return ArrayFormatter.runAndRestoreOptions(() -> {
                    expressions.evaluate(block.context());
                    return executeBlock(block.body());
                });
            }
            case TryStatement attempt -> {
                return executeTry(attempt);
            }
        }
        return Completion.NORMAL;
    }

    private Completion executeTry(TryStatement statement) {
        Completion completion;
        try {
            completion = executeWithHandlers(statement);
        } catch (FormulaException unhandled) {
            executeBlock(statement.finallyBody());
            throw unhandled;
        }
        Object pendingValue = returnValue;
        Completion override = executeBlock(statement.finallyBody());
        returnValue = override == Completion.NORMAL ? pendingValue : returnValue;
        return override == Completion.NORMAL ? completion : override;
    }

    private Completion executeWithHandlers(TryStatement statement) {
        LocalScope scope = locals;
        int depth = loopDepth;
        Completion completion;
        try {
            completion = executeBlock(statement.body());
        } catch (FormulaException failure) {
            locals = scope;
            loopDepth = depth;
            ExceptClause handler = statement.handlers().stream()
                    .filter(clause -> clause.exceptionTypes().stream().anyMatch(failure::isHandledBy))
                    .findFirst()
                    .orElseThrow(() -> failure);
            if (handler.target() instanceof Name target) {
                assign(target, failure.getDetail().replaceFirst("^(in \\w+: )+", ""));
            }
            return executeBlock(handler.body());
        }
        return completion == Completion.NORMAL ? executeBlock(statement.elseBody()) : completion;
    }

    /** Assigns the next of {@code items} to {@code target}; returns false if there is none. */
    boolean assignNext(FormulaExpression target, Iterator<?> items) {
        checkInterrupt();
        boolean hasNext = items.hasNext();
        if (hasNext) {
            assign(target, items.next());
        }
        return hasNext;
    }

    private Completion executeFor(ForStatement loop) {
        Iterable<?> iterable = expressions.evaluateIterable(loop.iterable());
        Iterator<?> items = iterable.iterator();
        for (long index = 0; items.hasNext(); index++) {
            Object item = items.next();
            assign(loop.target(), item);
            Completion completion = executeIteration(loop.body());
            if (completion != Completion.NORMAL) {
                return completion;
            }
            if (iterable instanceof Range range
                    && items.hasNext()
                    && loop.profile().recordIteration(loop, this, index == 0) instanceof NumberLoop compiled) {
                long next = (Long) items.next();
                return compiled.run(this, next, next - (Long) item, range.size() - index - 1)
                        ? Completion.BREAK
                        : Completion.NORMAL;
            }
        }
        return Completion.NORMAL;
    }

    private Completion executeWhile(WhileStatement loop) {
        for (boolean isFirst = true; expressions.test(loop.condition()); isFirst = false) {
            Completion completion = executeIteration(loop.body());
            if (completion != Completion.NORMAL) {
                return completion;
            }
            if (loop.profile().recordIteration(loop, this, isFirst) instanceof NumberLoop compiled) {
                return compiled.run(this, 0, 0, 0) ? Completion.BREAK : Completion.NORMAL;
            }
        }
        return Completion.NORMAL;
    }

    /** Returns {@code NORMAL} if the loop continues. */
    private Completion executeIteration(List<FormulaStatement> body) {
        checkInterrupt();
        loopDepth++;
        Completion completion = executeBlock(body);
        loopDepth--;
        return completion == Completion.CONTINUE ? Completion.NORMAL : completion;
    }

    private Completion finishLoop(Completion completion, List<FormulaStatement> elseBody) {
        return switch (completion) {
            case BREAK -> Completion.NORMAL;
            case RETURN -> completion;
            case NORMAL, CONTINUE -> executeBlock(elseBody);
        };
    }

    /** Compiled loops call this too. */
    static void checkInterrupt() {
        if (Thread.currentThread().isInterrupted()) {
            throw new QuadrilleException(ErrorCode.INTERRUPTED, "calc", "interrupted");
        }
    }

    void assign(FormulaExpression target, Object value) {
        if (target instanceof Name name) {
            assignName(locals, name, value);
        } else if (target instanceof Tuple tuple) {
            unpack(tuple.items(), FormulaValues.toList(value));
        } else if (((Chain) target).getLastStep() instanceof MemberStep member) {
            assignAttribute(evaluateContainer((Chain) target), member.name(), value);
        } else {
            var chain = (Chain) target;
            SubscriptEvaluator.assign(evaluateContainer(chain), evaluateSelectors(chain), value, isNumPyMode);
        }
    }

    private void assignName(@Nullable LocalScope scope, Name name, Object value) {
        if (scope == null || !scope.tryAssign(name.name(), value)) {
            globals.assign(name.name(), value);
        }
    }

    void assignOutsideComprehension(Name name, Object value) {
        assignName(locals == null ? null : locals.skipScopes(ScopeKind.COMPREHENSION), name, value);
    }

    private static void assignAttribute(Object receiver, String name, Object value) {
        switch (receiver) {
            case PythonObject instance -> instance.setField(name, value);
            case PythonClass type -> type.setAttribute(name, value);
            default ->
                throw new FormulaException("cannot assign to the attribute " + name + " of "
                        + FormulaValues.describeValue(receiver)
                        + "; for an array write x = x.reshape(shape), x = real + 1j * imag or x[...] = values");
        }
    }

    /** A starred target receives a list of the parts that the other targets leave. */
    private void unpack(List<FormulaExpression> targets, List<Object> parts) {
        for (int i = 0; i < targets.size() && parts.size() >= targets.size() - 1; i++) {
            if (targets.get(i) instanceof Starred) {
                List<Object> remaining = parts.subList(i, parts.size() - (targets.size() - 1 - i));
                List<Object> collected = new ArrayList<>(remaining);
                remaining.clear();
                parts.add(i, collected);
            }
        }
        if (parts.size() != targets.size()) {
            throw new FormulaException("there are " + targets.size() + " names to assign to, but the value has "
                    + parts.size() + (parts.size() == 1 ? " part" : " parts"));
        }
        for (int i = 0; i < parts.size(); i++) {
            assign(targets.get(i) instanceof Starred starred ? starred.value() : targets.get(i), parts.get(i));
        }
    }

    private Object evaluateContainer(Chain target) {
        return expressions.evaluateChain(target, target.stepArray().length - 1);
    }

    private List<Object> evaluateSelectors(Chain target) {
        return expressions.evaluateSelectors((SubscriptStep) target.getLastStep());
    }

    private void executeUpdate(AugmentedAssignment update) {
        if (update.target() instanceof Chain chain && chain.getLastStep() instanceof MemberStep member) {
            Object receiver = evaluateContainer(chain);
            assignAttribute(
                    receiver, member.name(), updateValue(update, dispatcher.callMember(receiver, member.name(), null)));
        } else if (update.target() instanceof Chain chain) {
            Object container = evaluateContainer(chain);
            List<Object> selectors = evaluateSelectors(chain);
            Object result;
            if (container instanceof FormulaArray array) {
                Object operand = expressions.evaluate(update.value());
                if (tryUpdateMasked(array, selectors, update.operator(), operand)) {
                    return;
                }
                result = operators.apply(
                        update.operator(), SubscriptEvaluator.select(array, selectors, isNumPyMode), operand);
            } else {
                result = updateValue(update, SubscriptEvaluator.select(container, selectors, isNumPyMode));
            }
            SubscriptEvaluator.assign(container, selectors, result, isNumPyMode);
        } else {
            assign(update.target(), updateValue(update, expressions.evaluate(update.target())));
        }
    }

    /** Fuses {@code x[mask] += number} into one kernel, whose plan does not depend on the number of selected elements. */
    private boolean tryUpdateMasked(
            FormulaArray array, List<Object> selectors, BinaryOperatorKind operator, Object operand) {
        if (!(operand instanceof Number
                && selectors.size() == 1
                && selectors.getFirst() instanceof FormulaArray mask
                && mask.getType() == DType.BOOL
                && Arrays.equals(mask.getShape(), array.getShape())
                && operators.apply(operator, array, operand) instanceof FormulaArray updated
                && updated.getType() == array.getType())) {
            return false;
        }
        array.write(matrix -> matrix.setWhere(mask.getMatrix().reshape(matrix.shape()), updated.getMatrix()));
        return true;
    }

    /**
     * As in NumPy, an array is updated in place, which its other names see. The exception is the top level of a formula
     * that is not in NumPy mode, where {@code w -= g} means {@code w = w - g}.
     */
    private Object updateValue(AugmentedAssignment update, Object current) {
        Object operand = expressions.evaluate(update.value());
        if (current instanceof ArrayList<?> && update.operator() == BinaryOperatorKind.ADD) {
            dispatcher.callMember(current, "extend", CallArguments.of(operand));
            return current;
        }
        Object value = operators.apply(update.operator(), current, operand);
        if (!(current instanceof FormulaArray array && value instanceof FormulaArray result)
                || array.getRank() == 0
                || !(isNumPyMode || loopDepth + callDepth > 0)) {
            return value;
        }
        DType type = array.getType();
        if (array.canStore(result.getType()) && result.getSize() == array.getSize()) {
            array.takeElements(
                    type == result.getType()
                            ? result
                            : FormulaArray.of(result.getMatrix().to(type)));
            return array;
        }
        if (isNumPyMode) {
            throw new FormulaException("cannot store " + FormulaValues.describeValue(result) + " in "
                    + FormulaValues.describeValue(array) + "; write x = x + y instead of x += y");
        }
        return value;
    }

    Object resolveName(String name) {
        Object value = locals == null ? null : locals.findValue(name);
        return value != null ? value : globals.resolveName(name);
    }

    /** As {@link #resolveName}, but returns null instead of reporting an error. */
    @Nullable
    Object findValue(String name) {
        try {
            return resolveName(name);
        } catch (FormulaException unresolved) {
            return null;
        }
    }

    boolean isVariable(String name) {
        return (locals != null && locals.findValue(name) != null) || globals.isVariable(name);
    }

    /** Returns the function in the variable {@code name}, or null. */
    @Nullable
    Object findFunction(String name) {
        Object value = locals == null ? null : locals.findValue(name);
        return value != null && FormulaValues.isFunction(value) ? value : globals.findFunction(name);
    }

    FormulaFunction createFunction(FunctionLiteral definition, Map<String, Object> defaults) {
        LocalScope closure = locals == null ? null : locals.skipScopes(ScopeKind.CLASS);
        return new FormulaFunction(definition, defaults, closure, formula, isNumPyMode);
    }

    /** {@code base} is {@code None} for a class without one. */
    PythonClass createClass(ClassLiteral definition, Object base) {
        if (!(base instanceof PythonClass) && base != PythonConstant.NONE) {
            throw new FormulaException("a base class must be one that a formula has defined, not " + base);
        }
        PythonClass baseClass = base instanceof PythonClass type ? type : new PythonClass("object", null, List.of());
        var created = new PythonClass(definition.name(), baseClass, definition.fields());
        LocalScope enclosing = locals;
        var methodClosure = new LocalScope(ScopeKind.FUNCTION, enclosing);
        methodClosure.assign(PythonClass.BASE_VARIABLE, baseClass);
        var body = new LocalScope(ScopeKind.CLASS, methodClosure);
        locals = body;
        executeBlock(definition.body());
        locals = enclosing;
        body.forEachVariable(created::setAttribute);
        return created;
    }

    /** Runs {@code comprehension} in a scope of its own. */
    void runInNestedScope(Runnable comprehension) {
        LocalScope enclosing = locals;
        locals = new LocalScope(ScopeKind.COMPREHENSION, enclosing);
        comprehension.run();
        locals = enclosing;
    }

    Object callFunction(FormulaFunction function, CallArguments arguments) {
        checkInterrupt();
        if (callDepth == MAX_CALL_DEPTH) {
            throw new FormulaException("function calls are nested more than " + MAX_CALL_DEPTH + " deep");
        }
        LocalScope callerLocals = locals;
        ParsedFormula callerFormula = formula;
        locals = function.bindArguments(arguments);
        formula = function.formula;
        callDepth++;
        try {
            return executeBlock(function.definition.body()) == Completion.RETURN ? returnValue : PythonConstant.NONE;
        } catch (FormulaException failure) {
            throw function.formula == callerFormula
                    ? failure
                    : failure.moveToCaller(function.definition.parameters().getFunctionName());
        } finally {
            returnValue = PythonConstant.NONE;
            callDepth--;
            locals = callerLocals;
            formula = callerFormula;
        }
    }
}
