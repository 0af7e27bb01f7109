import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/** The Java worker of compare.py: reads one request per line, and prints the first and the median time in ms. */
abstract class Harness<M> {
    /** One step takes the state, which starts as the first input, and all the inputs. */
    private final Map<String, BiFunction<M, List<M>, M>> steps;

    Harness(Map<String, BiFunction<M, List<M>, M>> steps) {
        this.steps = steps;
    }

    abstract M readMatrix(String device, String file) throws Exception;

    abstract void writeMatrix(M result, String file) throws Exception;

    /** Blocks until {@code result} is evaluated. */
    void awaitResult(M result) {}

    /**
     * A request has these tab-separated fields: device, workload, step count, untimed call count, warm-up seconds,
     * timed call count, result file, input files.
     */
    final void serveRequests() throws Exception {
        for (String request = IO.readln(); request != null; request = IO.readln()) {
            String[] fields = request.split("\t");
            List<M> inputs = new ArrayList<>();
            for (String file : Arrays.copyOfRange(fields, 7, fields.length)) {
                inputs.add(readMatrix(fields[0], file));
            }
            int untimedCallCount = Integer.parseInt(fields[3]);
            double[] callMillis = new double[untimedCallCount + Integer.parseInt(fields[5])];
            for (int call = 0; call < callMillis.length; call++) {
                long warmupDeadline = System.nanoTime() + (long) (Double.parseDouble(fields[4]) * 1e9);
                while (call == untimedCallCount && System.nanoTime() < warmupDeadline) {
                    runSteps(steps.get(fields[1]), inputs, Integer.parseInt(fields[2]));
                }
                long start = System.nanoTime();
                M result = runSteps(steps.get(fields[1]), inputs, Integer.parseInt(fields[2]));
                callMillis[call] = (System.nanoTime() - start) / 1e6;
                if (call == callMillis.length - 1) {
                    writeMatrix(result, fields[6]);
                }
            }
            double firstMillis = callMillis[0];
            Arrays.sort(callMillis, untimedCallCount, callMillis.length);
            IO.println(firstMillis + "\t" + callMillis[(untimedCallCount + callMillis.length) / 2]);
        }
    }

    private M runSteps(BiFunction<M, List<M>, M> step, List<M> inputs, int stepCount) {
        M state = inputs.getFirst();
        for (int stepIndex = 0; stepIndex < stepCount; stepIndex++) {
            state = step.apply(state, inputs);
        }
        awaitResult(state);
        return state;
    }
}
