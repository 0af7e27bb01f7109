package dev.quadrille.formula;

import dev.quadrille.formula.FormulaExpression.Arguments;
import dev.quadrille.formula.FormulaExpression.CallStep;
import dev.quadrille.formula.FormulaExpression.Chain;
import dev.quadrille.formula.FormulaExpression.ClassLiteral;
import dev.quadrille.formula.FormulaExpression.ListLiteral;
import dev.quadrille.formula.FormulaExpression.Literal;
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
import dev.quadrille.formula.FormulaToken.TokenKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Parses Python's statements. Indentation matters only inside a block. */
final class StatementParser {
    static final int MAX_LENGTH = 1_000_000;

    private static final Map<String, String> ADVICE_BY_UNSUPPORTED_KEYWORD = Map.of(
            "with", "only np.errstate and np.printoptions are supported; read and write files in Java",
            "yield", "append the items to a list, and return it",
            "match", "write if and elif");

    /** Annotations are not evaluated, so the names of these modules need no values. */
    private static final Pattern ANNOTATION_MODULE = Pattern.compile("(?:typing|numpy\\.typing|__future__)\\b.*");

    private final TokenStream tokens;
    private final ExpressionParser expressions;

    /** The annotated names of the innermost class or function. */
    private List<String> annotatedNames = new ArrayList<>();

    private boolean isInLoop;
    private boolean isInFunction;

    private StatementParser(String text) {
        tokens = new TokenStream(text);
        expressions = new ExpressionParser(tokens);
    }

    static ParsedFormula parse(String text) {
        if (text.length() > MAX_LENGTH) {
            throw new FormulaException(
                    MAX_LENGTH, "the formula is longer than " + MAX_LENGTH + " characters; split it");
        }
        var parser = new StatementParser(text);
        List<FormulaStatement> statements = new ArrayList<>();
        parser.tokens.skipLineEnds();
        while (parser.tokens.peek().kind() != TokenKind.END) {
            parser.parseLine(statements);
        }
        return new ParsedFormula(List.copyOf(statements), parser.tokens.getNames());
    }

    /** Parses a compound statement or a line of simple ones, and the line ends after it. */
    private void parseLine(List<FormulaStatement> statements) {
        int indentation = tokens.getIndentation();
        int offset = tokens.peek().offset();
        if (tokens.accept("if")) {
            statements.add(parseIf(indentation, offset));
        } else if (tokens.accept("for")) {
            FormulaExpression target = requireTarget(expressions.parseLoopTarget(), offset);
            FormulaExpression iterable = expressions.parseExpressionList();
            statements.add(new ForStatement(
                    target, iterable, parseLoopBody(indentation), parseElse(indentation), new LoopProfile(), offset));
        } else if (tokens.accept("while")) {
            FormulaExpression condition = expressions.parseExpression();
            statements.add(new WhileStatement(
                    condition, parseLoopBody(indentation), parseElse(indentation), new LoopProfile(), offset));
        } else if (tokens.peek().isSymbol("@") || isKeywordBeforeName("def") || isKeywordBeforeName("class")) {
            statements.add(parseDefinition(indentation, offset));
        } else if (tokens.peek(1).isSymbol(":") && tokens.accept("try")) {
            statements.add(parseTry(indentation, offset));
        } else if (tokens.peek(3).text().matches("errstate|printoptions") && acceptKeywordBeforeName("with")) {
            statements.add(new WithStatement(expressions.parseExpression(), parseBlock(indentation), offset));
        } else {
            parseSimpleStatements(statements);
        }
    }

    private boolean isKeywordBeforeName(String keyword) {
        return tokens.peek(1).kind() == TokenKind.NAME && tokens.peek().isSymbol(keyword);
    }

    private boolean acceptKeywordBeforeName(String keyword) {
        return isKeywordBeforeName(keyword) && tokens.accept(keyword);
    }

    /** Parses a {@code def} or a {@code class}, with its decorators. */
    private Assignment parseDefinition(int indentation, int offset) {
        if (tokens.accept("@")) {
            FormulaExpression decorator = expressions.parseExpression();
            tokens.skipLineEnds();
            Assignment decorated = tokens.parseNested(() -> parseDefinition(indentation, offset));
            var call = new CallStep(new Arguments(List.of(decorated.value()), List.of()), offset);
            return new Assignment(decorated.targets(), new Chain(decorator, List.of(call)), offset);
        }
        List<String> enclosingNames = annotatedNames;
        List<String> fields = new ArrayList<>();
        annotatedNames = fields;
        boolean isClass = tokens.accept("class");
        if (!isClass) {
            tokens.expect("def");
        }
        Name name = tokens.expectName();
        FormulaExpression value;
        if (isClass) {
            value = new ClassLiteral(name.name(), parseBaseClass(), fields, parseBody(indentation, false));
        } else {
            tokens.expect("(");
            value = expressions.parseFunction(name.name(), ")", () -> parseBody(indentation, true));
        }
        annotatedNames = enclosingNames;
        return new Assignment(List.of(name), value, offset);
    }

    private FormulaExpression parseBaseClass() {
        int offset = tokens.peek().offset();
        List<FormulaExpression> bases =
                tokens.peek().isSymbol("(") ? expressions.parseArguments().values() : List.of();
        if (bases.size() > 1) {
            throw new FormulaException(offset, "a class has at most one base class; hold the others in attributes");
        }
        return bases.isEmpty()
                        || (bases.getFirst() instanceof Name base && base.name().equals("object"))
                ? ExpressionParser.NONE
                : bases.getFirst();
    }

    private TryStatement parseTry(int indentation, int offset) {
        List<FormulaStatement> body = parseBlock(indentation);
        List<ExceptClause> handlers = new ArrayList<>();
        while (acceptClause("except", indentation)) {
            List<String> types =
                    tokens.peek().isSymbol(":") ? List.of("Exception") : parseList(this::parseExceptionType);
            handlers.add(
                    new ExceptClause(types, tokens.accept("as") ? tokens.expectName() : null, parseBlock(indentation)));
        }
        List<FormulaStatement> elseBody = parseElse(indentation);
        return new TryStatement(
                body,
                handlers,
                elseBody,
                acceptClause("finally", indentation) ? parseBlock(indentation) : List.of(),
                offset);
    }

    private String parseExceptionType() {
        return parseDottedName().replaceFirst(".*\\.", "");
    }

    /** Parses comma-separated items, which may be in parentheses. */
    private <T> List<T> parseList(Supplier<T> itemParser) {
        boolean isParenthesized = tokens.accept("(");
        List<T> items = new ArrayList<>();
        do {
            items.add(itemParser.get());
        } while (tokens.accept(",") && !tokens.peek().isSymbol(")"));
        if (isParenthesized) {
            tokens.expect(")");
        }
        return items;
    }

    private boolean acceptClause(String keyword, int indentation) {
        return tokens.getIndentation() == indentation && tokens.accept(keyword);
    }

    private IfStatement parseIf(int indentation, int offset) {
        FormulaExpression condition = expressions.parseExpression();
        List<FormulaStatement> whenTrue = parseBlock(indentation);
        int elifOffset = tokens.peek().offset();
        List<FormulaStatement> whenFalse = acceptClause("elif", indentation)
                ? List.of(tokens.parseNested(() -> parseIf(indentation, elifOffset)))
                : parseElse(indentation);
        return new IfStatement(condition, whenTrue, whenFalse, offset);
    }

    private List<FormulaStatement> parseElse(int indentation) {
        return acceptClause("else", indentation) ? parseBlock(indentation) : List.of();
    }

    private List<FormulaStatement> parseLoopBody(int indentation) {
        boolean wasInLoop = isInLoop;
        isInLoop = true;
        List<FormulaStatement> body = parseBlock(indentation);
        isInLoop = wasInLoop;
        return body;
    }

    private List<FormulaStatement> parseBody(int indentation, boolean isFunction) {
        if (isFunction && tokens.accept("->")) {
            expressions.parseExpression();
        }
        boolean wasInLoop = isInLoop;
        boolean wasInFunction = isInFunction;
        isInLoop = false;
        isInFunction = isFunction;
        List<FormulaStatement> body = parseBlock(indentation);
        isInLoop = wasInLoop;
        isInFunction = wasInFunction;
        return body;
    }

    /** Parses a colon and the statements after it, which are indented more than {@code headerIndentation}. */
    private List<FormulaStatement> parseBlock(int headerIndentation) {
        tokens.expect(":");
        List<FormulaStatement> statements = new ArrayList<>();
        if (tokens.peek().kind() != TokenKind.LINE_END && tokens.peek().kind() != TokenKind.END) {
            parseSimpleStatements(statements);
            return List.copyOf(statements);
        }
        tokens.skipLineEnds();
        int indentation = tokens.getIndentation();
        if (indentation <= headerIndentation) {
            throw tokens.createSyntaxError("an indented block");
        }
        return tokens.parseNested(() -> {
            while (tokens.getIndentation() > headerIndentation) {
                if (tokens.getIndentation() != indentation) {
                    throw new FormulaException(
                            tokens.peek().offset(),
                            "this line is indented by " + tokens.getIndentation() + " columns, but its block by "
                                    + indentation);
                }
                parseLine(statements);
            }
            return List.copyOf(statements);
        });
    }

    private void parseSimpleStatements(List<FormulaStatement> statements) {
        while (tokens.peek().kind() != TokenKind.LINE_END && tokens.peek().kind() != TokenKind.END) {
            if (!tokens.accept(";")) {
                parseSimpleStatement(statements);
                if (!isEndOfStatement(tokens.peek())) {
                    throw tokens.createSyntaxError("an operator");
                }
            }
        }
        tokens.skipLineEnds();
    }

    private static boolean isEndOfStatement(FormulaToken token) {
        return token.kind() == TokenKind.LINE_END || token.kind() == TokenKind.END || token.isSymbol(";");
    }

    private void parseSimpleStatement(List<FormulaStatement> statements) {
        FormulaToken first = tokens.peek();
        int offset = first.offset();
        boolean isBeforeName = tokens.peek(1).kind() == TokenKind.NAME
                && !tokens.peek(1).text().matches("i[fns]|not|and|or");
        if (isBeforeName && ADVICE_BY_UNSUPPORTED_KEYWORD.get(first.text()) instanceof String advice) {
            throw new FormulaException(offset, "formulas have no " + first.text() + " statement; " + advice);
        } else if (tokens.accept("break") || tokens.accept("continue")) {
            requireContext(isInLoop, first, "a loop");
            statements.add(new JumpStatement(first.isSymbol("break"), offset));
        } else if (tokens.accept("return")) {
            requireContext(isInFunction, first, "a function");
            statements.add(new ReturnStatement(
                    isEndOfStatement(tokens.peek()) ? ExpressionParser.NONE : expressions.parseExpressionList(),
                    offset));
        } else if (tokens.accept("assert")) {
            FormulaExpression condition = expressions.parseExpression();
            FormulaExpression message =
                    tokens.accept(",") ? expressions.parseExpression() : new Literal("the assertion failed");
            statements.add(new AssertStatement(condition, "AssertionError", message, offset));
        } else if (acceptKeywordBeforeName("raise")) {
            statements.add(parseRaise(offset));
        } else if (acceptKeywordBeforeName("global") || acceptKeywordBeforeName("nonlocal")) {
            statements.add(new ScopeDeclaration(
                    parseList(() -> tokens.expectName().name()), first.isSymbol("global"), offset));
        } else if (acceptKeywordBeforeName("del")) {
            statements.addAll(parseList(() -> parseDeletion(offset)));
        } else if (acceptKeywordBeforeName("import")) {
            parseImports("", statements);
        } else if (acceptKeywordBeforeName("from")) {
            String module = parseDottedName();
            tokens.expect("import");
            parseImports(module + ".", statements);
        } else if (!(isEndOfStatement(tokens.peek(1)) && tokens.accept("pass"))) {
            statements.add(parseAssignmentOrExpression());
        }
    }

    private static void requireContext(boolean isValid, FormulaToken keyword, String context) {
        if (!isValid) {
            throw new FormulaException(keyword.offset(), keyword.text() + " is outside " + context);
        }
    }

    private AssertStatement parseRaise(int offset) {
        String type = parseExceptionType();
        List<FormulaExpression> arguments =
                tokens.peek().isSymbol("(") ? expressions.parseArguments().values() : List.of();
        return new AssertStatement(
                new Literal(false), type, arguments.isEmpty() ? new Literal(type) : arguments.getFirst(), offset);
    }

    /** A deleted variable holds {@code None}, since a Java variable cannot be removed. */
    private FormulaStatement parseDeletion(int offset) {
        FormulaExpression target = requireTarget(expressions.parseExpression(), offset);
        return target instanceof Chain chain && chain.getLastStep() instanceof SubscriptStep
                ? new DeleteStatement(chain, offset)
                : new Assignment(List.of(target), ExpressionParser.NONE, offset);
    }

    private void parseImports(String prefix, List<FormulaStatement> statements) {
        int offset = tokens.peek().offset();
        if (!tokens.accept("*")) {
            parseList(() -> parseImport(prefix)).forEach(statements::addAll);
            return;
        }
        // Only the names in this text are imported, since each becomes a Java variable.
        Object module =
                FormulaException.runAtOffset(offset, () -> ModuleMember.resolve(prefix.replaceFirst("\\.$", "")));
        NumPyLibrary.listMembers(module + ".")
                .filter(tokens.getNames()::contains)
                .forEach(name -> statements.add(new Assignment(
                        List.of(new Name(name, offset)), new Literal(ModuleMember.resolve(prefix + name)), offset)));
    }

    /** Returns at most one assignment. A predefined module, as in {@code import scipy.linalg}, needs none. */
    private List<FormulaStatement> parseImport(String prefix) {
        int offset = tokens.peek().offset();
        String path = parseDottedName();
        boolean hasAlias = tokens.accept("as");
        String name = hasAlias ? tokens.expectName().name() : path.split("\\.", 2)[0];
        if (ANNOTATION_MODULE.matcher(prefix + path).matches()) {
            return List.of();
        }
        Object value = FormulaException.runAtOffset(offset, () -> ModuleMember.resolve(prefix + path));
        return (!hasAlias && !name.equals(path)) || value.equals(ModuleMember.PREDEFINED.get(name))
                ? List.of()
                : List.of(new Assignment(List.of(new Name(name, offset)), new Literal(value), offset));
    }

    private String parseDottedName() {
        var path = new StringJoiner(".");
        do {
            path.add(tokens.expectName().name());
        } while (tokens.accept("."));
        return path.toString();
    }

    private FormulaStatement parseAssignmentOrExpression() {
        int offset = tokens.peek().offset();
        FormulaExpression value = expressions.parseExpressionList();
        if (tokens.peek(1).kind() == TokenKind.NAME && tokens.accept(":")) {
            // A type annotation only declares a field of a dataclass.
            expressions.parseExpression();
            if (requireTarget(value, offset) instanceof Name name) {
                annotatedNames.add(name.name());
            }
            value = tokens.peek().isSymbol("=") ? value : ExpressionParser.NONE;
        }
        BinaryOperatorKind operator = BinaryOperatorKind.findByToken(tokens.peek());
        if (operator != null && !operator.isComparison() && !(value instanceof Tuple || value instanceof ListLiteral)) {
            int operatorOffset = tokens.next().offset();
            tokens.expect("=");
            return new AugmentedAssignment(
                    requireTarget(value, operatorOffset), operator, expressions.parseExpressionList(), operatorOffset);
        }
        List<FormulaExpression> targets = new ArrayList<>();
        while (tokens.peek().isSymbol("=")) {
            targets.add(requireTarget(value, tokens.next().offset()));
            value = expressions.parseExpressionList();
        }
        return targets.isEmpty()
                ? new ExpressionStatement(value, offset)
                : new Assignment(List.copyOf(targets), value, offset);
    }

    /** Returns {@code target}, with each list of targets replaced by a tuple. */
    private static FormulaExpression requireTarget(FormulaExpression target, int offset) {
        return switch (target) {
            case Name _ -> target;
            case Chain chain
            when chain.getLastStep() instanceof SubscriptStep
                    || (chain.getLastStep() instanceof MemberStep member && member.arguments() == null) -> target;
            case ListLiteral list -> requireTarget(new Tuple(list.items(), list.offset()), offset);
            case Tuple tuple ->
                new Tuple(
                        tuple.items().stream()
                                .map(item -> item instanceof Starred starred
                                        ? new Starred(requireTarget(starred.value(), offset), starred.offset())
                                        : requireTarget(item, offset))
                                .toList(),
                        tuple.offset());
            default ->
                throw new FormulaException(
                        offset, "only a name, x[...], x.name or a tuple of those can be assigned to; compare with ==");
        };
    }
}
