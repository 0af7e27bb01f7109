package dev.quadrille.formula;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The syntax tree of statements. */
sealed interface FormulaStatement {
    /** The index of the character at which an error is reported. */
    int offset();

    record ExpressionStatement(FormulaExpression value, int offset) implements FormulaStatement {}

    /** {@code a = b = value}; also a {@code def}, and each name of an {@code import}. */
    record Assignment(List<FormulaExpression> targets, FormulaExpression value, int offset)
            implements FormulaStatement {}

    /** {@code target += value}. */
    record AugmentedAssignment(
            FormulaExpression target, BinaryOperatorKind operator, FormulaExpression value, int offset)
            implements FormulaStatement {}

    record IfStatement(
            FormulaExpression condition, List<FormulaStatement> whenTrue, List<FormulaStatement> whenFalse, int offset)
            implements FormulaStatement {}

    /** {@code elseBody} runs unless the loop ends with {@code break}. */
    record ForStatement(
            FormulaExpression target,
            FormulaExpression iterable,
            List<FormulaStatement> body,
            List<FormulaStatement> elseBody,
            LoopProfile profile,
            int offset)
            implements FormulaStatement {}

    record WhileStatement(
            FormulaExpression condition,
            List<FormulaStatement> body,
            List<FormulaStatement> elseBody,
            LoopProfile profile,
            int offset)
            implements FormulaStatement {}

    record ReturnStatement(FormulaExpression value, int offset) implements FormulaStatement {}

    /** {@code break}, or {@code continue}. */
    record JumpStatement(boolean isBreak, int offset) implements FormulaStatement {}

    /** {@code assert condition, message}; a {@code raise} is an assertion of {@code False}. */
    record AssertStatement(FormulaExpression condition, String exceptionType, FormulaExpression message, int offset)
            implements FormulaStatement {}

    /** {@code global names}, or {@code nonlocal names}. */
    record ScopeDeclaration(List<String> names, boolean isGlobal, int offset) implements FormulaStatement {}

    /** {@code del container[index]}. */
    record DeleteStatement(FormulaExpression.Chain target, int offset) implements FormulaStatement {}

    /** {@code with np.errstate(...)} or {@code with np.printoptions(...)}. The print options are restored after it. */
    record WithStatement(FormulaExpression context, List<FormulaStatement> body, int offset)
            implements FormulaStatement {}

    record TryStatement(
            List<FormulaStatement> body,
            List<ExceptClause> handlers,
            List<FormulaStatement> elseBody,
            List<FormulaStatement> finallyBody,
            int offset)
            implements FormulaStatement {}

    /** {@code target} receives the error's message. */
    record ExceptClause(
            List<String> exceptionTypes, FormulaExpression.@Nullable Name target, List<FormulaStatement> body) {}
}
