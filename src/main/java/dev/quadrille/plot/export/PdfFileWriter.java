package dev.quadrille.plot.export;

import dev.quadrille.plot.layout.FigureChart;
import dev.quadrille.plot.style.Theme;
import dev.quadrille.plot.text.PlotFont;
import dev.quadrille.plot.text.TextLine;
import java.awt.Color;
import java.awt.Font;
import java.awt.Graphics2D;
import java.awt.Paint;
import java.awt.font.TextLayout;
import java.awt.geom.AffineTransform;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.openpdf.text.Document;
import org.openpdf.text.Rectangle;
import org.openpdf.text.pdf.BaseFont;
import org.openpdf.text.pdf.FontMapper;
import org.openpdf.text.pdf.PdfContentByte;
import org.openpdf.text.pdf.PdfDictionary;
import org.openpdf.text.pdf.PdfGraphics2D;
import org.openpdf.text.pdf.PdfName;
import org.openpdf.text.pdf.PdfObject;
import org.openpdf.text.pdf.PdfString;
import org.openpdf.text.pdf.PdfWriter;

/** Renders a plot as a one-page PDF file with an embedded font. */
public final class PdfFileWriter {
    private static final float POINTS_PER_PIXEL = 72f / 96;

    private PdfFileWriter() {}

    public static byte[] write(FigureChart chart) {
        Rectangle page = new Rectangle(
                (float) chart.size().width() * POINTS_PER_PIXEL,
                (float) chart.size().height() * POINTS_PER_PIXEL);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        Document document = new Document(page);
        PdfWriter writer = PdfWriter.getInstance(document, bytes);
        document.open();
        Graphics2D graphics = new SearchableGraphics(writer.getDirectContent(), page, loadEmbeddedFont());
        graphics.scale(POINTS_PER_PIXEL, POINTS_PER_PIXEL);
        chart.drawPage(graphics);
        graphics.dispose();
        document.close();
        return bytes.toByteArray();
    }

    private static BaseFont loadEmbeddedFont() {
        try {
            return BaseFont.createFont(
                    PlotFont.RESOURCE, BaseFont.IDENTITY_H, BaseFont.EMBEDDED, false, PlotFont.readBytes(), null);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private record SingleFontMapper(BaseFont font) implements FontMapper {
        @Override
        public BaseFont awtToPdf(Font ignored) {
            return font;
        }

        @Override
        public Font pdfToAwt(BaseFont ignored, int size) {
            return PlotFont.getBundledFont().deriveFont((float) size);
        }
    }

    /**
     * Draws text that the embedded font lacks, or that needs shaping, as outlines from system fonts. Transparent
     * placeholder characters carry the text as ActualText, so that it remains searchable and selectable.
     */
    private static final class SearchableGraphics extends PdfGraphics2D {
        private static final String PLACEHOLDER = "n";

        SearchableGraphics(PdfContentByte content, Rectangle page, BaseFont font) {
            super(content, page.getWidth(), page.getHeight(), new SingleFontMapper(font), false, false, 0);
        }

        @Override
        public void drawString(String text, float x, float y) {
            if (PlotFont.canDisplay(text) && !Font.textRequiresLayout(text.toCharArray(), 0, text.length())) {
                super.drawString(text, x, y);
                return;
            }
            TextLayout layout = new TextLayout(text, getFont(), PlotFont.RENDER_CONTEXT);
            fill(layout.getOutline(AffineTransform.getTranslateInstance(x, y)));
            PdfDictionary properties = new PdfDictionary();
            properties.put(PdfName.ACTUALTEXT, new PdfString(text, PdfObject.TEXT_UNICODE));
            Paint previousPaint = getPaint();
            setPaint(Theme.withOpacity(Color.BLACK, 0));
            getContent().beginMarkedContentSequence(PdfName.SPAN, properties, true);
            double placeholderCount = layout.getAdvance()
                    / TextLine.of(PLACEHOLDER, getFont().getSize2D()).width();
            super.drawString(PLACEHOLDER.repeat(Math.max(1, (int) placeholderCount)), x, y);
            getContent().endMarkedContentSequence();
            setPaint(previousPaint);
        }
    }
}
