package dev.quadrille.formula;

import dev.quadrille.formula.FormulaExpression.Arguments;
import dev.quadrille.formula.FormulaExpression.BinaryStep;
import dev.quadrille.formula.FormulaExpression.BraceLiteral;
import dev.quadrille.formula.FormulaExpression.Call;
import dev.quadrille.formula.FormulaExpression.CallStep;
import dev.quadrille.formula.FormulaExpression.Chain;
import dev.quadrille.formula.FormulaExpression.ChainStep;
import dev.quadrille.formula.FormulaExpression.Comparison;
import dev.quadrille.formula.FormulaExpression.Comprehension;
import dev.quadrille.formula.FormulaExpression.Conditional;
import dev.quadrille.formula.FormulaExpression.ForClause;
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
import dev.quadrille.formula.FormulaStatement.ReturnStatement;
import dev.quadrille.formula.FormulaToken.TokenKind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A recursive-descent parser of Python's expressions.
 *
 * <p>A keyword is recognized only where a name could not stand, so a variable may be called {@code lambda} or {@code in}.
 */
final class ExpressionParser {
    static final Literal NONE = new Literal(PythonConstant.NONE);

    private static final int MAX_SLICE_BOUNDS = 3;

    private final TokenStream tokens;

    ExpressionParser(TokenStream tokens) {
        this.tokens = tokens;
    }

    /** Parses one expression, or a tuple of several. */
    FormulaExpression parseExpressionList() {
        return parseTuple(parseItem(), this::parseItem);
    }

    /** Parses the variables of a {@code for}, and the {@code in} after them. */
    FormulaExpression parseLoopTarget() {
        FormulaExpression target = parseTuple(
                parsePostfix(),
                () -> tokens.peek().isSymbol("*")
                        ? new Starred(parseStarredTarget(), tokens.peek().offset())
                        : parsePostfix());
        tokens.expect("in");
        return target;
    }

    private FormulaExpression parseStarredTarget() {
        tokens.expect("*");
        return tokens.expectName();
    }

    private FormulaExpression parseTuple(FormulaExpression first, Supplier<FormulaExpression> itemParser) {
        if (!tokens.peek().isSymbol(",")) {
            return first;
        }
        int offset = tokens.peek().offset();
        List<FormulaExpression> items = new ArrayList<>(List.of(first));
        while (tokens.accept(",")
                && !tokens.peek().isSymbol(")")
                && !tokens.peek().isSymbol("=")
                && tokens.peek().kind() != TokenKind.END) {
            items.add(itemParser.get());
        }
        return new Tuple(items, offset);
    }

    private FormulaExpression parseItem() {
        int offset = tokens.peek().offset();
        return tokens.accept("*") ? new Starred(parseExpression(), offset) : parseExpression();
    }

    FormulaExpression parseExpression() {
        if (tokens.peek().isSymbol("lambda")
                && (tokens.peek(1).kind() == TokenKind.NAME
                        || tokens.peek(1).isSymbol(":")
                        || isVarargsAfterLambda())) {
            int offset = tokens.next().offset();
            return parseFunction(
                    "lambda",
                    ":",
                    () -> List.of(new ReturnStatement(tokens.parseNested(this::parseExpression), offset)));
        }
        if (tokens.peek(1).isSymbol(":=")) {
            Name target = tokens.expectName();
            tokens.next();
            return new NamedExpression(target, tokens.parseNested(this::parseExpression));
        }
        FormulaExpression value = parseDisjunction();
        int offset = tokens.peek().offset();
        if (!tokens.accept("if")) {
            return value;
        }
        FormulaExpression condition = parseDisjunction();
        tokens.expect("else");
        return new Conditional(condition, value, tokens.parseNested(this::parseExpression), offset);
    }

    /** Distinguishes {@code lambda *args: ...} from a product with the variable {@code lambda}. */
    private boolean isVarargsAfterLambda() {
        return tokens.peek(1).text().startsWith("*")
                && (tokens.peek(3).isSymbol(":")
                        || (tokens.peek(3).isSymbol(",") && tokens.peek(4).isSymbol("**")));
    }

    /** Parses parameters up to the symbol {@code closing}, and then the body. Type annotations are ignored. */
    FunctionLiteral parseFunction(String name, String closing, Supplier<List<FormulaStatement>> bodyParser) {
        List<String> parameters = new ArrayList<>();
        Map<String, FormulaExpression> defaults = new LinkedHashMap<>();
        boolean isKeywordOnly = false;
        while (!tokens.accept(closing)) {
            if (tokens.accept("/") || tokens.accept("**")) {
                // Parameters that are only positional are not distinguished.
                if (tokens.peek().kind() == TokenKind.NAME) {
                    parameters.add("**" + tokens.expectName().name());
                }
                tokens.accept(",");
                continue;
            }
            boolean isStarred = !isKeywordOnly && tokens.accept("*");
            isKeywordOnly |= isStarred;
            String parameter = isStarred && tokens.peek().isSymbol(",")
                    ? ""
                    : tokens.expectName().name();
            parameters.add(isStarred ? "*" + parameter : parameter);
            if (closing.equals(")") && tokens.accept(":")) {
                parseExpression();
            }
            if (tokens.accept("=")) {
                defaults.put(parameter, tokens.parseNested(this::parseExpression));
            } else if (!defaults.isEmpty() && !isKeywordOnly) {
                throw tokens.createSyntaxError("a default value, as for the parameter before");
            }
            if (!tokens.peek().isSymbol(closing)) {
                tokens.expect(",");
            }
        }
        return new FunctionLiteral(new ParameterList(name, parameters), defaults, bodyParser.get());
    }

    private FormulaExpression parseDisjunction() {
        return parseLogical("or", () -> parseLogical("and", this::parseNegation));
    }

    private FormulaExpression parseLogical(String keyword, Supplier<FormulaExpression> operandParser) {
        FormulaExpression first = operandParser.get();
        FormulaToken operator = tokens.peek();
        if (!operator.isSymbol(keyword)) {
            return first;
        }
        List<FormulaExpression> operands = new ArrayList<>(List.of(first));
        while (tokens.accept(keyword)) {
            operands.add(operandParser.get());
        }
        return new LogicalOperation(operator, operands);
    }

    /** {@code not(x)} without a space is a call of the element-wise function. */
    private FormulaExpression parseNegation() {
        FormulaToken token = tokens.peek();
        boolean isCall = tokens.peek(1).isSymbol("(")
                && tokens.peek(1).offset() == token.offset() + token.text().length();
        return token.isSymbol("not") && !isCall
                ? new UnaryOperation(tokens.next(), tokens.parseNested(this::parseNegation))
                : parseComparison();
    }

    private FormulaExpression parseComparison() {
        int precedence = BinaryOperatorKind.EQUAL.getPrecedence();
        FormulaExpression first = parseBinary(precedence);
        boolean isNotIn = tokens.peek(1).isSymbol("in") && tokens.accept("not");
        if (tokens.peek().isSymbol("in") || tokens.peek().isSymbol("is")) {
            FormulaToken operator = tokens.next();
            return new KeywordComparison(first, operator, isNotIn || tokens.accept("not"), parseBinary(precedence));
        }
        List<BinaryStep> steps = parseBinarySteps(precedence - 1);
        for (int i = 1; i < steps.size(); i++) {
            if (steps.get(i - 1).right() instanceof Chain middle
                    && middle.steps().getLast() instanceof BinaryStep step
                    && (step.operator() == BinaryOperatorKind.AND || step.operator() == BinaryOperatorKind.OR)) {
                throw new FormulaException(
                        steps.get(i).offset(), "& and | bind more tightly than comparisons; write (a < x) & (x < b)");
            }
        }
        return steps.isEmpty() ? first : new Comparison(first, steps);
    }

    /** Parses operands joined by operators that bind more tightly than {@code precedence}. */
    private FormulaExpression parseBinary(int precedence) {
        FormulaExpression first = parseUnary();
        List<BinaryStep> steps = parseBinarySteps(precedence);
        return steps.isEmpty() ? first : new Chain(first, steps);
    }

    private List<BinaryStep> parseBinarySteps(int precedence) {
        List<BinaryStep> steps = new ArrayList<>();
        for (BinaryOperatorKind operator = peekOperator();
                operator != null && operator.getPrecedence() > precedence;
                operator = peekOperator()) {
            int offset = tokens.next().offset();
            steps.add(new BinaryStep(operator, parseBinary(operator.getPrecedence()), offset));
        }
        return steps;
    }

    /** Returns null at the operator of an augmented assignment too. */
    private @Nullable BinaryOperatorKind peekOperator() {
        return tokens.peek(1).isSymbol("=") ? null : BinaryOperatorKind.findByToken(tokens.peek());
    }

    /** A line that ends in an operator continues on the next. */
    private FormulaExpression parseUnary() {
        tokens.skipLineEnds();
        return tokens.parseNested(() -> {
            if (tokens.peek().isSymbol("-") || tokens.peek().isSymbol("~")) {
                return foldNegation(new UnaryOperation(tokens.next(), parseUnary()));
            }
            return tokens.accept("+") ? parseUnary() : parsePostfix();
        });
    }

    private static FormulaExpression foldNegation(UnaryOperation operation) {
        if (operation.operator().isSymbol("-") && operation.operand() instanceof Literal(Number number)) {
            return new Literal(number instanceof Long integer ? (Object) (-integer) : (Object) (-number.doubleValue()));
        }
        return operation;
    }

    /** A power's exponent is parsed recursively, so the operator is right-associative and the exponent may be negated. */
    private FormulaExpression parsePostfix() {
        FormulaExpression first = parseAtom();
        List<ChainStep> steps = new ArrayList<>();
        while (true) {
            FormulaToken token = tokens.peek();
            if (tokens.accept(".")) {
                Name name = tokens.expectName();
                steps.add(new MemberStep(
                        name.name(), tokens.peek().isSymbol("(") ? parseArguments() : null, name.offset()));
            } else if (token.isSymbol("[")) {
                steps.add(SubscriptStep.of(parseDelimitedList("]", this::parseSelector), token.offset()));
            } else if (token.isSymbol("(")) {
                steps.add(new CallStep(parseArguments(), token.offset()));
            } else {
                break;
            }
        }
        if (peekOperator() == BinaryOperatorKind.POWER) {
            int offset = tokens.next().offset();
            steps.add(new BinaryStep(BinaryOperatorKind.POWER, parseUnary(), offset));
        }
        return steps.isEmpty() ? first : new Chain(first, steps);
    }

    private FormulaExpression parseAtom() {
        FormulaToken token = tokens.peek();
        if (token.kind() == TokenKind.NUMBER) {
            return parseNumber(tokens.next());
        }
        if (token.kind() == TokenKind.STRING) {
            return StringLiteralParser.parseAdjacent(tokens);
        }
        if (tokens.accept("None") || tokens.accept("...")) {
            return token.isSymbol("None") ? NONE : new Literal(PythonConstant.ELLIPSIS);
        }
        if (token.kind() == TokenKind.NAME) {
            Name name = tokens.expectName();
            return tokens.peek().isSymbol("(") ? new Call(name, parseArguments()) : name;
        }
        if (token.isSymbol("[")) {
            List<FormulaExpression> items = parseDelimitedList("]", () -> parseOptionalClauses(parseItem()));
            return items.size() == 1 && items.getFirst() instanceof Starred(Comprehension comprehension, int _)
                    ? comprehension
                    : new ListLiteral(items, token.offset());
        }
        if (token.isSymbol("{")) {
            return parseBraces();
        }
        if (!tokens.accept("(")) {
            throw tokens.createSyntaxError("a value");
        }
        FormulaExpression inside = tokens.peek().isSymbol(")")
                ? new Tuple(List.of(), token.offset())
                : parseTuple(parseComprehension(parseItem()), this::parseItem);
        tokens.expectClosing(token, ")");
        return inside;
    }

    private static FormulaExpression parseNumber(FormulaToken token) {
        String digits = token.text().replace("_", "");
        if (digits.endsWith("j")) {
            var imaginary = new Literal(Double.parseDouble(digits.replace("j", "")));
            return new Call(
                    new Name("complex", token.offset()),
                    new Arguments(List.of(new Literal(0.0), imaginary), List.of()));
        }
        return new Literal(FormulaException.runAtOffset(token.offset(), () -> ScalarArithmetic.parseNumber(digits)));
    }

    private BraceLiteral parseBraces() {
        List<Boolean> hasValues = new ArrayList<>();
        List<FormulaExpression> items = parseDelimitedList("}", () -> {
            int offset = tokens.peek().offset();
            if (tokens.accept("**")) {
                hasValues.add(true);
                return new Starred(
                        new Chain(parseExpression(), List.of(new MemberStep("items", null, offset))), offset);
            }
            FormulaExpression item = parseExpression();
            hasValues.add(tokens.peek().isSymbol(":"));
            if (!hasValues.getLast().equals(hasValues.getFirst())) {
                throw tokens.createSyntaxError(hasValues.getFirst() ? "\":\"" : "a comma");
            }
            return parseOptionalClauses(
                    tokens.accept(":") ? new Tuple(List.of(item, parseExpression()), offset) : item);
        });
        return new BraceLiteral(items, !hasValues.contains(false));
    }

    /** {@code [x for ...]} is parsed as {@code [*(x for ...)]}, to distinguish it from {@code [[x for ...]]}. */
    private FormulaExpression parseOptionalClauses(FormulaExpression item) {
        int offset = tokens.peek().offset();
        return tokens.peek().isSymbol("for") ? new Starred(parseComprehension(item), offset) : item;
    }

    /** Returns {@code item} unless a {@code for} follows it. */
    private FormulaExpression parseComprehension(FormulaExpression item) {
        List<ForClause> clauses = new ArrayList<>();
        while (tokens.peek().isSymbol("for")) {
            int offset = tokens.next().offset();
            FormulaExpression target = parseLoopTarget();
            FormulaExpression iterable = parseDisjunction();
            List<FormulaExpression> conditions = new ArrayList<>();
            while (tokens.accept("if")) {
                conditions.add(parseDisjunction());
            }
            clauses.add(new ForClause(target, iterable, conditions, offset));
        }
        return clauses.isEmpty() ? item : new Comprehension(item, clauses);
    }

    Arguments parseArguments() {
        List<String> keywords = new ArrayList<>();
        List<FormulaExpression> values = parseDelimitedList(")", () -> {
            if (tokens.peek(1).isSymbol("=")) {
                keywords.add(tokens.expectName().name());
                tokens.next();
                return parseExpression();
            }
            if (tokens.accept("**")) {
                keywords.add("**");
                return parseExpression();
            }
            if (!keywords.isEmpty()) {
                throw tokens.createSyntaxError("name=value, as in the argument before");
            }
            return parseComprehension(parseItem());
        });
        return new Arguments(values, List.copyOf(keywords));
    }

    private FormulaExpression parseSelector() {
        FormulaExpression start = tokens.peek().isSymbol(":") ? NONE : parseExpression();
        List<FormulaExpression> bounds = new ArrayList<>(List.of(start));
        while (bounds.size() < MAX_SLICE_BOUNDS && tokens.accept(":")) {
            FormulaToken next = tokens.peek();
            bounds.add(next.isSymbol(":") || next.isSymbol(",") || next.isSymbol("]") ? NONE : parseExpression());
        }
        if (bounds.size() == 1) {
            return start;
        }
        List<Object> constants = new ArrayList<>();
        for (FormulaExpression bound : bounds) {
            if (!(bound instanceof Literal(Object value)) || !(value instanceof Long || value == PythonConstant.NONE)) {
                return new SliceLiteral(bounds);
            }
            constants.add(value);
        }
        // A step of 0 is reported when the subscript is evaluated.
        return constants.size() == MAX_SLICE_BOUNDS && constants.getLast().equals(0L)
                ? new SliceLiteral(bounds)
                : new Literal(SliceValue.of(constants));
    }

    /** Parses an opening bracket, comma-separated items, and the {@code closing} bracket. */
    private <T> List<T> parseDelimitedList(String closing, Supplier<T> itemParser) {
        FormulaToken opening = tokens.next();
        List<T> items = new ArrayList<>();
        while (!tokens.peek().isSymbol(closing) && tokens.peek().kind() != TokenKind.END) {
            items.add(itemParser.get());
            if (!tokens.accept(",")) {
                break;
            }
        }
        tokens.expectClosing(opening, closing);
        return items;
    }
}
