package dev.quadrille.plot.figure;

import dev.quadrille.plot.input.PlotArguments;
import dev.quadrille.session.TerminalSanitizer;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** The user's settings for a grid. Only a new copy is ever mutated. */
public final class GridSettings {
    public boolean sharesX;
    public boolean sharesY;
    public boolean sharesLegend;
    public boolean sharesColorBar;

    /** The label of the first panel, such as "(a)", from which the others are derived; empty for none. */
    String firstLetter = "";

    List<Double> rowRatios;
    List<Double> columnRatios;

    public GridSettings(int rows, int cols) {
        rowRatios = Collections.nCopies(rows, 1.0);
        columnRatios = Collections.nCopies(cols, 1.0);
    }

    public void setRowRatios(double... ratios) {
        rowRatios = validateRatios("heightRatios", ratios, rowRatios.size(), "rows");
    }

    public void setColumnRatios(double... ratios) {
        columnRatios = validateRatios("widthRatios", ratios, columnRatios.size(), "columns");
    }

    public void setFirstLetter(String first) {
        if (!first.matches("[(\\[]?[a-zA-Z][)\\].:]?")) {
            throw PlotArguments.badArgument(
                    "panelLetters",
                    "first must be one letter with optional punctuation, such as \"(a)\", \"a)\" or \"A\", but is \""
                            + TerminalSanitizer.sanitize(first) + "\"");
        }
        firstLetter = first;
    }

    /** Returns the label of the panel at {@code index}, in bold. After "z" come "aa", "ab" and so on. */
    String formatLetter(int index) {
        if (firstLetter.isEmpty()) {
            return "";
        }
        int position = Character.isLetter(firstLetter.charAt(0)) ? 0 : 1;
        char first = firstLetter.charAt(position);
        char base = Character.isUpperCase(first) ? 'A' : 'a';
        int number = first - base + index;
        String letters = (number < 26 ? "" : Character.toString(base + number / 26 - 1))
                + Character.toString(base + number % 26);
        return "$\\mathbf{" + firstLetter.substring(0, position) + letters + firstLetter.substring(position + 1) + "}$";
    }

    GridSettings copy() {
        GridSettings copy = new GridSettings(0, 0);
        copy.sharesX = sharesX;
        copy.sharesY = sharesY;
        copy.sharesLegend = sharesLegend;
        copy.sharesColorBar = sharesColorBar;
        copy.firstLetter = firstLetter;
        copy.rowRatios = rowRatios;
        copy.columnRatios = columnRatios;
        return copy;
    }

    private static List<Double> validateRatios(String operation, double[] ratios, int count, String itemType) {
        if (ratios.length != count) {
            throw PlotArguments.badArgument(
                    operation,
                    "got " + ratios.length + " ratios for " + count + " " + itemType + "; the counts must be equal");
        }
        return Arrays.stream(ratios)
                .mapToObj(ratio -> PlotArguments.checkRange(operation, "each ratio", ratio, 0.001, 10_000))
                .toList();
    }
}
