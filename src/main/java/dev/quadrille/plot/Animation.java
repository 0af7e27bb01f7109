package dev.quadrille.plot;

import dev.quadrille.io.AtomicFile;
import dev.quadrille.io.MatrixFiles;
import dev.quadrille.io.format.FileExtension;
import dev.quadrille.plot.export.GifWriter;
import dev.quadrille.plot.figure.ChartBuilder;
import dev.quadrille.plot.figure.PlotSpec;
import dev.quadrille.plot.figure.SharedRanges;
import dev.quadrille.plot.input.PlotArguments;
import dev.quadrille.plot.layout.PageSize;
import dev.quadrille.session.Output;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * An immutable sequence of plots that plays in a notebook and saves as a GIF. All frames have the size of the first,
 * and automatic axis and color ranges cover all frames.
 */
public final class Animation {
    private static final int MAX_FRAMES = 5_000;
    private static final double DEFAULT_FRAME_RATE = 20;

    /** Browsers slow down frames that are shorter than 20 ms. */
    private static final double MAX_FRAME_RATE = 50;

    private final List<PlotSpec> frames;
    private final double framesPerSecond;
    private byte @Nullable [] cachedGif;

    private Animation(List<PlotSpec> frames, double framesPerSecond) {
        this.frames = frames;
        this.framesPerSecond = framesPerSecond;
    }

    static Animation create(int frameCount, IntFunction<Plot> plotAt) {
        PlotArguments.checkRange("animate", "frameCount", frameCount, 1, MAX_FRAMES);
        List<PlotSpec> frames = new ArrayList<>();
        for (int index = 0; index < frameCount; index++) {
            Plot plot = plotAt.apply(index);
            if (plot == null) {
                throw PlotArguments.badArgument(
                        "animate", "the function returned null for frame " + index + "; expected a plot");
            }
            frames.add(plot.getSpec());
        }
        return new Animation(frames, DEFAULT_FRAME_RATE);
    }

    /**
     * Returns a copy that plays {@code framesPerSecond} frames per second, at most 50. The default is 20.
     * {@snippet :
     * animate(3, i -> plot(column(0, i))).frameRate(2)
     * }
     */
    public Animation frameRate(double framesPerSecond) {
        return new Animation(
                frames,
                PlotArguments.checkRange("frameRate", "framesPerSecond", framesPerSecond, 0.01, MAX_FRAME_RATE));
    }

    /** Returns the width in logical pixels. */
    public int width() {
        return frames.getFirst().size().round().width;
    }

    /** Returns the height in logical pixels. */
    public int height() {
        return frames.getFirst().size().round().height;
    }

    /** Returns the bytes of a GIF file that loops. Its resolution is 96 dpi, unless the first frame sets {@code dpi}. */
    public synchronized byte[] gif() {
        if (cachedGif == null) {
            PlotSpec first = frames.getFirst();
            List<PlotSpec> aligned = SharedRanges.shareAcrossFrames(frames);
            cachedGif = GifWriter.write(
                    frames.size(),
                    index -> ChartBuilder.buildChart(aligned.get(index).withPage(page -> {
                        page.size = first.size();
                        page.dpi = Objects.requireNonNullElse(first.page().dpi, PageSize.PIXELS_PER_INCH);
                    })),
                    framesPerSecond);
        }
        return cachedGif.clone();
    }

    /**
     * Atomically writes a {@code .gif} file to {@code path}.
     * {@snippet :
     * animate(3, i -> plot(column(0, i))).save("rising.gif");
     * }
     */
    public void save(String path) {
        save(MatrixFiles.parsePath("save", path));
    }

    /** Atomically writes a {@code .gif} file to {@code path}. */
    public void save(Path path) {
        if (!FileExtension.getLastExtension(path).equals("gif")) {
            throw PlotArguments.badArgument(
                    "save", "unsupported file extension in " + path + "; expected .gif for an animation");
        }
        byte[] bytes = gif();
        AtomicFile.write("save", path, output -> output.write(bytes));
    }

    /** Plays the animation inline in a notebook. Elsewhere it prints how to save it. */
    public void show() {
        Output.current().show(this);
    }

    /** Describes the animation and how to save it, without evaluating any matrix. */
    @Override
    public String toString() {
        return "Animation (" + frames.size() + " frames of "
                + frames.getFirst().figure().description() + ", " + width() + " x " + height()
                + "); save(\"animation.gif\") writes it";
    }
}
