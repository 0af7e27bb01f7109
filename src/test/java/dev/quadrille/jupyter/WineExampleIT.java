package dev.quadrille.jupyter;

import static dev.quadrille.testing.TestCommand.quadrille;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import dev.quadrille.session.Session;
import dev.quadrille.testing.Prerequisites;
import dev.quadrille.testing.TestCommand.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** A regression on a real file, through each front end. */
@ParameterizedClass
@ValueSource(strings = {"cpu", "opencl"})
class WineExampleIT {
    private static final String EXAMPLE = """
            var wine = load("winequality-red.csv");                    // 1599 x 12, columns keep their names
            var x = wine.slice(":, :-1");
            var z = x.sub(x.mean(0)).div(x.std(0));                    // lazy: fused when a value is needed
            var w = lstsq(hstack(ones(z.rows(), 1), z), wine.col("quality"));
            heatmap(corr(wine)).title("Red wine").save("corr.png");
            System.out.printf(Locale.ROOT, "%.8f %.6f %s%n", w.get(11, 0), corr(wine).get(10, 11), z.device());
            """;

    private static final String NOTEBOOK = """
            {"nbformat": 4, "nbformat_minor": 4,
             "metadata": {"kernelspec": {"name": "quadrille", "display_name": "Quadrille"}},
             "cells": [{"cell_type": "code", "metadata": {}, "execution_count": null, "outputs": [], "source": %s}]}
            """;

    @Parameter
    String device;

    @TempDir
    Path directory;

    @BeforeEach
    void copyDataFile() throws IOException {
        Files.copy(Prerequisites.findSharedData("csv/winequality-red.csv"), directory.resolve("winequality-red.csv"));
        Prerequisites.require(Session.current().devices().names().contains(device), "The device " + device);
    }

    @Test
    void exampleRunsInShell() throws IOException {
        checkOutput(quadrille(directory, "--device", device).runSuccessfully(EXAMPLE));
    }

    @Test
    void exampleRunsAsScript() throws IOException {
        Result result = quadrille(directory, "run", "--device", device, "-").runSuccessfully(EXAMPLE);
        checkOutput(result);
        assertThat(result.out()).hasLineCount(1);
        assertThat(result.err()).isEmpty();
    }

    @Test
    void exampleRunsInNotebook() throws IOException {
        Path notebook =
                Files.writeString(directory.resolve("wine.ipynb"), NOTEBOOK.formatted(new Gson().toJson(EXAMPLE)));
        checkOutput(JupyterClient.createNbconvertCommand(notebook)
                .withEnvironment("QUADRILLE_DEVICE", device)
                .runSuccessfully(""));
    }

    private void checkOutput(Result result) throws IOException {
        assertThat(result.out()).contains("0.29424288 0.476166 " + device);
        assertThat(result.out() + result.err()).doesNotContain("WARNING", "SLF4J");
        assertThat(ImageIO.read(directory.resolve("corr.png").toFile()).getWidth())
                .isGreaterThan(100);
    }
}
