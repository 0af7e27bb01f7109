package dev.quadrille.formula;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The syntax tree of expressions. Each offset is the index of the character at which an error is reported. */
sealed interface FormulaExpression {
    /** A number, a string, a slice with constant bounds, {@code None} or {@code ...}. */
    record Literal(Object value) implements FormulaExpression {}

    /** The name is interned, since scopes compare names by identity. */
    record Name(String name, int offset) implements FormulaExpression {
        public Name {
            name = name.intern();
        }
    }

    /** {@code -x}, {@code ~x} or {@code not x}. */
    record UnaryOperation(FormulaToken operator, FormulaExpression operand) implements FormulaExpression {}

    record Call(
            Name function, Arguments arguments, @Nullable DirectCall directCall) implements FormulaExpression {
        Call(Name function, Arguments arguments) {
            this(function, arguments, DirectCall.bindBareFunction(function.name(), arguments));
        }
    }

    /** {@code target := value}. */
    record NamedExpression(Name target, FormulaExpression value) implements FormulaExpression {}

    /** The value of a {@code class} statement. {@code fields} are the annotated names. */
    record ClassLiteral(String name, FormulaExpression base, List<String> fields, List<FormulaStatement> body)
            implements FormulaExpression {}

    /** {@code [a, b]}. */
    record ListLiteral(List<FormulaExpression> items, int offset) implements FormulaExpression {}

    /** {@code (a, b)}. */
    record Tuple(List<FormulaExpression> items, int offset) implements FormulaExpression {}

    /** {@code {"a": 1}}, whose {@code items} are tuples of a key and a value, or the set {@code {a, b}}. */
    record BraceLiteral(List<FormulaExpression> items, boolean isDict) implements FormulaExpression {}

    /** {@code *items}, in a call or a literal. */
    record Starred(FormulaExpression value, int offset) implements FormulaExpression {}

    /** {@code start:stop:step}, with {@code None} for an omitted bound. */
    record SliceLiteral(List<FormulaExpression> bounds) implements FormulaExpression {}

    /** {@code a < b <= c}. */
    record Comparison(FormulaExpression first, List<BinaryStep> steps) implements FormulaExpression {}

    /** {@code left is right} or {@code left in right}, which {@code not} may negate. */
    record KeywordComparison(FormulaExpression left, FormulaToken operator, boolean isNegated, FormulaExpression right)
            implements FormulaExpression {}

    /** Operands joined by {@code and}, or by {@code or}. */
    record LogicalOperation(FormulaToken operator, List<FormulaExpression> operands) implements FormulaExpression {}

    /** {@code whenTrue if condition else whenFalse}. */
    record Conditional(FormulaExpression condition, FormulaExpression whenTrue, FormulaExpression whenFalse, int offset)
            implements FormulaExpression {}

    /** A {@code lambda}, or the function of a {@code def}. {@code defaults} has a value for each optional parameter. */
    record FunctionLiteral(
            ParameterList parameters, Map<String, FormulaExpression> defaults, List<FormulaStatement> body)
            implements FormulaExpression {}

    /** {@code [item for target in iterable if condition]}. */
    record Comprehension(FormulaExpression item, List<ForClause> clauses) implements FormulaExpression {}

    record ForClause(
            FormulaExpression target, FormulaExpression iterable, List<FormulaExpression> conditions, int offset) {}

    /** An f-string, which is the concatenation of its parts. */
    record FormatString(List<FormatField> fields) implements FormulaExpression {}

    record FormatField(FormulaExpression value, FormulaExpression specification, int offset) {}

    /**
     * Steps applied from left to right. A list keeps the depth of a long sum or call chain constant.
     *
     * @param stepArray the steps, which the interpreter reads faster from an array
     * @param qualifiedName the text of a start such as {@code DType.F32}, which may be a constant
     */
    @SuppressWarnings("ArrayRecordComponent") // It is neither compared nor modified.
    record Chain(
            FormulaExpression first,
            ChainStep[] stepArray,
            @Nullable String qualifiedName) implements FormulaExpression {
        Chain(FormulaExpression first, List<? extends ChainStep> steps) {
            this(
                    first,
                    steps.toArray(ChainStep[]::new),
                    first instanceof Name type
                                    && Character.isUpperCase(type.name().charAt(0))
                                    && type.name().length() > 1
                                    && steps.getFirst() instanceof MemberStep member
                                    && member.arguments() == null
                            ? type.name() + "." + member.name()
                            : null);
        }

        List<ChainStep> steps() {
            return List.of(stepArray);
        }

        ChainStep getLastStep() {
            return stepArray[stepArray.length - 1];
        }
    }

    /** An operation on the result of the preceding steps. */
    sealed interface ChainStep {
        int offset();
    }

    record BinaryStep(BinaryOperatorKind operator, FormulaExpression right, int offset) implements ChainStep {}

    /**
     * {@code .name(arguments)}, or {@code .name} if {@code arguments} is null.
     *
     * @param directMethod applies if the receiver is an array
     * @param directFunction applies if the receiver is its module
     */
    record MemberStep(
            String name,
            @Nullable Arguments arguments,
            @Nullable DirectCall directMethod,
            @Nullable DirectCall directFunction,
            int offset)
            implements ChainStep {
        MemberStep(String name, @Nullable Arguments arguments, int offset) {
            this(
                    name,
                    arguments,
                    arguments == null ? null : DirectCall.bindMethod(name, arguments),
                    arguments == null ? null : DirectCall.bindFunction(name, arguments),
                    offset);
        }
    }

    /** {@code [selectors]}. {@code constants} are the values of the selectors if all are literals, and otherwise null. */
    record SubscriptStep(
            List<FormulaExpression> selectors, @Nullable List<Object> constants, int offset) implements ChainStep {
        static SubscriptStep of(List<FormulaExpression> selectors, int offset) {
            List<Object> constants = new ArrayList<>();
            for (FormulaExpression selector : selectors) {
                if (selector instanceof Literal(Object value)) {
                    constants.add(value);
                }
            }
            return new SubscriptStep(
                    List.copyOf(selectors),
                    constants.size() == selectors.size() ? List.copyOf(constants) : null,
                    offset);
        }
    }

    /** {@code (arguments)} after an expression other than a name. */
    record CallStep(Arguments arguments, int offset) implements ChainStep {}

    /** {@code keywords} are the names of the trailing {@code values}; that of {@code **dict} is {@code "**"}. */
    record Arguments(List<FormulaExpression> values, List<String> keywords) {
        public Arguments {
            values = List.copyOf(values);
        }
    }
}
