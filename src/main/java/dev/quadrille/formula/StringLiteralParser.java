package dev.quadrille.formula;

import dev.quadrille.formula.FormulaExpression.Arguments;
import dev.quadrille.formula.FormulaExpression.Call;
import dev.quadrille.formula.FormulaExpression.FormatField;
import dev.quadrille.formula.FormulaExpression.FormatString;
import dev.quadrille.formula.FormulaExpression.Literal;
import dev.quadrille.formula.FormulaExpression.Name;
import dev.quadrille.formula.FormulaToken.TokenKind;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses the escapes of one string literal, and the fields of an f-string. */
final class StringLiteralParser {
    private static final Literal NO_SPECIFICATION = new Literal("");
    private static final Pattern ESCAPE = Pattern.compile("\\\\([ntr\\\\'\"]|u\\p{XDigit}{4})");

    /** What may follow a field's expression: {@code =}, which echoes it, and a conversion. */
    private static final Pattern FIELD_SUFFIX = Pattern.compile("(?<echo>=\\s*)?(?<conversion>![rs])?$");

    private final TokenStream tokens;
    private final FormulaToken token;
    private final String text;
    private final String prefix;
    private final int end;
    private int position;

    private StringLiteralParser(TokenStream tokens) {
        this.tokens = tokens;
        token = tokens.next();
        text = token.text();
        prefix = text.split("['\"]", 2)[0];
        int quoteLength = text.startsWith(text.substring(text.length() - 1).repeat(3), prefix.length()) ? 3 : 1;
        position = prefix.length() + quoteLength;
        end = text.length() - quoteLength;
    }

    /** Parses adjacent literals, which are concatenated. */
    static FormulaExpression parseAdjacent(TokenStream tokens) {
        List<FormatField> fields = new ArrayList<>();
        while (tokens.peek().kind() == TokenKind.STRING) {
            fields.addAll(new StringLiteralParser(tokens).parseFields(false));
        }
        return fields.size() == 1 ? fields.getFirst().value() : new FormatString(fields);
    }

    /** Parses up to the end of the literal, or of the format specification if {@code isSpecification}. */
    private List<FormatField> parseFields(boolean isSpecification) {
        List<FormatField> fields = new ArrayList<>();
        var constant = new StringBuilder();
        while (position < end && !(isSpecification && text.charAt(position) == '}')) {
            char character = text.charAt(position++);
            boolean isBrace = prefix.contains("f") && (character == '{' || character == '}');
            if (isBrace && !isSpecification && text.charAt(position) == character) {
                constant.append(text.charAt(position++));
            } else if (isBrace && character == '{') {
                fields.add(createConstant(constant.toString()));
                constant.setLength(0);
                tokens.parseNested(() -> fields.addAll(parseField()));
            } else {
                constant.append(character);
            }
        }
        fields.add(createConstant(constant.toString()));
        return fields;
    }

    private List<FormatField> parseField() {
        int start = position;
        skipExpression();
        String source = text.substring(start, position);
        Matcher suffix = FIELD_SUFFIX.matcher(source);
        int length = suffix.find() ? suffix.start() : source.length();
        int offset = token.offset() + start;
        TokenStream inner = tokens.createSubstream(offset, offset + length);
        FormulaExpression value = new ExpressionParser(inner).parseExpressionList();
        if (inner.peek().kind() != TokenKind.END) {
            throw inner.createSyntaxError("an operator or \"}\"");
        }
        if (suffix.group("conversion") instanceof String conversion) {
            value = new Call(
                    new Name(conversion.equals("!r") ? "repr" : "str", offset),
                    new Arguments(List.of(value), List.of()));
        }
        FormulaExpression specification = NO_SPECIFICATION;
        if (text.charAt(position) == ':') {
            position++;
            specification = new FormatString(parseFields(true));
        }
        if (position++ >= end) {
            throw new FormulaException(offset - 1, "this \"{\" is never closed; write {{ for a brace");
        }
        String label = suffix.group("echo") == null ? "" : source.substring(0, suffix.end("echo"));
        return List.of(createConstant(label), new FormatField(value, specification, offset - 1));
    }

    /** Stops at the first colon or closing brace outside brackets and quotes. */
    private void skipExpression() {
        for (int depth = 0; position < end && (depth > 0 || ":}".indexOf(text.charAt(position)) < 0); position++) {
            char character = text.charAt(position);
            switch (character) {
                case '(', '[', '{' -> depth++;
                case ')', ']', '}' -> depth--;
                case '"', '\'' -> position = Math.clamp(text.indexOf(character, position + 1), position, end - 1);
                default -> {}
            }
        }
    }

    private FormatField createConstant(String source) {
        String value = prefix.contains("r")
                ? source
                : ESCAPE.matcher(source)
                        .replaceAll(escape -> Matcher.quoteReplacement(
                                escape.group(1).startsWith("u")
                                        ? Character.toString(
                                                Integer.parseInt(escape.group(1).substring(1), 16))
                                        : escape.group().translateEscapes()));
        return new FormatField(new Literal(value), NO_SPECIFICATION, token.offset());
    }
}
