package dev.quadrille.plot.figure;

import dev.quadrille.plot.axis.AxisHints;
import dev.quadrille.plot.layer.MarkColoring;
import java.util.function.Function;

/**
 * The link from a layer to the table from which it was made.
 *
 * @param xHints the axis of the x column, which may hold dates or categories
 * @param coloringByColumn reads the column with a given name for {@code colorBy}
 */
public record TableBinding(AxisHints xHints, AxisHints yHints, Function<String, MarkColoring> coloringByColumn) {}
