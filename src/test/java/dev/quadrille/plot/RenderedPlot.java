package dev.quadrille.plot;

import dev.quadrille.plot.axis.AxisTransform;
import dev.quadrille.plot.export.SvgWriter;
import dev.quadrille.plot.layout.PlotAxis;
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.geom.Rectangle2D;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.jfree.chart.ChartRenderingInfo;
import org.w3c.dom.Document;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.SAXException;

/** A rendered plot whose pixels are addressed by data coordinates. */
final class RenderedPlot {
    private final Plot plot;
    private final BufferedImage image;
    private final Rectangle2D area;

    RenderedPlot(Plot plot) {
        this.plot = plot;
        ChartRenderingInfo info = new ChartRenderingInfo(null);
        image = new BufferedImage(plot.width() * 2, plot.height() * 2, BufferedImage.TYPE_INT_RGB);
        Graphics2D graphics = image.createGraphics();
        graphics.scale(2, 2);
        plot.chart().draw(graphics, new Rectangle2D.Double(0, 0, plot.width(), plot.height()), info);
        graphics.dispose();
        area = info.getPlotInfo().getDataArea();
    }

    static Document renderSvg(Plot plot) {
        try {
            return DocumentBuilderFactory.newDefaultNSInstance()
                    .newDocumentBuilder()
                    .parse(new ByteArrayInputStream(SvgWriter.write(plot.getChart())));
        } catch (ParserConfigurationException | SAXException | IOException failure) {
            throw new AssertionError(failure);
        }
    }

    /** Returns the content of every SVG text element, in drawing order. */
    static List<String> extractTexts(Plot plot) {
        NodeList texts = renderSvg(plot).getElementsByTagName("text");
        return IntStream.range(0, texts.getLength())
                .mapToObj(index -> texts.item(index).getTextContent())
                .toList();
    }

    /** Returns the SVG text element whose content is {@code text}. */
    static Element findText(Plot plot, String text) {
        NodeList elements = renderSvg(plot).getElementsByTagName("text");
        return IntStream.range(0, elements.getLength())
                .mapToObj(index -> (Element) elements.item(index))
                .filter(element -> element.getTextContent().equals(text))
                .findFirst()
                .orElseThrow(() -> new AssertionError(text + " is not in " + extractTexts(plot)));
    }

    /** Returns the number of pixels that have exactly {@code color}. */
    long countPixels(Color color) {
        return Arrays.stream(image.getRGB(0, 0, image.getWidth(), image.getHeight(), null, 0, image.getWidth()))
                .filter(argb -> argb == color.getRGB())
                .count();
    }

    Color getCenterColor() {
        return new Color(image.getRGB(image.getWidth() / 2, image.getHeight() / 2));
    }

    Rectangle2D area() {
        return area;
    }

    AxisTransform x() {
        return ((PlotAxis) plot.chart().getXYPlot().getDomainAxis()).createTransform(area);
    }

    AxisTransform y() {
        return ((PlotAxis) plot.chart().getXYPlot().getRangeAxis()).createTransform(area);
    }

    Color getColorAt(double x, double y) {
        return new Color(image.getRGB((int) (x().toPixel(x) * 2), (int) (y().toPixel(y) * 2)));
    }

    /** Returns whether the pixel is chromatic, which means data: the background, grid and frame are gray. */
    boolean hasDataAt(double x, double y) {
        Color color = getColorAt(x, y);
        return Math.abs(color.getRed() - color.getBlue()) > 30;
    }
}
