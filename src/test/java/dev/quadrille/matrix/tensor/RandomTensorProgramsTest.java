package dev.quadrille.matrix.tensor;

import static dev.quadrille.Workbench.*;

import dev.quadrille.matrix.Matrix;
import dev.quadrille.testing.NumPyComparison;
import dev.quadrille.testing.OnEveryDevice;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;

/** Seeded chains of views, broadcasts, reductions and writes, on real and complex matrices of 2 to 5 dimensions. */
class RandomTensorProgramsTest {
    private static final int PROGRAM_COUNT = Integer.getInteger("quadrille.tensorPrograms", 16);
    private static final int STEP_COUNT = 6;
    private static final int MAX_DIMENSIONS = 5;

    private final NumPyComparison numpy = new NumPyComparison();
    private final Random random = new Random(Long.getLong("quadrille.tensorSeed", 1));
    private int inputCount;

    @OnEveryDevice
    void programsMatchNumPy(@TempDir Path directory) {
        seed(1);
        // A GPU driver takes far longer than LLVM to compile a kernel.
        boolean isCpu = session().device().name().equals("cpu");
        int programCount = isCpu ? PROGRAM_COUNT : PROGRAM_COUNT / 8;
        for (int program = 0; program < programCount; program++) {
            long[] shape = random.longs(3 + random.nextInt(2), 1, 7).toArray();
            Matrix x = createInput(shape, program % 3 == 1);
            numpy.execute("x = " + getLastInput());
            for (int step = 0; step < (isCpu ? STEP_COUNT : STEP_COUNT / 2); step++) {
                x = applyRandomStep(x);
            }
            numpy.expect(x, "x if 'program " + program + "' else 0");
        }
        numpy.verify(directory);
    }

    private Matrix applyRandomStep(Matrix x) {
        int axis = random.nextInt(x.ndim());
        long size = x.shape()[axis];
        return switch (random.nextInt(14)) {
            case 0, 1 -> {
                List<Integer> axes =
                        new ArrayList<>(IntStream.range(0, x.ndim()).boxed().toList());
                Collections.shuffle(axes, random);
                yield mirror(x.permute(axes.stream().mapToInt(Integer::intValue).toArray()), "x.transpose(%s)", axes);
            }
            case 2 -> {
                String selection = createSelection(x);
                yield mirror(x.slice(selection), "x[%s]", selection);
            }
            case 3, 4 -> {
                Matrix other = createInput(createBroadcastShape(x.shape()), false);
                yield mirror(x.mul(other).add(1), "x * %s + 1", getLastInput());
            }
            case 5 -> mirror(x.sub(x.mean(axis).mul(0.5)), "x - x.mean(%d, keepdims=True) * 0.5", axis);
            case 6 -> mirror(x.cumsum(axis), "x.cumsum(%d)", axis);
            case 7 -> {
                String selection = createSelection(x);
                Matrix values =
                        createInput(createBroadcastShape(x.slice(selection).shape()), false);
                numpy.execute("x = x.copy(); x[%s] = %s".formatted(selection, getLastInput()));
                yield x.set(selection, values);
            }
            case 8 -> mirror(concat(axis, x, x.flip(axis)), "np.concatenate([x, np.flip(x, %d)], %1$d)", axis);
            case 9 -> mirror(x.take(row(size - 1, 0, -1), axis), "x.take([%d, 0, -1], %d)", size - 1, axis);
            case 10 ->
                x.ndim() == MAX_DIMENSIONS
                        ? mirror(x.reshape(size, -1), "x.reshape(%d, -1)", size)
                        : mirror(stack(axis, x, x.neg()), "np.stack([x, -x], %d)", axis);
            case 11 -> mirror(x.reshape(-1, size, 1), "x.reshape(-1, %d, 1)", size);
            case 12 -> mirror(x.matmul(x.t()).mul(0.1), "x @ x.swapaxes(-1, -2) * 0.1");
            default -> applyStencil(x);
        };
    }

    /** Writes the difference of two diagonally shifted blocks to one of them. */
    private Matrix applyStencil(Matrix x) {
        String lower = Arrays.stream(x.shape())
                .mapToObj(size -> size > 1 ? ":-1" : ":")
                .collect(Collectors.joining(","));
        String upper = lower.replace(":-1", "1:");
        numpy.execute("x = x.copy(); x[%s] = x[%1$s] - 2 * x[%s]".formatted(upper, lower));
        return x.set(upper, x.slice(upper).sub(x.slice(lower).mul(2)));
    }

    private Matrix mirror(Matrix result, String expression, Object... arguments) {
        numpy.execute("x = " + expression.formatted(arguments));
        return random.nextInt(4) == 0 ? result.eval() : result;
    }

    private String createSelection(Matrix x) {
        List<String> parts = new ArrayList<>();
        int remainingCount = x.ndim();
        for (long size : x.shape()) {
            List<String> choices =
                    size > 2 ? List.of(":", "1:", "1:-1", "::2", "::-1", "-2::-2") : List.of(":", "::-1");
            boolean isIndex = remainingCount > 2 && random.nextInt(6) == 0;
            remainingCount -= isIndex ? 1 : 0;
            parts.add(
                    isIndex
                            ? Long.toString(random.nextLong(-size, size))
                            : choices.get(random.nextInt(choices.size())));
        }
        return String.join(", ", parts);
    }

    private long[] createBroadcastShape(long[] shape) {
        return Arrays.stream(shape)
                .skip(random.nextInt(shape.length - 1))
                .map(size -> random.nextInt(3) == 0 ? 1 : size)
                .toArray();
    }

    private Matrix createInput(long[] shape, boolean isComplex) {
        inputCount++;
        return numpy.define(getLastInput(), (isComplex ? complex(randn(shape), randn(shape)) : randn(shape)).eval());
    }

    private String getLastInput() {
        return "input" + inputCount;
    }
}
