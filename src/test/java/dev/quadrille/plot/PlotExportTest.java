package dev.quadrille.plot;

import static dev.quadrille.Workbench.*;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quadrille.testing.TestCommand;
import java.awt.Color;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openpdf.text.pdf.PdfObject;
import org.openpdf.text.pdf.PdfReader;
import org.openpdf.text.pdf.PdfString;
import org.openpdf.text.pdf.parser.PdfTextExtractor;
import org.w3c.dom.Document;
import org.w3c.dom.Element;

class PlotExportTest {
    private static final String MARKUP = "<script>a(1)</script> ]]> &amp; \"(x\\";

    private final Plot plot = heatmap(matrix("1 2; 3 4")).size(400, 300);

    @TempDir
    Path directory;

    @Test
    void pngHasTwiceLogicalSizeAndWhiteBackground() throws IOException {
        Path file = directory.resolve("plot.PNG");
        plot.save(file.toString());
        BufferedImage image = ImageIO.read(file.toFile());
        assertThat(List.of(image.getWidth(), image.getHeight())).containsExactly(800, 600);
        assertThat(new Color(image.getRGB(0, 0))).isEqualTo(Color.WHITE);
        assertThat(file).hasBinaryContent(plot.png());
    }

    @Test
    void svgEscapesTextAndEmbedsImages() {
        Plot labeled = plot.title(MARKUP).xLabel("温度 Привет 😀").yLabel("bell\u0007half\uD83D.");
        Document svg = RenderedPlot.renderSvg(labeled);
        assertThat(RenderedPlot.extractTexts(labeled)).contains(MARKUP, "温度 Привет 😀", "bell half .");
        assertThat(svg.getElementsByTagName("script").getLength()).isZero();
        assertThat(((Element) svg.getElementsByTagName("image").item(0)).getAttribute("xlink:href"))
                .startsWith("data:image/png;base64,");
        assertThat(svg.getDocumentElement().getAttribute("viewBox")).isEqualTo("0 0 400 300");
    }

    @Test
    void pdfTextIsExtractable() throws IOException {
        Path file = directory.resolve("plot.pdf");
        plot.title(MARKUP).xLabel("Привет αβγ").yLabel("速度").save(file);
        try (PdfReader pdf = new PdfReader(Files.readAllBytes(file))) {
            assertThat(pdf.getPageSize(1).getWidth()).isEqualTo(300);
            assertThat(new PdfTextExtractor(pdf).getTextFromPage(1)).contains(MARKUP, "Привет αβγ");
            String actual =
                    new String(new PdfString("速度", PdfObject.TEXT_UNICODE).getBytes(), StandardCharsets.ISO_8859_1);
            assertThat(new String(pdf.getPageContent(1), StandardCharsets.ISO_8859_1))
                    .contains("/ActualText(" + actual + ")");
        }
    }

    @Test
    void unknownFormatOrMissingDirectoryWritesNothing() {
        assertThatThrownBy(() -> plot.save(directory.resolve("plot.jpg"))).hasMessageContaining(".png, .svg or .pdf");
        assertThatThrownBy(() -> plot.save(directory.resolve("absent/plot.png")))
                .hasMessageContaining("directory does not exist");
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void headlessWithoutFontsRendersOrNamesMissingPackages() throws IOException {
        Path file = directory.resolve("titled.png");
        TestCommand.Result result = TestCommand.of(
                        directory,
                        Path.of(System.getProperty("java.home"), "bin", "java"),
                        "-Duser.home=" + directory,
                        "-cp",
                        System.getProperty("java.class.path"),
                        TitledPlot.class.getName(),
                        file)
                .withEnvironment("DISPLAY", "")
                .withEnvironment(
                        "FONTCONFIG_FILE",
                        Files.writeString(directory.resolve("fonts.conf"), "<fontconfig></fontconfig>"))
                .run("");
        if (result.status() == 0) {
            assertThat(ImageIO.read(file.toFile()).getWidth()).isEqualTo(1440);
        } else {
            assertThat(result.err()).contains("QuadrilleException", "fontconfig and fonts-dejavu-core");
        }
    }

    /** Runs in a separate JVM, because font discovery happens once per process. */
    static final class TitledPlot {
        static void main(String[] arguments) {
            plot(column(1, 2)).title("Titled").save(arguments[0]);
        }
    }
}
