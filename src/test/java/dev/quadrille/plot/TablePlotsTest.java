package dev.quadrille.plot;

import static dev.quadrille.plot.PlotAssertions.assertRejected;
import static dev.quadrille.plot.RenderedPlot.extractTexts;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.io.Tables;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import org.junit.jupiter.api.Test;
import tech.tablesaw.api.DateColumn;
import tech.tablesaw.api.DateTimeColumn;
import tech.tablesaw.api.DoubleColumn;
import tech.tablesaw.api.StringColumn;
import tech.tablesaw.api.Table;

class TablePlotsTest {
    private final Table table = Table.create(
            DateColumn.create(
                    "day", LocalDate.of(2020, 1, 1), LocalDate.of(2024, 1, 1), null, LocalDate.of(2030, 1, 1)),
            StringColumn.create("site", "north", "$s$", "north", ""),
            DoubleColumn.create("$price$", 1, 5, 3, 9));

    @Test
    void dateColumnsBecomeDaysSince1970() {
        assertThat(Tables.fromTable(table, "day").toVector()).containsExactly(18_262, 19_723, Double.NaN, 21_915);
        Table times = Table.create(DateTimeColumn.create("time", LocalDateTime.of(1969, 12, 31, 6, 0)));
        assertThat(Tables.fromTable(times, "time").item()).isEqualTo(-0.75);
    }

    @Test
    void dateColumnGetsDateAxisAndNamesStayText() {
        assertThat(extractTexts(TablePlotFunctions.plot(table, "day", "$price$")))
                .containsSubsequence("2020", "2030", "day", "$price$");
    }

    @Test
    void colorByAcceptsColumnName() {
        assertThat(extractTexts(
                        TablePlotFunctions.scatter(table, "day", "$price$").colorBy("site")))
                .endsWith("north", "$s$", "missing");
    }

    @Test
    void textColumnGetsCategoryAxis() {
        Plot plot = TablePlotFunctions.scatter(table, "site", "$price$");
        assertThat(extractTexts(plot)).startsWith("north", "$s$", "site");
        RenderedPlot rendered = new RenderedPlot(plot);
        assertThat(List.of(rendered.hasDataAt(0, 3), rendered.hasDataAt(1, 5), rendered.hasDataAt(1, 3)))
                .containsExactly(true, true, false);
        assertThat(extractTexts(TablePlotFunctions.bar(table, "day", "$price$")))
                .startsWith("2020-01-01", "2024-01-01", "2030-01-01", "day");
    }

    @Test
    void boxplotGroupsByCategory() {
        Plot plot = TablePlotFunctions.boxplot(table, "site", "$price$");
        assertThat(extractTexts(plot)).startsWith("north", "$s$", "site").endsWith("$price$");
        RenderedPlot rendered = new RenderedPlot(plot);
        assertThat(List.of(rendered.hasDataAt(0.03, 2.2), rendered.hasDataAt(1.03, 2.2)))
                .containsExactly(true, false);
    }

    @Test
    void invalidColumnsAndMismatchedCategoriesAreRejected() {
        assertRejected(
                ErrorCode.BAD_ARGUMENT,
                "plot: no column is named \"date\"",
                () -> TablePlotFunctions.plot(table, "date", "site"),
                "day, site");
        assertRejected(
                ErrorCode.BAD_ARGUMENT, "hist:", () -> TablePlotFunctions.hist(table, "site"), "must hold numbers");
        Plot sorted = TablePlotFunctions.scatter(table.sortOn("site"), "site", "$price$");
        assertRejected(
                ErrorCode.BAD_ARGUMENT,
                "overlay:",
                () -> TablePlotFunctions.scatter(table, "site", "$price$").overlay(sorted),
                "same categories");
    }
}
