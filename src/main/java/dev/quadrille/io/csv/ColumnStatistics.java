package dev.quadrille.io.csv;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Counts and first examples of the kinds of field in one column, for one block or for the whole file. */
final class ColumnStatistics {
    long numberCount;
    long textCount;

    /** How many of the numbers are also IP addresses. */
    long addressCount;

    boolean hasMissingMarker;
    boolean hasRoundedInteger;

    @Nullable
    LocatedField firstNumber;

    @Nullable
    LocatedField firstText;

    /** The first number with a leading zero. */
    @Nullable
    LocatedField firstPaddedNumber;

    /** The first number with each currency symbol, with a percent sign, and with only parentheses. */
    final Map<Character, LocatedField> firstFormattedNumbers = new TreeMap<>();

    long formattedCount;
    boolean hasNonZeroPlainNumber;

    void addNumber(String text, double value, long line) {
        char symbol = NumberNotation.getFormatSymbol(text);
        if (symbol == 0) {
            hasNonZeroPlainNumber |= value != 0;
        } else {
            formattedCount++;
            firstFormattedNumbers.putIfAbsent(symbol, new LocatedField(text, line));
        }
        addressCount += IdentifierPatterns.isIpAddress(text) ? 1 : 0;
        // Two digits, as in 07, are usually a month, a day or an hour.
        if (firstPaddedNumber == null
                && text.length() > 2
                && text.startsWith("0")
                && IdentifierPatterns.isDigitCode(text)) {
            firstPaddedNumber = new LocatedField(text, line);
        }
        numberCount++;
        if (firstNumber == null) {
            firstNumber = new LocatedField(text, line);
        }
    }

    void addText(String text, long line) {
        if (textCount++ == 0) {
            firstText = new LocatedField(text, line);
        }
    }

    void merge(ColumnStatistics other) {
        numberCount += other.numberCount;
        textCount += other.textCount;
        addressCount += other.addressCount;
        firstPaddedNumber = selectEarlier(firstPaddedNumber, other.firstPaddedNumber);
        formattedCount += other.formattedCount;
        hasNonZeroPlainNumber |= other.hasNonZeroPlainNumber;
        for (Map.Entry<Character, LocatedField> entry : other.firstFormattedNumbers.entrySet()) {
            firstFormattedNumbers.merge(entry.getKey(), entry.getValue(), ColumnStatistics::selectEarlier);
        }
        hasMissingMarker |= other.hasMissingMarker;
        hasRoundedInteger |= other.hasRoundedInteger;
        firstNumber = selectEarlier(firstNumber, other.firstNumber);
        firstText = selectEarlier(firstText, other.firstText);
    }

    /** Returns a number in a second currency, or a percentage among other numbers; null if the units agree. */
    @Nullable
    LocatedField findConflictingUnit() {
        List<LocatedField> units = firstFormattedNumbers.entrySet().stream()
                .filter(entry -> entry.getKey() != '(')
                .map(Map.Entry::getValue)
                .sorted(Comparator.comparingLong(LocatedField::line))
                .toList();
        return units.size() > 1 ? units.get(1) : hasNonZeroPlainNumber ? firstFormattedNumbers.get('%') : null;
    }

    /** Whether every field was empty. */
    boolean isBlank() {
        return numberCount == 0 && textCount == 0 && !hasMissingMarker;
    }

    private static @Nullable LocatedField selectEarlier(@Nullable LocatedField first, @Nullable LocatedField second) {
        return first == null || (second != null && second.line() < first.line()) ? second : first;
    }
}
