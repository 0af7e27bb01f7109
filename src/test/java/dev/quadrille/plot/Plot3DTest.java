package dev.quadrille.plot;

import static dev.quadrille.Workbench.*;
import static dev.quadrille.plot.PlotAssertions.assertRejected;
import static dev.quadrille.plot.RenderedPlot.extractTexts;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.matrix.Matrix;
import java.awt.Color;
import java.awt.geom.Rectangle2D;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class Plot3DTest {
    private final Matrix ends = column(-1, 1);

    @Test
    void intersectingSurfacesOccludeEachOtherPerPixel() {
        Plot rising = surface(ends, ends, matrix("-1 1; -1 1")).color("red");
        Plot falling = surface(ends, ends, matrix("1 -1; 1 -1")).color("blue");
        Plot fromAbove = rising.overlay(falling).view(-90, 90).hideAxes().size(160, 160);
        assertThat(fromAbove.png())
                .isEqualTo(falling.overlay(rising)
                        .view(-90, 90)
                        .hideAxes()
                        .size(160, 160)
                        .png());
        assertThat(new RenderedPlot(fromAbove.xRange(0, 1)).getCenterColor().getBlue())
                .isZero();
        assertThat(new RenderedPlot(fromAbove.xRange(-1, 0)).getCenterColor().getRed())
                .isZero();
    }

    @Test
    void surfaceHidesLinesAndMarkersBehindItButNotOnIt() {
        Plot plane = surface(ends, ends, zeros(2, 2))
                .color("gray")
                .zRange(-1, 1)
                .hideAxes()
                .size(160, 160);
        Matrix center = column(0, 0);
        Plot below = plane.overlay(plot3(ends.mul(0.5), center, center.sub(0.1))
                .color("red")
                .lineWidth(3)
                .marker("o")
                .opacity(1));
        assertThat(new RenderedPlot(below.view(-60, 60)).countPixels(Color.RED)).isZero();
        assertThat(new RenderedPlot(below.view(-60, -60)).countPixels(Color.RED))
                .isGreaterThan(300);
        assertThat(new RenderedPlot(plane.overlay(
                                plot3(ends, center, center).color("red").lineWidth(3)))
                        .countPixels(Color.RED))
                .isGreaterThan(1000);
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 30_000})
    void nearerMarkersAreDrawnOverFartherOnes(int count) {
        Matrix z = arange(count).mod(2);
        Plot plot = scatter3(z.mul(0), z.mul(0), z)
                .colorBy(z, "low", "high")
                .color("blue", "red")
                .opacity(1)
                .markerSize(9)
                .legend(false)
                .hideAxes()
                .size(160, 160);
        assertThat(new RenderedPlot(plot.view(0, 90)).getCenterColor()).isEqualTo(Color.RED);
        assertThat(new RenderedPlot(plot.view(0, -90)).getCenterColor()).isEqualTo(Color.BLUE);
    }

    @Test
    void axesTakeColumnNamesAndLabelsStayOnThePageFromEveryDirection() {
        Matrix t = linspace(0, 20, 50);
        Plot helix = plot3(t.cos().withColumnNames("east"), t.sin().withColumnNames("north"), t.mul(1000))
                .zLabel("height")
                .size(320, 260);
        assertThat(extractTexts(helix)).contains("east", "north", "height", "10000");
        for (int step = 0; step < 8; step++) {
            assertThat(TextBoundsRecorder.listTextBounds(helix.view(45 * step, 90 - 25 * step)))
                    .isNotEmpty()
                    .allMatch(new Rectangle2D.Double(0, 0, 320, 260)::contains);
        }
    }

    @Test
    void emptyAndAllNaNInputDrawsAxes() {
        for (Matrix values : List.of(zeros(0, 0), zeros(0, 2), full(2, 2, Double.NaN))) {
            assertThat(extractTexts(grid(
                                    2,
                                    4,
                                    surface(values),
                                    plot3(values, values, values),
                                    scatter3(values, values, values),
                                    stem(values),
                                    stairs(values),
                                    band(values, values, values),
                                    errorBars(values, values, values))
                            .dpi(48)))
                    .contains("1.0");
        }
    }

    @Test
    void invalidArgumentsAreRejected() {
        assertRejected(ErrorCode.SHAPE_MISMATCH, "surface:", () -> surface(column(1, 2, 3), ends, eye(2)));
        assertRejected(ErrorCode.SHAPE_MISMATCH, "plot3:", () -> plot3(ends, column(1, 2, 3), ends));
        assertRejected(ErrorCode.BAD_ARGUMENT, "overlay:", () -> surface(eye(2)).overlay(plot(ends)), "3-D");
        assertRejected(ErrorCode.BAD_ARGUMENT, "view:", () -> surface(eye(2)).view(0, 120), "elevation");
        assertRejected(ErrorCode.UNSUPPORTED, "view:", () -> plot(ends).view(0, 0), "surface");
    }
}
