package dev.quadrille.io.nerv;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Parses a Lua table literal without evaluating it. Lua's strings are bytes, so the text must be decoded as ISO-8859-1.
 */
final class LuaTableParser {
    private static final int MAX_DEPTH = 100;
    private static final Pattern KEY = Pattern.compile("([A-Za-z_]\\w*+)\\s*+=");
    private static final Pattern SCALAR_LITERAL = Pattern.compile(
            "true|false|nil|-?(?:0[xX]\\p{XDigit}++|(?:\\d++\\.?\\d*+|\\.\\d++)(?:[eE][-+]?\\d++)?|inf|nan)");
    private static final Pattern DECIMAL_ESCAPE = Pattern.compile("\\d{1,3}");
    private static final Pattern HEXADECIMAL_ESCAPE = Pattern.compile("x\\p{XDigit}{2}");
    private static final String ESCAPE_LETTERS = "abfnrtv\\\"'";
    private static final String ESCAPED = "\007\b\f\n\r\t\013\\\"'";

    private final String text;
    private final Function<String, RuntimeException> errorFactory;
    private int position;

    private LuaTableParser(String text, Function<String, RuntimeException> errorFactory) {
        this.text = text;
        this.errorFactory = errorFactory;
    }

    /** Returns the keyed strings, numbers and booleans of the outermost table, as text. */
    static Map<String, String> parseFields(String text, Function<String, RuntimeException> errorFactory) {
        LuaTableParser parser = new LuaTableParser(text, errorFactory);
        Map<String, String> fields = parser.parseTable(0);
        parser.skipSpace();
        if (parser.position < text.length()) {
            throw parser.createExpectedError("the end of the line");
        }
        return fields;
    }

    /** Formats {@code value} as a string literal in printable ASCII. */
    static String formatStringLiteral(String value) {
        StringBuilder literal = new StringBuilder("\"");
        for (byte signed : value.getBytes(StandardCharsets.UTF_8)) {
            int code = Byte.toUnsignedInt(signed);
            boolean isPlain = code >= ' ' && code <= '~' && code != '"' && code != '\\';
            literal.append(isPlain ? Character.toString(code) : String.format(Locale.ROOT, "\\%03d", code));
        }
        return literal.append('"').toString();
    }

    private Map<String, String> parseTable(int depth) {
        if (depth > MAX_DEPTH) {
            throw errorFactory.apply("tables are nested more than " + MAX_DEPTH + " deep");
        }
        Map<String, String> fields = new HashMap<>();
        expect('{');
        while (!accept('}')) {
            String key = parseKey(depth);
            String value = parseValue(depth);
            if (key != null && value != null) {
                fields.put(key, value);
            }
            if (!accept(',') && !accept(';')) {
                expect('}');
                break;
            }
        }
        return fields;
    }

    /** Returns null for a list item. */
    private @Nullable String parseKey(int depth) {
        if (accept('[')) {
            String key = parseValue(depth);
            expect(']');
            expect('=');
            return key;
        }
        Matcher name = match(KEY);
        return name == null ? null : name.group(1);
    }

    /** Returns null for a table or nil. */
    private @Nullable String parseValue(int depth) {
        skipSpace();
        if (text.startsWith("{", position)) {
            parseTable(depth + 1);
            return null;
        }
        if (accept('"') || accept('\'')) {
            return parseString(text.charAt(position - 1));
        }
        Matcher token = match(SCALAR_LITERAL);
        if (token == null) {
            throw createExpectedError("a string, a number, a boolean or a table");
        }
        return token.group().equals("nil") ? null : token.group();
    }

    private String parseString(char quote) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        while (position < text.length()) {
            char character = text.charAt(position++);
            if (character == quote) {
                return bytes.toString(StandardCharsets.UTF_8);
            }
            bytes.write(character == '\\' ? parseEscape() : character);
        }
        throw createExpectedError("a closing quote");
    }

    private int parseEscape() {
        Matcher decimal = match(DECIMAL_ESCAPE);
        if (decimal != null) {
            return Integer.parseInt(decimal.group());
        }
        Matcher hexadecimal = match(HEXADECIMAL_ESCAPE);
        if (hexadecimal != null) {
            return Integer.parseInt(hexadecimal.group().substring(1), 16);
        }
        int index = position < text.length() ? ESCAPE_LETTERS.indexOf(text.charAt(position++)) : -1;
        if (index < 0) {
            throw createExpectedError("an escape");
        }
        return ESCAPED.charAt(index);
    }

    private @Nullable Matcher match(Pattern pattern) {
        Matcher matcher = pattern.matcher(text).region(position, text.length());
        if (!matcher.lookingAt()) {
            return null;
        }
        position = matcher.end();
        return matcher;
    }

    private boolean accept(char symbol) {
        skipSpace();
        boolean found = position < text.length() && text.charAt(position) == symbol;
        position += found ? 1 : 0;
        return found;
    }

    private void expect(char symbol) {
        if (!accept(symbol)) {
            throw createExpectedError("'" + symbol + "'");
        }
    }

    private void skipSpace() {
        while (position < text.length() && text.charAt(position) <= ' ') {
            position++;
        }
    }

    private RuntimeException createExpectedError(String description) {
        return errorFactory.apply(description + " is expected at character " + (position + 1));
    }
}
