package dev.quadrille.formula;

import dev.quadrille.graph.DType;
import dev.quadrille.matrix.Matrix;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Formats values as Python's {@code str}, f-strings, {@code str.format} and {@code %} do. */
final class PythonFormatter {
    private static final Pattern SPECIFICATION = Pattern.compile(
            "(?:(?<fill>.)?(?<align>[<>^]))?(?<sign>[-+ ])?(?<zero>0)?(?<width>\\d{1,4})?(?<comma>[,_])?"
                    + "(?:\\.(?<precision>\\d{1,3}))?(?<type>[bdoxXfegsFEG%])?");
    private static final Pattern TEMPLATE_FIELD =
            Pattern.compile("\\{\\{|}}|\\{(\\d{0,4}|[\\p{L}_]\\w*)(?::([^{}]*))?}");
    private static final Pattern PERCENT_FIELD = Pattern.compile("%(?:%|(-?)([+ ]?\\d*(?:\\.\\d+)?)([difegsEG]))");

    private static final Map<String, Integer> RADIX_BY_TYPE = Map.of("b", 2, "o", 8, "d", 10, "x", 16);

    private static final int DEFAULT_PRECISION = 6;

    /** {@code repr} uses an exponent from 1e16 up. */
    private static final int MAX_POSITIONAL_DIGITS = 16;

    private static final int MIN_POSITIONAL_EXPONENT = -4;

    private PythonFormatter() {}

    static String formatValue(Object value) {
        return switch (value) {
            case Boolean flag -> flag ? "True" : "False";
            case Double number -> formatShortest(number);
            case TrackedNumber _ -> formatValue(FormulaValues.readScalar(value));
            case FormulaArray array -> formatArray(array);
            case List<?> items -> {
                boolean isList = items instanceof ArrayList<?>;
                String closing = isList ? "]" : items.size() == 1 ? ",)" : ")";
                yield items.stream()
                        .map(PythonFormatter::formatItem)
                        .collect(Collectors.joining(", ", isList ? "[" : "(", closing));
            }
            case Map<?, ?> map ->
                map.entrySet().stream()
                        .map(entry -> formatItem(entry.getKey()) + ": " + formatItem(entry.getValue()))
                        .collect(Collectors.joining(", ", "{", "}"));
            case Set<?> set ->
                set.isEmpty()
                        ? "set()"
                        : set.stream().map(PythonFormatter::formatItem).collect(Collectors.joining(", ", "{", "}"));
            case DType type -> NumPyTypes.formatName(type);
            default -> value.toString();
        };
    }

    static String formatItem(Object item) {
        return item instanceof String text ? "'" + text + "'" : formatValue(item);
    }

    private static String formatArray(FormulaArray array) {
        Matrix matrix = array.getMatrix();
        if (array.getRank() > 0) {
            return array.getRank() == 2 && !matrix.columnNames().isEmpty()
                    ? matrix.eval().toString()
                    : ArrayFormatter.getCurrent().formatArray(array, " ");
        }
        if (array.getType().isComplex()) {
            String text = formatComplex(matrix, "").replaceAll("\\.0\\b", "");
            return text.startsWith("0+") || text.startsWith("0-") ? text.replaceFirst("^0\\+?", "") : "(" + text + ")";
        }
        return array.getType() == DType.F32
                ? formatShortest(Double.parseDouble(Float.toString((float) matrix.item())))
                : formatValue(FormulaValues.readScalar(array));
    }

    private static String formatComplex(Matrix number, String specification) {
        return formatField(number.real().item(), specification)
                + formatField(number.imag().item(), "+" + specification) + "j";
    }

    static String formatTemplate(String template, CallArguments call) {
        List<Object> arguments = call.getPositional();
        Iterator<Object> remaining = arguments.iterator();
        return TEMPLATE_FIELD.matcher(template).replaceAll(field -> {
            if (field.group(1) == null) {
                return field.group().substring(1);
            }
            String name = field.group(1);
            Object value = name.isEmpty()
                    ? takeArgument(remaining)
                    : Character.isDigit(name.charAt(0))
                            ? arguments.get(SubscriptEvaluator.resolveListIndex(arguments, Long.valueOf(name)))
                            : call.findKeyword(name);
            if (value == null) {
                throw new FormulaException("format has no argument for the field " + name);
            }
            return Matcher.quoteReplacement(formatField(value, Objects.requireNonNullElse(field.group(2), "")));
        });
    }

    static String formatPercent(String template, Object operand) {
        boolean isTuple = operand instanceof List<?> && !(operand instanceof ArrayList<?>);
        Iterator<Object> remaining = (isTuple ? FormulaValues.toList(operand) : List.of(operand)).iterator();
        return PERCENT_FIELD.matcher(template).replaceAll(field -> {
            if (field.group(3) == null) {
                return "%";
            }
            String type = field.group(3).replace('i', 'd');
            Object value = FormulaValues.readScalar(takeArgument(remaining));
            if (type.equals("d") && value instanceof Double number) {
                value = number.longValue();
            }
            String align = !field.group(1).isEmpty() ? "<" : type.equals("s") ? ">" : "";
            return Matcher.quoteReplacement(
                    formatField(type.equals("s") ? formatValue(value) : value, align + field.group(2) + type));
        });
    }

    private static Object takeArgument(Iterator<Object> arguments) {
        if (!arguments.hasNext()) {
            throw new FormulaException("the format string has more fields than arguments");
        }
        return arguments.next();
    }

    /** {@code specification} is in Python's format mini-language, such as {@code 8.3f}. */
    static String formatField(Object value, String specification) {
        if (specification.isEmpty()) {
            return formatValue(value);
        }
        Matcher parts = SPECIFICATION.matcher(specification);
        if (!parts.matches()) {
            throw new FormulaException("the format \"" + specification + "\" is not supported; an example is 8.3f");
        }
        if (value instanceof FormulaArray array && array.getType().isComplex() && array.getSize() == 1) {
            return formatComplex(array.getMatrix(), specification.replaceFirst("^[^.a-z]*", ""));
        }
        String text = value instanceof String string ? string : formatNumber(FormulaValues.readScalar(value), parts);
        int padding = Integer.parseInt(Objects.requireNonNullElse(parts.group("width"), "0")) - text.length();
        if (padding <= 0) {
            return text;
        }
        if (parts.group("zero") != null && parts.group("align") == null) {
            return text.replaceFirst("^(?<sign>[-+ ]?)", "${sign}" + "0".repeat(padding));
        }
        String fill = Objects.requireNonNullElse(parts.group("fill"), " ");
        String align = Objects.requireNonNullElse(parts.group("align"), value instanceof String ? "<" : ">");
        int before = align.equals("<") ? 0 : align.equals("^") ? padding / 2 : padding;
        return fill.repeat(before) + text + fill.repeat(padding - before);
    }

    private static String formatNumber(Object value, Matcher specification) {
        String givenType = Objects.requireNonNullElse(specification.group("type"), "");
        String type = givenType.toLowerCase(Locale.ROOT);
        String precisionText = specification.group("precision");
        int precision = precisionText == null ? DEFAULT_PRECISION : Integer.parseInt(precisionText);
        double number = FormulaValues.toDouble(value, "a formatted value");
        String text;
        if (RADIX_BY_TYPE.get(type) instanceof Integer radix) {
            text = Long.toString(FormulaValues.toLong(value, "a value in the format " + type), radix);
        } else if (!Double.isFinite(number) || (type.isEmpty() && precisionText == null)) {
            text = formatValue(value);
        } else {
            var magnitude = new BigDecimal(Math.abs(type.equals("%") ? number * 100 : number));
            text = (Math.copySign(1, number) < 0 ? "-" : "")
                    + switch (type) {
                        case "f", "%" ->
                            magnitude
                                            .setScale(precision, RoundingMode.HALF_EVEN)
                                            .toPlainString()
                                    + type.replace("f", "");
                        case "e" -> formatScientific(roundToDigits(magnitude, precision + 1), precision);
                        default ->
                            formatGeneral(roundToDigits(magnitude, Math.max(precision, 1)), precision, type.isEmpty());
                    };
        }
        text = type.equals(givenType) ? text : text.toUpperCase(Locale.ROOT);
        if (specification.group("comma") != null) {
            String integerPart = text.replaceFirst("[^-\\d].*", "");
            text = integerPart.replaceAll("(?<=\\d)(?=(\\d{3})+$)", specification.group("comma"))
                    + text.substring(integerPart.length());
        }
        String sign = Objects.requireNonNullElse(specification.group("sign"), "-");
        return sign.equals("-") || text.startsWith("-") ? text : sign + text;
    }

    private static BigDecimal roundToDigits(BigDecimal magnitude, int digitCount) {
        return magnitude.round(new MathContext(digitCount, RoundingMode.HALF_EVEN));
    }

    private static String formatShortest(double number) {
        if (!Double.isFinite(number)) {
            return Double.isNaN(number) ? "nan" : number > 0 ? "inf" : "-inf";
        }
        return (Math.copySign(1, number) < 0 ? "-" : "")
                + formatGeneral(BigDecimal.valueOf(Math.abs(number)), MAX_POSITIONAL_DIGITS, true);
    }

    /** Uses an exponent from {@code 10^maxDigits} up. {@code keepsPoint} appends ".0" to an integer. */
    private static String formatGeneral(BigDecimal magnitude, int maxDigits, boolean keepsPoint) {
        BigDecimal stripped = magnitude.stripTrailingZeros();
        int exponent = getExponent(stripped);
        if (exponent < MIN_POSITIONAL_EXPONENT || exponent >= Math.max(maxDigits, 1)) {
            return formatScientific(stripped, stripped.precision() - 1);
        }
        return stripped.toPlainString() + (keepsPoint && stripped.scale() <= 0 ? ".0" : "");
    }

    private static String formatScientific(BigDecimal magnitude, int fractionDigits) {
        int exponent = getExponent(magnitude);
        BigDecimal mantissa = magnitude.movePointLeft(exponent).setScale(fractionDigits, RoundingMode.HALF_EVEN);
        return mantissa.toPlainString() + String.format(Locale.ROOT, "e%+03d", exponent);
    }

    private static int getExponent(BigDecimal magnitude) {
        return magnitude.signum() == 0 ? 0 : magnitude.precision() - magnitude.scale() - 1;
    }
}
