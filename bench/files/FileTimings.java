import static dev.quadrille.Workbench.load;
import static dev.quadrille.Workbench.matrix;
import static dev.quadrille.Workbench.save;

import dev.quadrille.matrix.Matrix;
import dev.quadrille.session.Output;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Quadrille's side of compare.py. Takes {@code load} or {@code save}, the file to read, the file to write, a count of
 * calls, and a .npy file for the resulting values. Prints the peak KiB after the first call, then the seconds of each call.
 */
class FileTimings {
    void main(String[] arguments) throws IOException, InterruptedException {
        Output.install(_ -> {});
        Path input = Path.of(arguments[1]);
        Path output = Path.of(arguments[2]);
        boolean isSave = arguments[0].equals("save");
        // Starts the session and waits for its background initialization, as importing pandas starts the peer.
        Matrix source = isSave ? load(input) : matrix("0 1").exp().eval();
        List<Object> results = new ArrayList<>();
        for (int call = 0; call < Integer.parseInt(arguments[3]); call++) {
            // Releases the previous result, as Python's reference counting does immediately.
            System.gc();
            Files.deleteIfExists(output);
            long start = System.nanoTime();
            if (isSave) {
                save(source, output);
            } else {
                load(input).eval();
            }
            results.add((System.nanoTime() - start) / 1e9);
            if (call == 0) {
                results.addFirst(readPeakKibibytes());
            }
        }
        save(load(isSave ? output : input), Path.of(arguments[4]));
        results.forEach(System.out::println);
    }

    private static String readPeakKibibytes() throws IOException {
        return Files.readAllLines(Path.of("/proc/self/status")).stream()
                .filter(line -> line.startsWith("VmHWM"))
                .findFirst()
                .orElseThrow()
                .replaceAll("\\D", "");
    }
}
