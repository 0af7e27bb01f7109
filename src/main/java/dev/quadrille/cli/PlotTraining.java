package dev.quadrille.cli;

import static dev.quadrille.Workbench.grid;
import static dev.quadrille.Workbench.heatmap;
import static dev.quadrille.Workbench.hist;
import static dev.quadrille.Workbench.linspace;
import static dev.quadrille.Workbench.plot;
import static dev.quadrille.Workbench.scatter;

import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.plot.Plot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The part of the AOT cache's training run that loads Java 2D, JFreeChart and the writers of each format. */
final class PlotTraining {
    private PlotTraining() {}

    static void run() throws IOException {
        Matrix x = linspace(0, 10, 100);
        Path directory = Files.createTempDirectory("quadrille-training");
        try {
            Plot figure = grid(
                    2,
                    2,
                    plot(x, x.sin()).title("Line").label("$x_0$"),
                    scatter(x, x).xLabel("x"),
                    hist(x),
                    heatmap(x.mul(x.t())));
            for (String name : List.of("plot.png", "plot.svg", "plot.pdf")) {
                figure.save(directory.resolve(name));
                Files.delete(directory.resolve(name));
            }
            plot(x, x.sin()).title("Line").xLabel("x").yLabel("y").png();
        } catch (QuadrilleException missingFonts) {
            // The cache is still useful on a system that cannot draw.
            System.out.println(missingFonts.getMessage());
        } finally {
            Files.delete(directory);
        }
    }
}
