package dev.quadrille.display;

import static dev.quadrille.Workbench.arange;
import static dev.quadrille.Workbench.explain;
import static dev.quadrille.Workbench.latex;
import static dev.quadrille.Workbench.matrix;
import static dev.quadrille.Workbench.profile;
import static dev.quadrille.Workbench.session;
import static dev.quadrille.Workbench.shade;
import static dev.quadrille.Workbench.svd;
import static dev.quadrille.Workbench.zeros;
import static dev.quadrille.testing.MatrixAssertions.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.matrix.Matrix;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tech.tablesaw.api.DoubleColumn;
import tech.tablesaw.api.IntColumn;
import tech.tablesaw.api.StringColumn;
import tech.tablesaw.api.Table;

class RichDisplayTest {
    @Test
    void columnNamesAreHtmlEscaped() {
        String html = renderHtml(matrix("1 2").withColumnNames("<b>x</b>", "a & \"b\""));
        assertThat(html)
                .contains("<th>&lt;b&gt;x&lt;/b&gt;</th><th>a &amp; &quot;b&quot;</th>")
                .doesNotContain("<b>");
    }

    @Test
    void largeMatrixPreviewDoesNotMaterializeIt() {
        var column = arange(100_000);
        long before = session().stats().liveBytes();
        String html = renderHtml(column.add(column.t()));
        assertThat(html).contains("100000 x 100000", "<th>99999</th>", "<td>199998</td></tr></tbody>", "⋮", "⋯");
        assertThat(session().stats().liveBytes() - before).isLessThan(10_000_000);
    }

    @Test
    void emptyMatrixShowsShape() {
        assertThat(renderHtml(zeros(0, 3))).contains("0 x 3", "<tbody></tbody>");
    }

    @Test
    void factorizationShowsEachNamedFactor() {
        assertThat(renderHtml(svd(matrix("3 0; 0 2"))))
                .containsSubsequence("u()", "<table", "s()", "<table", "vt()", "<table");
    }

    @Test
    void longTableIsElidedAndEscaped() {
        var table = Table.create(
                IntColumn.indexColumn("n", 100, 0), StringColumn.create("note", Collections.nCopies(100, "<i>")));
        assertThat(renderHtml(table))
                .contains("100 x 2", "<td>99</td><td>&lt;i&gt;</td>", "⋮")
                .doesNotContain("<td>50</td>");
    }

    @Test
    void tableAlignsDecimalPoints() {
        var table = Table.create(DoubleColumn.create("depth", 18.0, 7.25));
        assertThat(PlainText.of(table)).isEqualTo("2 x 1 table\n  depth\n  18.00\n   7.25");
    }

    @Test
    void mapOfMatricesShowsEachWithItsKey() {
        var named = Map.of("<w>", matrix("1 2"));
        assertThat(renderHtml(named)).contains("<b>&lt;w&gt;</b>", "<td>2</td>");
        assertThat(PlainText.of(named)).startsWith("<w>: 1 x 2 F64");
    }

    @Test
    void arrayOutputIsTruncated() {
        assertThat(PlainText.of(new double[][] {{1, 2}, null})).isEqualTo("[[1.0, 2.0], null]");
        assertThat(PlainText.of(new int[1_000_000])).hasSizeLessThan(10_000).endsWith(" more]");
    }

    @Test
    void shadeOpacityFollowsValueAndHueFollowsSign() {
        assertThat(renderHtml(shade(matrix("1 2 3 nan"))))
                .containsSubsequence("206,0.00)\">1<", "206,0.30)\">2<", "206,0.60)\">3<", "<td>NaN<");
        assertThat(renderHtml(shade(matrix("-1 2")))).containsSubsequence("206,0.30)\">-1<", "64,0.60)\">2<");
        assertThat(renderHtml(shade(matrix("7 7")))).doesNotContain("background");
    }

    @Test
    void shadeAlongAxisScalesEachColumnOrRow() {
        var values = matrix("1 10; 2 20");
        assertThat(renderHtml(shade(values, 0))).contains("0.00)\">10<", "0.60)\">2<");
        assertThat(renderHtml(shade(values, 1))).contains("0.60)\">10<", "0.00)\">2<");
        assertFails(ErrorCode.BAD_ARGUMENT, () -> shade(values, 2), "axis");
    }

    @Test
    void latexFormatsExponentsInfinitiesAndEllipses() {
        assertThat(latex(matrix("1.5e-7 -inf; 2e12 1"))).hasToString("""
                \\left[\\begin{array}{rr}
                1.5 \\times 10^{-7} & -\\infty \\\\
                2.0 \\times 10^{12} & 1 \\times 10^{0}
                \\end{array}\\right]""");
        assertThat(latex(zeros(100, 100)).toString()).contains("{rrrrrrrrrrr}", "0 & \\cdots & 0", "\\ddots");
    }

    @Test
    void latexEscapesNames() {
        assertThat(latex(matrix("1 2").withColumnNames("a_b $%", "}\\input")).toString())
                .contains("\\text{a}\\_\\text{b }\\$\\% & \\}{\\backslash}\\text{input} \\\\ \\hline");
    }

    @Test
    void planListsKernelsWithEscapedSource() {
        var unevaluated = matrix("1 2").exp().sum();
        assertThat(renderHtml(explain(unevaluated, "cuda")))
                .containsSubsequence("<ol><li>", "exp", "<pre>", "&lt;", "</pre>");
    }

    @Test
    void profileRendersTableOfKernels() {
        assertThat(renderHtml(profile(() -> matrix("1 2").exp())))
                .containsSubsequence("<th>calls</th>", "<td>1</td>", "exp");
    }

    @Test
    void listOfMatricesRendersOneTableEach() {
        assertThat(renderHtml(List.of(matrix("1"), matrix("2"))))
                .containsSubsequence("<td>1</td>", "<table", "<td>2</td>");
    }

    @Test
    void controlCharactersInNamesAndValuesAreReplaced() {
        String name = "a\033b\u0085c\u2028d";
        Matrix named = matrix("1").withColumnNames(name);

        assertThat(List.of(named, Map.of(name, named), Table.create(StringColumn.create("x", name))))
                .allSatisfy(value ->
                        assertThat(PlainText.of(value)).contains("a b c d").doesNotContain(name));
        assertThat(Latex.of(named).toString()).contains("a b c d");
        assertFails(ErrorCode.BAD_INDEX, () -> named.col("x"), "a b c d");
    }

    private static String renderHtml(Object value) {
        return RichDisplay.render(value).data().get("text/html");
    }
}
