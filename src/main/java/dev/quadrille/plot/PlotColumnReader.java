package dev.quadrille.plot;

import dev.quadrille.graph.DType;
import dev.quadrille.io.Tables;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.plot.axis.AxisHints;
import dev.quadrille.plot.data.CategoryCodes;
import dev.quadrille.plot.figure.StyledLayer;
import dev.quadrille.plot.figure.TableBinding;
import dev.quadrille.plot.input.PlotArguments;
import dev.quadrille.plot.input.PlotMatrices;
import dev.quadrille.plot.layer.Layer;
import dev.quadrille.plot.layer.MarkColoring;
import dev.quadrille.session.TerminalSanitizer;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tech.tablesaw.api.BooleanColumn;
import tech.tablesaw.api.ColumnType;
import tech.tablesaw.api.DateColumn;
import tech.tablesaw.api.DateTimeColumn;
import tech.tablesaw.api.InstantColumn;
import tech.tablesaw.api.NumericColumn;
import tech.tablesaw.api.Table;
import tech.tablesaw.columns.Column;

/** Reads the columns of {@code table} for a plot. Errors are reported for {@code operation}. */
record PlotColumnReader(String operation, Table table) {

    /** Plots the columns {@code y} against the column {@code x}. A single y column may also hold dates or categories. */
    Plot plotAgainst(String x, String[] y, BiFunction<Matrix, Matrix, Plot> createPlot) {
        boolean isSingle = y.length == 1;
        return bind(
                createPlot.apply(readPositions(x), isSingle ? readPositions(y[0]) : readNumbers(y)),
                x,
                isSingle ? y[0] : null);
    }

    /** Links the layer of {@code plot} to the table. The axes follow the columns {@code x} and {@code y}, unless null. */
    Plot bind(Plot plot, @Nullable String x, @Nullable String y) {
        return plot.derive(spec -> spec.mapPanels(panel -> {
            Layer layer = panel.layers().getFirst().layer();
            TableBinding binding = new TableBinding(
                    adaptHints(layer.xHints(), x),
                    adaptHints(layer.yHints(), y),
                    new PlotColumnReader("colorBy", table)::readColoring);
            return panel.withLayers(List.of(new StyledLayer(layer, binding)));
        }));
    }

    /** Reads columns of numbers, booleans or dates. */
    Matrix readNumbers(String... names) {
        if (names.length == 0) {
            throw PlotArguments.badArgument(
                    operation, "the name of a column of values is missing; " + describeColumns());
        }
        for (String name : names) {
            if (holdsCategories(name)) {
                throw PlotArguments.badArgument(
                        operation,
                        "the column \"" + TerminalSanitizer.sanitize(name) + "\" must hold numbers, but is "
                                + findColumn(name).type());
            }
        }
        return PlotMatrices.snapshot(Tables.fromTable(table, names));
    }

    /** Reads a column of numbers or dates, or the category indices of a column of text. */
    Matrix readPositions(String name) {
        return holdsCategories(name)
                ? CategoryCodes.encode(readStrings(name)).codes().withColumnNames(name)
                : readNumbers(name);
    }

    List<String> readStrings(String name) {
        Column<?> column = findColumn(name);
        return IntStream.range(0, column.size())
                .mapToObj(row -> column.isMissing(row) ? "" : column.getString(row))
                .toList();
    }

    boolean holdsDates(String name) {
        Column<?> column = findColumn(name);
        return column instanceof DateColumn || column instanceof DateTimeColumn || column instanceof InstantColumn;
    }

    boolean holdsCategories(String name) {
        Column<?> column = findColumn(name);
        return !(column instanceof NumericColumn<?> || column instanceof BooleanColumn || holdsDates(name));
    }

    private AxisHints adaptHints(AxisHints hints, @Nullable String name) {
        if (name != null && holdsCategories(name)) {
            return new AxisHints(
                    hints.label(),
                    AxisHints.ValueType.INDEX,
                    CategoryCodes.encode(readStrings(name)).names(),
                    AxisHints.Padding.HALF_STEP);
        }
        return name != null && holdsDates(name) ? AxisHints.of(hints.label(), AxisHints.ValueType.DATE) : hints;
    }

    /** Text and booleans are categories, and so are few distinct values of an integer column without missing values. */
    private MarkColoring readColoring(String name) {
        Column<?> column = findColumn(name);
        if (holdsCategories(name) || column instanceof BooleanColumn) {
            return MarkColoring.of(readStrings(name));
        }
        boolean isInteger = column.type().equals(ColumnType.INTEGER)
                || column.type().equals(ColumnType.LONG)
                || column.type().equals(ColumnType.SHORT);
        return MarkColoring.of(
                isInteger && column.countMissing() == 0 ? readNumbers(name).to(DType.I64) : readNumbers(name));
    }

    private Column<?> findColumn(String name) {
        if (!table.containsColumn(name)) {
            throw PlotArguments.badArgument(
                    operation, "no column is named \"" + TerminalSanitizer.sanitize(name) + "\"; " + describeColumns());
        }
        return table.column(name);
    }

    private String describeColumns() {
        return "the table has "
                + TerminalSanitizer.sanitize(
                        table.columnNames().stream().limit(50).collect(Collectors.joining(", ")))
                + (table.columnCount() > 50 ? " and more" : "");
    }
}
