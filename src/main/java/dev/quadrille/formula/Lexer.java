package dev.quadrille.formula;

import dev.quadrille.formula.FormulaToken.TokenKind;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits a formula into tokens. As in Python, a line continues inside brackets and after a backslash. */
final class Lexer {
    private static final Pattern TOKEN = Pattern.compile("""
            (?<blank> [\\h\\r]++ | \\#[^\\n]*+ | \\\\\\r?\\n )
            | (?<number> 0(?:[xX][\\p{XDigit}_]++|[bB][01_]++|[oO][0-7_]++) | (?: \\d[\\d_]*+ (?:\\.[\\d_]*+)? | \\.\\d[\\d_]*+ ) (?:[eE][+-]?\\d++)? (?:j\\b)? )
            | (?<string> (?:rf|fr|[rf])? (?: "{3}(?s:.*?)"{3} | '{3}(?s:.*?)'{3}
                | "(?:[^"\\\\\\n]++|\\\\.)*+" | '(?:[^'\\\\\\n]++|\\\\.)*+' ) )
            | (?<name> [\\p{L}_][\\p{L}\\p{Nd}_]*+ )
            | (?<symbol> \\*\\* | // | << | >> | -> | \\.{3} | [<>=!:]= | [-+*/%@&|^~<>=(){}\\[\\],:;.] )
            | \\n""", Pattern.COMMENTS);

    private Lexer() {}

    /** Returns the tokens of {@code text} from {@code start} to {@code end}, followed by {@link TokenKind#END}. */
    static List<FormulaToken> tokenize(String text, int start, int end) {
        List<FormulaToken> tokens = new ArrayList<>();
        Matcher matcher = TOKEN.matcher(text);
        int bracketDepth = 0;
        for (int offset = start; offset < end; offset = matcher.end()) {
            if (!matcher.region(offset, end).lookingAt()) {
                throw new FormulaException(offset, describeInvalidCharacter(text.codePointAt(offset)));
            }
            if (matcher.start("blank") >= 0) {
                continue;
            }
            TokenKind kind = getTokenKind(matcher);
            // Interning makes a lookup of the name an identity test.
            var token = new FormulaToken(
                    kind, kind == TokenKind.NAME ? matcher.group().intern() : matcher.group(), offset);
            switch (token.text()) {
                case "(", "[", "{" -> bracketDepth++;
                case ")", "]", "}" -> bracketDepth--;
                default -> {}
            }
            if (token.kind() != TokenKind.LINE_END || bracketDepth <= 0) {
                tokens.add(token);
            }
        }
        int endOffset = start + text.substring(start, end).stripTrailing().length();
        tokens.add(new FormulaToken(TokenKind.END, "", endOffset));
        return tokens;
    }

    private static TokenKind getTokenKind(Matcher match) {
        if (match.start("number") >= 0) {
            return TokenKind.NUMBER;
        }
        if (match.start("name") >= 0) {
            return TokenKind.NAME;
        }
        if (match.start("string") >= 0) {
            return TokenKind.STRING;
        }
        return match.start("symbol") >= 0 ? TokenKind.SYMBOL : TokenKind.LINE_END;
    }

    private static String describeInvalidCharacter(int character) {
        return switch (character) {
            case '"', '\'' -> "this quote is not closed on its line; for a transpose write .T";
            case '!' -> "\"!\" is not an operator; write ~ for not";
            default -> "\"%c\" (U+%04X) is not a valid character in a formula".formatted(character, character);
        };
    }
}
