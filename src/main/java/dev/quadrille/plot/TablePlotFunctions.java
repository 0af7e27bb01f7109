package dev.quadrille.plot;

import dev.quadrille.matrix.Matrix;
import dev.quadrille.plot.data.CategoryCodes;
import dev.quadrille.plot.input.PlotArguments;
import dev.quadrille.plot.input.PlotMatrices;
import dev.quadrille.plot.layer.BarLayer;
import dev.quadrille.plot.layer.BoxLayer;
import tech.tablesaw.api.Table;

/**
 * The free functions that plot the columns of a Tablesaw table by name. A column of dates gets a date axis, and a
 * column of text an axis of categories. {@code colorBy} then accepts the name of another column.
 */
public final class TablePlotFunctions {
    private TablePlotFunctions() {}

    /**
     * A line for each of the columns {@code y} of {@code table}, against the column {@code x}.
     * {@snippet :
     * plot(toTable(matrix("1 2; 2 5; 3 4").withColumnNames("day", "sales")), "day", "sales")
     * }
     */
    public static Plot plot(Table table, String x, String... y) {
        return new PlotColumnReader("plot", table).plotAgainst(x, y, PlotFactory::plot);
    }

    /**
     * A marker for each row of {@code table}, with a series for each of the columns {@code y} against the column {@code x}.
     * {@snippet :
     * scatter(toTable(randn(20, 3).withColumnNames("a", "b", "c")), "a", "b").colorBy("c")
     * }
     */
    public static Plot scatter(Table table, String x, String... y) {
        return new PlotColumnReader("scatter", table).plotAgainst(x, y, PlotFactory::scatter);
    }

    /** A step line for each of the columns {@code y} of {@code table}, against the column {@code x}. */
    public static Plot stairs(Table table, String x, String... y) {
        return new PlotColumnReader("stairs", table).plotAgainst(x, y, PlotFactory::stairs);
    }

    /** Stems for each of the columns {@code y} of {@code table}, against the column {@code x}. */
    public static Plot stem(Table table, String x, String... y) {
        return new PlotColumnReader("stem", table).plotAgainst(x, y, PlotFactory::stem);
    }

    /** The area between the columns {@code low} and {@code high} of {@code table}, against the column {@code x}. */
    public static Plot band(Table table, String x, String low, String high) {
        PlotColumnReader columns = new PlotColumnReader("band", table);
        return columns.bind(
                PlotFactory.band(columns.readPositions(x), columns.readNumbers(low), columns.readNumbers(high)),
                x,
                null);
    }

    /** The column {@code y} of {@code table} against the column {@code x}, with bars of the column {@code error} both ways. */
    public static Plot errorBars(Table table, String x, String y, String error) {
        PlotColumnReader columns = new PlotColumnReader("errorBars", table);
        Matrix errors = columns.readNumbers(error);
        return columns.bind(
                PlotFactory.errorBars(columns.readPositions(x), columns.readNumbers(y), errors, errors), x, null);
    }

    /** A group of bars for each row of {@code table}, named by the column {@code names}, from the columns {@code heights}. */
    public static Plot bar(Table table, String names, String... heights) {
        PlotColumnReader columns = new PlotColumnReader("bar", table);
        Matrix values = columns.readNumbers(heights);
        PlotArguments.checkMarkCount("bar", values.size(), "use plot or hist");
        return columns.bind(
                new Plot(new BarLayer(values, PlotArguments.escapeLabels(columns.readStrings(names))))
                        .xLabel(PlotArguments.escapeLabel(names)),
                null,
                null);
    }

    /** A histogram of each of the {@code columns} of {@code table}, over shared bins. */
    public static Plot hist(Table table, String... columns) {
        PlotColumnReader source = new PlotColumnReader("hist", table);
        boolean hasDates = columns.length == 1 && source.holdsDates(columns[0]);
        Plot plot = PlotFactory.hist(source.readNumbers(columns));
        return hasDates ? plot.xDates() : plot;
    }

    /**
     * A box for each of the {@code columns} of {@code table}. For a column of text followed by a column of numbers, a
     * box of the numbers for each category.
     */
    public static Plot boxplot(Table table, String... columns) {
        PlotColumnReader source = new PlotColumnReader("boxplot", table);
        if (columns.length != 2 || !source.holdsCategories(columns[0])) {
            Matrix values = source.readNumbers(columns);
            return new Plot(new BoxLayer(values, PlotMatrices.getColumnNames(values)));
        }
        CategoryCodes groups = CategoryCodes.encode(source.readStrings(columns[0]));
        Matrix isInGroup = PlotArguments.checkSeriesCount(
                "boxplot",
                groups.codes()
                        .eq(PlotMatrices.indexColumn(groups.names().size()).t()));
        Plot boxes = new Plot(new BoxLayer(
                PlotMatrices.fillUnless(isInGroup, source.readNumbers(columns[1]), Double.NaN), groups.names()));
        return source.bind(
                boxes.xLabel(PlotArguments.escapeLabel(columns[0])).yLabel(PlotArguments.escapeLabel(columns[1])),
                null,
                null);
    }
}
