package dev.quadrille.testing;

import static dev.quadrille.Workbench.saveAll;

import dev.quadrille.matrix.Matrix;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;

/** Collects matrices with the NumPy expressions that they should equal, and checks them all in one Python process. */
public final class NumPyComparison {
    private static final String CHECKER = """
            import numpy as np, scipy
            np.seterr(all='ignore')
            globals().update(np.load('matrices.npz'))
            failures = []
            def check(actual, source, tolerance, checks_signs):
                expected = np.asarray(eval(source))
                expected = expected.reshape(-1, 1) if expected.ndim < 2 else expected
                try:
                    assert actual.shape == expected.shape, f'shape {actual.shape}, not {expected.shape}'
                    assert actual.dtype == expected.dtype, f'type {actual.dtype}, not {expected.dtype}'
                    if actual.dtype.kind not in 'fc':
                        return np.testing.assert_array_equal(actual, expected)
                    tolerance *= np.finfo(actual.dtype).eps
                    scale = np.abs(expected[np.isfinite(expected)]).max(initial=0)
                    if not checks_signs:
                        return np.testing.assert_allclose(actual, expected, 0, tolerance * scale)
                    for got, part in (actual.real, expected.real), (actual.imag, expected.imag):
                        bound = tolerance * np.abs(np.nan_to_num(expected * 0.5, posinf=0, neginf=0))
                        close = (got == part) | (np.abs(got - part) <= bound + np.finfo(part.dtype).tiny)
                        bad = ~(np.isnan(part) | (close & (np.signbit(got) == np.signbit(part))))
                        assert not bad.any(), f'at {np.argwhere(bad)[:3].tolist()}: {actual[bad][:3]}, not {expected[bad][:3]}'
                except AssertionError as failure:
                    failures.append(f'{source}: {str(failure)[:500]}')
            """;

    private final Map<String, Matrix> matrices = new LinkedHashMap<>();
    private final StringBuilder script = new StringBuilder(CHECKER);

    /** Makes {@code matrix} available to the expressions as {@code name}, and returns it. */
    public Matrix define(String name, Matrix matrix) {
        matrices.put(name, matrix.copy());
        return matrix;
    }

    /** Runs the Python {@code statement} before the expressions that are added later. */
    public void execute(String statement) {
        script.append(statement).append('\n');
    }

    /** Expects the shape, type and values of {@code expression}, within 200 epsilon of its largest magnitude. */
    public void expect(Matrix actual, String expression) {
        add(actual, expression, 200, false);
    }

    /** Expects each element within 32 epsilon of its own magnitude, and the sign of every part, including zeros. */
    public void expectEachElement(Matrix actual, String expression) {
        add(actual, expression, 32, true);
    }

    /** Evaluates the matrices and the expressions, with {@code directory} for the files, and fails on any mismatch. */
    public void verify(Path directory) {
        String python = Prerequisites.requirePython("numpy", "scipy");
        saveAll(matrices, directory.resolve("matrices.npz"));
        TestCommand.of(directory, python, "-").runSuccessfully(script + "assert not failures, '\\n'.join(failures)\n");
    }

    private void add(Matrix actual, String expression, int epsilonCount, boolean checksSigns) {
        String name = "actual" + matrices.size();
        matrices.put(name, actual.copy());
        execute("check(%s, \"%s\", %d, %s)".formatted(name, expression, epsilonCount, checksSigns ? "True" : "False"));
    }
}
