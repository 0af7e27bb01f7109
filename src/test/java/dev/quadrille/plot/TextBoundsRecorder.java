package dev.quadrille.plot;

import dev.quadrille.plot.text.PlotFont;
import java.awt.Shape;
import java.awt.geom.Rectangle2D;
import java.util.ArrayList;
import java.util.List;
import org.apache.batik.svggen.SVGGraphics2D;
import org.w3c.dom.Document;

/** Records the page bounds of the glyphs of every string that a plot draws. */
final class TextBoundsRecorder extends SVGGraphics2D {
    private final List<Rectangle2D> textBounds = new ArrayList<>();

    private TextBoundsRecorder(Document document) {
        super(document);
    }

    /** Returns the bounds in logical pixels, in drawing order. */
    static List<Rectangle2D> listTextBounds(Plot plot) {
        TextBoundsRecorder recorder = new TextBoundsRecorder(RenderedPlot.renderSvg(plot));
        plot.getChart().drawPage(recorder);
        return recorder.textBounds;
    }

    @Override
    public void drawString(String text, float x, float y) {
        Shape outline =
                getFont().createGlyphVector(PlotFont.RENDER_CONTEXT, text).getOutline(x, y);
        textBounds.add(getTransform().createTransformedShape(outline).getBounds2D());
    }
}
