package dev.quadrille.plot.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quadrille.plot.input.PlotArguments;
import java.awt.Font;
import java.awt.geom.Rectangle2D;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LabelMarkupTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "cost in $",
                "$5 to $10",
                "$5-$10",
                "US$/CA$",
                "cost ($), price ($)",
                "$/kg and $/m",
                "$$",
                "a_b^c \\alpha"
            })
    void currencyAndUnpairedDollarSignsStayText(String label) {
        assertThat(typeset(label).runs()).extracting(TextBox.Run::text).containsExactly(label);
    }

    @ParameterizedTest
    @ValueSource(strings = {"$x^2$", "\\$\\alpha$", "$\\unknown$ \\", "$\\$"})
    void escapedTextIsLiteral(String text) {
        assertThat(typeset(PlotArguments.escapeLabel(text)).runs())
                .extracting(TextBox.Run::text)
                .containsExactly(text);
    }

    @Test
    void scriptsAreSmallerAndOffsetFromTheBaseline() {
        List<TextBox.Run> runs = typeset("CO$_2$ $\\alpha^{-10}$").runs();
        assertThat(runs).extracting(TextBox.Run::text).containsExactly("CO", "2", " ", "α", "−10");
        assertThat(runs).extracting(run -> Math.signum(run.y())).containsExactly(0.0, 1.0, 0.0, 0.0, -1.0);
        assertThat(runs.get(4).size()).isLessThan(runs.get(3).size());
        assertThat(runs)
                .extracting(TextBox.Run::fontStyle)
                .containsExactly(Font.PLAIN, Font.PLAIN, Font.PLAIN, Font.ITALIC, Font.PLAIN);
    }

    @Test
    void fractionBarSeparatesItsPartsAndRadicalCoversItsArgument() {
        TextBox fraction = typeset("$\\frac{1}{22}$");
        Rectangle2D bar = fraction.shapes().getFirst().getBounds2D();
        assertThat(fraction.runs().getFirst().y()).isLessThan(bar.getMinY());
        assertThat(fraction.runs().getLast().y()
                        - 0.72 * fraction.runs().getLast().size())
                .isGreaterThan(bar.getMaxY());
        TextBox root = typeset("$\\sqrt{22}$");
        TextBox.Run radicand = root.runs().getFirst();
        assertThat(root.shapes()
                        .getFirst()
                        .getBounds2D()
                        .contains(radicand.x(), -0.72 * 12, radicand.measureWidth(), 0.72 * 12))
                .isTrue();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "$\\alpah$|alpha",
                "$x^$|missing",
                "$\\frac{1}{2$|expected }",
                "$a^b^c$|double ^",
                "$x}$|unexpected }",
                "$\beta$|two backslashes",
                "$\\left(x$|expected \\right"
            })
    void invalidMathNamesTheCause(String label, String expected) {
        assertThatThrownBy(() -> LabelMarkup.validate("title", label))
                .hasMessageStartingWith("title: invalid math")
                .hasMessageContaining(expected);
    }

    @Test
    void deepNestingIsRejected() {
        assertThatThrownBy(() -> LabelMarkup.validate("title", "$" + "{".repeat(400) + "x" + "}".repeat(400) + "$"))
                .hasMessageContaining("nesting");
    }

    @Test
    void wrappingDoesNotBreakMath() {
        assertThat(WrappedLabel.wrap("the first $a + b + c$ last\nword", 12, 60).lines())
                .extracting(TextLine::source)
                .containsExactly("the first", "$a + b + c$", "last\nword");
    }

    @Test
    void onlyMissingGlyphsUseTheFallbackFont() {
        List<PlotFont.Segment> segments = PlotFont.splitByFont("CO₂ flux", 12);
        assertThat(segments).extracting(PlotFont.Segment::text).containsExactly("CO", "₂", " flux");
        assertThat(segments)
                .extracting(segment -> segment.font().getFamily().equals("Liberation Sans"))
                .containsExactly(true, false, true);
    }

    private static TextBox typeset(String label) {
        return LabelMarkup.typeset(LabelMarkup.split(label), 12);
    }
}
