package dev.quadrille.cli;

import dev.quadrille.display.RichDisplay;
import dev.quadrille.shell.ScriptSource;
import dev.quadrille.shell.SnippetEvaluator;
import dev.quadrille.shell.SnippetException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** A short workload that the launcher records after a build, so that the AOT cache holds the classes that it loads. */
final class AotTrainingRun {
    private static final String SCRIPT = """
            double half(double x) { return x / 2; }
            var numbers = IntStream.range(0, 9).mapToObj(i -> half(i)).toList();
            for (var number : numbers) { System.out.println("n = " + number); }
            Matrix centred(Matrix x) { return x.sub(x.mean(0)); }
            var scaled = calc("np.sum(np.exp(0.5 * x[1:] @ x.T), axis=1)", Map.of("x", eye(3)));
            centred(eye(3))
            """;

    private static final String SCRIPT_WITH_ARGUMENTS = """
            long count = args.length + 2;
            print(eye(count).add(0.1));
            IO.println(plot(eye(count)).width() / 3.0);
            %%calc
            import numpy as np
            def normalize(v, scale=1):
                return scale * v / np.linalg.norm(v)
            u = np.random.default_rng(0).standard_normal((6, 6))
            history = []
            for i, weight in enumerate(np.linspace(0, 1, 3)):
                u[1:-1, 1:-1] = 0.25 * (u[2:, 1:-1] + u[:-2, 1:-1]) - weight
                u[i] += normalize(u @ np.ones(6)) ** 2
                u[u < 0] *= 0.5
                u[:, [0, 5]] = np.where(u[:, :2] > 1, np.array([1, 2]), np.arange(2))
                if u.max(axis=1, keepdims=True).mean() > 0 and i % 2 == 0:
                    history.append(float(np.concatenate([u[0], np.zeros(2)])[:, None].T.sum()))
            print(f"{max(history):.3f}", np.vstack([u[0], np.argsort(u[1])]).reshape(-1), u.shape)
            """;

    /** Classes that the kernel or a first matrix needs, but that the workload may not load. Some in {@code cluster} need Spark. */
    private static final Pattern PRELOADED_CLASS_FILE =
            Pattern.compile("((?:dev/quadrille/(?!cluster/)|org/zeromq/|zmq/|com/google/gson/).*)\\.class");

    private AotTrainingRun() {}

    static void run() throws Exception {
        NumericTraining.run();
        CsvTraining.run();
        PlotTraining.run();
        runScript();
        try (var evaluator = new SnippetEvaluator()) {
            evaluator.evaluateStartup(QuadrilleInstallation.readStartupScript());
            evaluator.evaluate(
                    new ScriptSource("training", SCRIPT), value -> System.out.println(RichDisplay.render(value)));
            evaluator.createAssistant().findCompletions("Math.sq", "Math.sq".length());
        }
        for (Path jar : QuadrilleInstallation.listJars()) {
            preloadClasses(jar);
        }
        System.setIn(InputStream.nullInputStream());
        QuadrilleInstallation.runShell();
    }

    private static void runScript() throws IOException, SnippetException {
        Path file = Files.writeString(Files.createTempFile("quadrille-training", ".jsh"), SCRIPT_WITH_ARGUMENTS);
        try {
            new QuadrilleCommand().runScript(file.toString(), List.of());
        } finally {
            Files.delete(file);
        }
    }

    private static void preloadClasses(Path jar) throws IOException, ClassNotFoundException {
        try (var archive = new ZipFile(jar.toFile())) {
            for (ZipEntry entry : Collections.list(archive.entries())) {
                Matcher name = PRELOADED_CLASS_FILE.matcher(entry.getName());
                if (name.matches()) {
                    Class.forName(name.group(1).replace('/', '.'), false, AotTrainingRun.class.getClassLoader());
                }
            }
        }
    }
}
