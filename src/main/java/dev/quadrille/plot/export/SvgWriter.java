package dev.quadrille.plot.export;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.plot.layout.FigureChart;
import dev.quadrille.plot.layout.PageSize;
import dev.quadrille.plot.text.PlotFont;
import dev.quadrille.plot.text.TextLine;
import java.awt.Font;
import java.awt.Image;
import java.awt.image.BufferedImage;
import java.awt.image.RenderedImage;
import java.io.ByteArrayOutputStream;
import java.util.Base64;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.transform.TransformerException;
import javax.xml.transform.TransformerFactory;
import javax.xml.transform.dom.DOMSource;
import javax.xml.transform.stream.StreamResult;
import org.apache.batik.svggen.DOMGroupManager;
import org.apache.batik.svggen.DefaultImageHandler;
import org.apache.batik.svggen.SVGGeneratorContext;
import org.apache.batik.svggen.SVGGraphics2D;
import org.apache.batik.util.SVGConstants;
import org.w3c.dom.Document;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;

/** Renders a plot as a self-contained SVG file, with labels as text elements. */
public final class SvgWriter {
    private static final String FONT_FAMILY = "font-family";

    private SvgWriter() {}

    public static byte[] write(FigureChart chart) {
        PageSize size = chart.size();
        try {
            Document document = DocumentBuilderFactory.newDefaultInstance()
                    .newDocumentBuilder()
                    .getDOMImplementation()
                    .createDocument(SVGConstants.SVG_NAMESPACE_URI, "svg", null);
            SVGGeneratorContext context = SVGGeneratorContext.createDefault(document);
            context.setComment(null);
            context.setImageHandler(new DataUriImageHandler());
            SVGGraphics2D graphics = new AnchoringGraphics(context);
            graphics.setSVGCanvasSize(size.round());
            chart.drawPage(graphics);
            Element root = graphics.getRoot();
            root.setAttribute(
                    "viewBox", "0 0 " + context.doubleString(size.width()) + " " + context.doubleString(size.height()));
            if (size.isMetric()) {
                root.setAttribute("width", context.doubleString(size.width() / PageSize.PIXELS_PER_MILLIMETER) + "mm");
                root.setAttribute(
                        "height", context.doubleString(size.height() / PageSize.PIXELS_PER_MILLIMETER) + "mm");
            }
            NodeList texts = root.getElementsByTagName("text");
            for (int index = 0, count = texts.getLength(); index < count; index++) {
                ((Element) texts.item(index)).setAttribute(FONT_FAMILY, PlotFont.CSS_FAMILIES);
            }
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            TransformerFactory.newDefaultInstance()
                    .newTransformer()
                    .transform(new DOMSource(root), new StreamResult(bytes));
            return bytes.toByteArray();
        } catch (ParserConfigurationException | TransformerException failure) {
            throw new QuadrilleException(
                    ErrorCode.WRITE_FAILED, "save", "cannot serialize the SVG: " + failure.getMessage(), failure);
        }
    }

    private static final class AnchoringGraphics extends SVGGraphics2D implements TextLine.AnchoredTextTarget {
        AnchoringGraphics(SVGGeneratorContext context) {
            super(context, false);
        }

        @Override
        public void drawAnchored(String text, double x, double baseline, double anchor) {
            getDOMGroupManager().addElement(createText(text, x, baseline, anchor), DOMGroupManager.FILL);
        }

        @Override
        public void drawFitted(String text, double left, double baseline, double width, int fontStyle) {
            // Centering halves the error in viewers that ignore textLength.
            Element element = createText(text, left + width / 2, baseline, 0.5);
            element.setAttribute("textLength", getGeneratorContext().doubleString(width));
            element.setAttribute("lengthAdjust", "spacingAndGlyphs");
            if ((fontStyle & Font.ITALIC) != 0) {
                element.setAttribute("font-style", "italic");
            }
            if ((fontStyle & Font.BOLD) != 0) {
                element.setAttribute("font-weight", "bold");
            }
            getDOMGroupManager().addElement(element, DOMGroupManager.FILL);
        }

        private Element createText(String text, double x, double baseline, double anchor) {
            Element element = getDOMFactory().createElementNS(SVGConstants.SVG_NAMESPACE_URI, "text");
            element.setAttribute("x", getGeneratorContext().doubleString(x));
            element.setAttribute("y", getGeneratorContext().doubleString(baseline));
            element.setAttribute("text-anchor", anchor == 0 ? "start" : anchor == 1 ? "end" : "middle");
            element.setAttributeNS(SVGConstants.XML_NAMESPACE_URI, SVGConstants.XML_SPACE_QNAME, "preserve");
            element.setTextContent(text);
            return element;
        }
    }

    /** Embeds images as data URIs. Batik's handler requires batik-codec, which depends on most of Batik. */
    private static final class DataUriImageHandler extends DefaultImageHandler {
        @Override
        protected void handleHREF(Image image, Element element, SVGGeneratorContext context) {
            handleHREF((RenderedImage) image, element, context);
        }

        @Override
        protected void handleHREF(RenderedImage image, Element element, SVGGeneratorContext context) {
            String data = "data:image/png;base64,"
                    + Base64.getEncoder()
                            .encodeToString(PngWriter.encode((BufferedImage) image, PageSize.PIXELS_PER_INCH));
            element.setAttributeNS(SVGConstants.XLINK_NAMESPACE_URI, SVGConstants.XLINK_HREF_QNAME, data);
        }
    }
}
