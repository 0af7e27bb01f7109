package dev.quadrille.formula;

import dev.quadrille.formula.FormulaExpression.Name;
import dev.quadrille.formula.FormulaToken.TokenKind;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** A cursor over the tokens of a formula. */
final class TokenStream {
    /** The maximum depth of brackets, blocks, unary operators and powers, each of which uses stack frames. */
    static final int MAX_NESTING = 100;

    private static final int TAB_WIDTH = 8;

    private final String text;
    private final List<FormulaToken> tokens;
    private final Set<String> names;
    private int position;
    private int nestingDepth;

    TokenStream(String text) {
        this(text, 0, text.length(), new HashSet<>());
    }

    private TokenStream(String text, int start, int end, Set<String> names) {
        this.text = text;
        this.tokens = Lexer.tokenize(text, start, end);
        this.names = names;
        for (FormulaToken token : tokens) {
            if (token.kind() == TokenKind.NAME) {
                names.add(token.text());
            }
        }
    }

    /** Returns a stream over the expression inside an f-string, from offset {@code start} to {@code end}. */
    TokenStream createSubstream(int start, int end) {
        return new TokenStream(text, start, end, names);
    }

    /** Returns the identifiers of this stream and its substreams. */
    Set<String> getNames() {
        return names;
    }

    FormulaToken peek() {
        return peek(0);
    }

    FormulaToken peek(int lookahead) {
        return tokens.get(Math.min(position + lookahead, tokens.size() - 1));
    }

    FormulaToken next() {
        FormulaToken token = peek();
        position++;
        return token;
    }

    /** Consumes the next token if it is {@code symbol}. */
    boolean accept(String symbol) {
        boolean isFound = peek().isSymbol(symbol);
        if (isFound) {
            position++;
        }
        return isFound;
    }

    void expect(String symbol) {
        if (!accept(symbol)) {
            throw createSyntaxError("\"" + symbol + "\"");
        }
    }

    /** Consumes {@code symbol}, the bracket that closes {@code opening}. */
    void expectClosing(FormulaToken opening, String symbol) {
        if (peek().kind() == TokenKind.END) {
            throw new FormulaException(opening.offset(), "this " + opening.describe() + " is never closed");
        }
        if (!accept(symbol)) {
            throw createSyntaxError("an operator, a comma or \"" + symbol + "\"");
        }
    }

    Name expectName() {
        if (peek().kind() != TokenKind.NAME) {
            throw createSyntaxError("a name");
        }
        FormulaToken name = next();
        return new Name(name.text(), name.offset());
    }

    void skipLineEnds() {
        while (peek().kind() == TokenKind.LINE_END) {
            position++;
        }
    }

    /** Returns the indentation of the next token's line, in columns; -1 at the end of the text. */
    int getIndentation() {
        if (peek().kind() == TokenKind.END) {
            return -1;
        }
        int columns = 0;
        for (int i = text.lastIndexOf('\n', peek().offset()) + 1; Character.isWhitespace(text.charAt(i)); i++) {
            columns += text.charAt(i) == '\t' ? TAB_WIDTH - columns % TAB_WIDTH : 1;
        }
        return columns;
    }

    /** Calls {@code parser} one nesting level deeper. */
    <T> T parseNested(Supplier<T> parser) {
        if (nestingDepth++ > MAX_NESTING) {
            throw new FormulaException(
                    peek().offset(),
                    "the formula is nested more than " + MAX_NESTING + " deep; assign inner parts to names");
        }
        T result = parser.get();
        nestingDepth--;
        return result;
    }

    /** Returns the error for an unexpected next token, with a hint if it is syntax of another language. */
    FormulaException createSyntaxError(String expectation) {
        String hint = switch (peek().text()) {
            case "&", "|" -> "; combine conditions as in (a > 0) & (b > 0), or with |";
            case "=" -> "; compare with ==";
            default -> "";
        };
        return new FormulaException(
                peek().offset(), "expected " + expectation + ", but found " + peek().describe() + hint);
    }
}
