package dev.quadrille.formula;

import static dev.quadrille.formula.NumPyLibrary.define;
import static dev.quadrille.formula.NumPyLibrary.defineForwarding;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** {@code np.fft}, and NumPy's functions of sampled signals. */
final class NumPySignal {
    private NumPySignal() {}

    static void defineFunctions() {
        for (String name : List.of("fft", "ifft", "rfft", "irfft")) {
            define(
                    "np.fft." + name,
                    "a n axis",
                    call -> call.has("n")
                            ? call.invoke(name, call.getArray("a"), call.getLong("axis", -1), call.getLong("n"))
                            : call.invoke(name, call.getArray("a"), call.getLong("axis", -1)));
        }
        for (String name : List.of("fft2", "ifft2", "fftn", "ifftn")) {
            defineForwarding("np.fft." + name, "a", name);
        }
        for (String name : List.of("fftfreq", "rfftfreq")) {
            define("np.fft." + name, "n d", call -> call.invoke(name, call.getLong("n"), call.getDouble("d", 1)));
        }
        define(
                "np.interp",
                "x xp fp",
                call -> FormulaArray.ofShape(
                        call.invoke("interp", call.getArray("x"), call.getArray("xp"), call.getArray("fp"))
                                .getMatrix(),
                        call.getArray("x").getShape()));
        define("np.unwrap", "p * axis", call -> call.invoke("unwrap", call.getArray("p"), call.getLong("axis", -1)));
        define(
                "np.trapezoid np.trapz",
                "y x dx axis",
                call -> call.invoke(
                        "trapezoid",
                        call.getArray("y"),
                        call.has("x") ? call.getArray("x") : call.getDouble("dx", 1),
                        call.getLong("axis", -1)));
        define("scipy.integrate.cumulative_trapezoid", "y x dx axis initial", call -> {
            long axis = call.getLong("axis", -1);
            FormulaArray sums = call.invoke(
                    "cumulativeTrapezoid",
                    call.getArray("y"),
                    call.has("x") ? call.getArray("x") : call.getDouble("dx", 1),
                    axis);
            return call.has("initial") ? sums : NumPyLayout.selectAlong(sums, axis, new SliceValue(1L, null, 1));
        });
        define("np.gradient", "f *varargs axis", NumPySignal::computeGradient);
    }

    /** Returns one array for a single axis, and otherwise a tuple with one for each. */
    private static Object computeGradient(NumPyCall call) {
        FormulaArray values = call.getArray("f");
        long[] axes = call.has("axis")
                ? call.getLongs("axis")
                : LongStream.range(0, values.getRank()).toArray();
        List<Object> spacings = FormulaValues.toList(call.get("varargs"));
        if (spacings.size() > 1 && spacings.size() != axes.length) {
            throw call.createError("there are " + spacings.size() + " spacings for " + axes.length + " axes");
        }
        List<FormulaArray> gradients = IntStream.range(0, axes.length)
                .mapToObj(i -> {
                    Object spacing = spacings.isEmpty() ? 1.0 : spacings.get(i % spacings.size());
                    return call.invoke(
                            "gradient",
                            values,
                            FormulaValues.isScalar(spacing)
                                    ? FormulaValues.readScalar(spacing)
                                    : FormulaValues.toArray(spacing),
                            axes[i]);
                })
                .toList();
        return gradients.size() == 1 ? gradients.getFirst() : gradients;
    }
}
