package dev.quadrille.plot.text;

import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.plot.input.PlotArguments;
import dev.quadrille.session.TerminalSanitizer;
import java.awt.Font;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A recursive descent parser for a subset of TeX math, which typesets as it parses. */
final class MathParser {
    private static final int MAX_DEPTH = 40;
    private static final float SCRIPT_SCALE = 0.72f;
    private static final float FRACTION_SCALE = 0.8f;

    /** The space that keeps a slanted letter from touching an upright character, as a fraction of the font size. */
    private static final double ITALIC_CORRECTION = 0.07;

    /** Font style in which letters are italic and all other characters upright, as is the default in TeX. */
    private static final int AUTOMATIC = -1;

    private static final Map<String, Integer> FONT_COMMANDS = Map.of(
            "mathrm",
            Font.PLAIN,
            "mathsf",
            Font.PLAIN,
            "operatorname",
            Font.PLAIN,
            "mathit",
            Font.ITALIC,
            "mathcal",
            Font.ITALIC,
            "mathbf",
            Font.BOLD,
            "boldsymbol",
            Font.BOLD | Font.ITALIC);

    private static final Pattern TOKEN = Pattern.compile("\\\\[a-zA-Z]+|\\\\?\\X");

    private final String operation;
    private final String source;
    private final float baseSize;
    private int position;
    private int depth;

    /** The role of an atom, which determines the space around it. */
    private enum AtomType {
        ORDINARY,
        OPENING,
        OPERATOR,
        RELATION,
        PUNCTUATION,
        FUNCTION
    }

    private MathParser(String operation, String source, float baseSize) {
        this.operation = operation;
        this.source = source;
        this.baseSize = baseSize;
    }

    /** Typesets {@code source}, the text between two dollar signs. Errors are reported for {@code operation}. */
    static TextBox typeset(String operation, String source, float size) {
        MathParser parser = new MathParser(operation, source, size);
        if (source.chars().anyMatch(Character::isISOControl)) {
            throw parser.createError(
                    "it contains a control character; a Java string needs two backslashes, as in \"$\\\\theta$\"");
        }
        TextBox box = parser.parseSequence("", size, AUTOMATIC);
        return box.endsInItalic() ? box.append(TextBox.space(ITALIC_CORRECTION * size)) : box;
    }

    /** Parses atoms up to and including the token {@code terminator}, which is empty for the end of the source. */
    private TextBox parseSequence(String terminator, float size, int fontStyle) {
        TextBox result = TextBox.EMPTY;
        AtomType previous = AtomType.OPENING;
        while (!peekToken().equals(terminator)) {
            String token = peekToken();
            if (token.isEmpty()) {
                throw createError("expected " + terminator + " before the end");
            }
            AtomType type = classify(token, previous);
            TextBox base = token.equals("^") || token.equals("_") ? TextBox.EMPTY : parseAtom(size, fontStyle);
            double spacing =
                    computeSpacing(previous, type) * (size == baseSize ? 1 : size > SCRIPT_SCALE * baseSize ? 0.7 : 0);
            if (result.endsInItalic() && !base.startsInItalic()) {
                spacing += ITALIC_CORRECTION;
            }
            result = result.append(TextBox.space(result.width() == 0 ? 0 : spacing * size))
                    .append(parseScripts(base, size, fontStyle));
            previous = type;
        }
        nextToken();
        return result;
    }

    private TextBox parseScripts(TextBox base, float size, int fontStyle) {
        float scriptSize = Math.max(SCRIPT_SCALE * size, baseSize / 2);
        TextBox subscript = null;
        TextBox superscript = null;
        while (peekToken().equals("^") || peekToken().equals("_")) {
            String token = nextToken();
            if ((token.equals("^") ? superscript : subscript) != null) {
                throw createError("double " + token + "; group the first with braces");
            }
            if (token.equals("_")) {
                subscript = parseAtom(scriptSize, fontStyle);
            } else if (skip("\\circ") || skip("{\\circ}")) {
                return base.append(TextBox.of("°", size, Font.PLAIN));
            } else {
                superscript = parseAtom(scriptSize, fontStyle);
            }
        }
        return MathLayout.attachScripts(base, subscript, superscript, size);
    }

    private TextBox parseAtom(float size, int fontStyle) {
        if (++depth > MAX_DEPTH) {
            throw createError("nesting exceeds the limit of " + MAX_DEPTH + " levels");
        }
        String token = nextToken();
        TextBox atom = switch (token) {
            case "" -> throw createError("an argument is missing at the end");
            case "}", "^", "_", "\\right" -> throw createError("unexpected " + token);
            case "{" -> parseSequence("}", size, fontStyle);
            default ->
                token.startsWith("\\")
                        ? parseCommand(token.substring(1), size, fontStyle)
                        : typesetCharacter(toCharacter(token), size, fontStyle);
        };
        depth--;
        return atom;
    }

    private TextBox parseCommand(String name, float size, int fontStyle) {
        Double spaceWidth = MathSymbols.SPACES.get(name);
        if (spaceWidth != null) {
            return TextBox.space(spaceWidth * size);
        }
        Integer commandStyle = FONT_COMMANDS.get(name);
        if (commandStyle != null) {
            return parseAtom(size, commandStyle);
        }
        return switch (name) {
            case "frac", "tfrac", "dfrac" -> {
                float partSize = name.equals("dfrac") ? size : Math.max(FRACTION_SCALE * size, baseSize / 2);
                yield MathLayout.buildFraction(parseAtom(partSize, fontStyle), parseAtom(partSize, fontStyle), size);
            }
            case "sqrt" -> {
                TextBox degree = skip("[") ? parseDegree(size, fontStyle) : TextBox.EMPTY;
                yield MathLayout.buildRadical(degree, parseAtom(size, fontStyle), size);
            }
            case "left" -> {
                String left = parseDelimiter();
                TextBox content = parseSequence("\\right", size, fontStyle);
                yield MathLayout.enclose(left, content, parseDelimiter(), size);
            }
            case "text", "textrm" -> TextBox.of(parseVerbatimArgument(name), size, Font.PLAIN);
            case "mathbb" -> {
                String letter = parseVerbatimArgument(name);
                yield TextBox.of(MathSymbols.DOUBLE_STRUCK.getOrDefault(letter, letter), size, Font.PLAIN);
            }
            case String _
            when MathLayout.ACCENTS.contains(name) -> MathLayout.attachAccent(name, parseAtom(size, fontStyle), size);
            case String _ when MathSymbols.FUNCTIONS.contains(name) -> TextBox.of(name, size, Font.PLAIN);
            case String _
            when MathSymbols.CHARACTERS.containsKey(name) ->
                typesetCharacter(toCharacter("\\" + name), size, fontStyle);
            default -> throw createError("unknown command \\" + name + "; the commands are " + listCommands());
        };
    }

    private TextBox parseDegree(float size, int fontStyle) {
        return parseSequence("]", size / 2, fontStyle);
    }

    private String parseDelimiter() {
        String delimiter = toCharacter(nextToken());
        if (delimiter.length() != 1 || !"()[]{}|‖⟨⟩.".contains(delimiter)) {
            throw createError("\\left and \\right must be followed by a bracket, a bar or a period");
        }
        return delimiter.equals(".") ? "" : delimiter;
    }

    private String parseVerbatimArgument(String command) {
        int end = source.indexOf('}', position);
        if (!nextToken().equals("{") || end < 0) {
            throw createError("\\" + command + " needs an argument in braces");
        }
        String argument = source.substring(position, end);
        position = end + 1;
        return argument.replaceAll("\\\\([$%&#_ ])", "$1");
    }

    private static TextBox typesetCharacter(String character, float size, int fontStyle) {
        int automaticStyle = character.matches("[a-zA-Zα-ωϑħ]") ? Font.ITALIC : Font.PLAIN;
        return TextBox.of(character, size, fontStyle == AUTOMATIC ? automaticStyle : fontStyle);
    }

    /** Returns the character that {@code token} denotes, or the token itself if it is another command. */
    private static String toCharacter(String token) {
        return switch (token) {
            case "-" -> "−";
            case "'" -> "′";
            case "~" -> " ";
            default -> token.startsWith("\\") ? MathSymbols.CHARACTERS.getOrDefault(token.substring(1), token) : token;
        };
    }

    private static AtomType classify(String token, AtomType previous) {
        String character = toCharacter(token);
        if (MathSymbols.BINARY_OPERATORS.contains(character)) {
            // Without a left operand, the operator is a sign.
            return previous == AtomType.ORDINARY ? AtomType.OPERATOR : AtomType.OPENING;
        }
        if (MathSymbols.RELATIONS.contains(character)) {
            return AtomType.RELATION;
        }
        if (token.startsWith("\\") && MathSymbols.FUNCTIONS.contains(token.substring(1))) {
            return AtomType.FUNCTION;
        }
        return switch (character) {
            case "(", "[", "⟨" -> AtomType.OPENING;
            case ",", ";" -> AtomType.PUNCTUATION;
            default -> AtomType.ORDINARY;
        };
    }

    /** Returns the space between two adjacent atoms, as a fraction of the font size. */
    private static double computeSpacing(AtomType left, AtomType right) {
        if (left == AtomType.RELATION || right == AtomType.RELATION) {
            return 0.26;
        }
        if (left == AtomType.OPERATOR || right == AtomType.OPERATOR) {
            return 0.2;
        }
        boolean adjoinsFunction = (left == AtomType.FUNCTION && right == AtomType.ORDINARY)
                || (left == AtomType.ORDINARY && right == AtomType.FUNCTION);
        return left == AtomType.PUNCTUATION || adjoinsFunction ? 0.17 : 0;
    }

    /** Returns the next token without consuming it, or the empty string at the end. */
    private String peekToken() {
        while (source.startsWith(" ", position)) {
            position++;
        }
        Matcher matcher = TOKEN.matcher(source).region(position, source.length());
        return matcher.lookingAt() ? matcher.group() : "";
    }

    private String nextToken() {
        String token = peekToken();
        position += token.length();
        return token;
    }

    private boolean skip(String prefix) {
        boolean found = source.startsWith(prefix, position);
        position += found ? prefix.length() : 0;
        return found;
    }

    private static String listCommands() {
        return Stream.of(
                        List.of("frac", "dfrac", "sqrt", "left", "right", "text", "mathbb", "quad"),
                        FONT_COMMANDS.keySet().stream().sorted().toList(),
                        MathLayout.ACCENTS,
                        MathSymbols.FUNCTIONS,
                        List.copyOf(MathSymbols.CHARACTERS.keySet()))
                .flatMap(List::stream)
                .filter(name -> name.length() > 1)
                .collect(Collectors.joining(" "));
    }

    private QuadrilleException createError(String detail) {
        return PlotArguments.badArgument(
                operation,
                "invalid math $" + TerminalSanitizer.sanitize(source) + "$ (write \\$ for a literal dollar sign): "
                        + detail);
    }
}
