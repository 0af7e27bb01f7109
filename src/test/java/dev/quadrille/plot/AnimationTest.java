package dev.quadrille.plot;

import static dev.quadrille.Workbench.*;
import static dev.quadrille.plot.PlotAssertions.assertRejected;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.display.RichDisplay;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.plot.figure.PlotSpec;
import dev.quadrille.plot.figure.SharedRanges;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import javax.imageio.ImageIO;
import javax.imageio.ImageReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.w3c.dom.Element;

class AnimationTest {
    @TempDir
    Path directory;

    @Test
    void gifLoopsAtItsFrameRateWithOneColorScale() throws IOException {
        Matrix state = ones(40, 40);
        Animation animation = animate(
                        3,
                        index -> heatmap(state.assign(ones(40, 40).mul(index)))
                                .colorMap("gray")
                                .size(200, 160))
                .frameRate(4);
        Path file = directory.resolve("frames.gif");
        animation.save(file);
        ImageReader reader = ImageIO.getImageReadersByFormatName("gif").next();
        reader.setInput(ImageIO.createImageInputStream(new ByteArrayInputStream(Files.readAllBytes(file))));
        assertThat(reader.getNumImages(true)).isEqualTo(3);
        assertThat(List.of(
                        reader.read(0).getRGB(0, 0),
                        reader.read(0).getRGB(80, 70),
                        reader.read(1).getRGB(80, 70),
                        reader.read(2).getRGB(80, 70)))
                .containsExactly(0xFFFFFFFF, 0xFF000000, 0xFF808080, 0xFFFFFFFF);
        Element metadata = (Element) reader.getImageMetadata(0).getAsTree("javax_imageio_gif_image_1.0");
        assertThat(((Element) metadata.getElementsByTagName("GraphicControlExtension")
                                .item(0))
                        .getAttribute("delayTime"))
                .isEqualTo("25");
        assertThat(((Element) metadata.getElementsByTagName("ApplicationExtension")
                                .item(0))
                        .getAttribute("applicationID"))
                .isEqualTo("NETSCAPE");
        assertThat(RichDisplay.render(animation).data().get("image/gif"))
                .isEqualTo(Base64.getEncoder().encodeToString(animation.gif()));
    }

    @Test
    void automaticAxisRangesCoverAllFrames() {
        List<PlotSpec> frames = SharedRanges.shareAcrossFrames(
                List.of(plot(column(0, 1)).getSpec(), plot(column(0, 100)).getSpec()));
        assertThat(frames)
                .allSatisfy(frame -> assertThat(new Plot(frame)
                                .chart()
                                .getXYPlot()
                                .getRangeAxis()
                                .getUpperBound())
                        .isEqualTo(104));
    }

    @Test
    void invalidArgumentsAreRejectedAndWriteNothing() {
        Plot frame = plot(column(0, 1));
        assertRejected(ErrorCode.BAD_ARGUMENT, "animate: frameCount", () -> animate(0, _ -> frame));
        assertRejected(
                ErrorCode.BAD_ARGUMENT,
                "frameRate:",
                () -> animate(1, _ -> frame).frameRate(0));
        assertRejected(
                ErrorCode.BAD_ARGUMENT,
                "save:",
                () -> animate(1, _ -> frame).save(directory.resolve("frames.png")),
                ".gif");
        assertThat(directory).isEmptyDirectory();
    }
}
