package dev.quadrille.formula;

import static dev.quadrille.formula.NumPyLibrary.define;

import dev.quadrille.graph.DType;
import dev.quadrille.matrix.Matrix;
import java.util.ArrayList;
import java.util.List;

/** NumPy's functions that sort, search and count. */
final class NumPySearching {
    private static final long DEFAULT_BIN_COUNT = 10;

    private NumPySearching() {}

    static void defineFunctions() {
        for (String name : List.of("sort", "argsort")) {
            define("np." + name, "a axis kind", call -> sortAlongAxis(call, name));
        }
        define("ndarray.sort", "a axis kind", call -> {
            call.getArray("a").replaceElements(sortAlongAxis(call, "sort"));
            return PythonConstant.NONE;
        });
        define(
                "np.where",
                "condition x y",
                call -> call.has("x")
                        ? call.invoke("where", toMask(call, "condition"), call.getOperand("x"), call.getOperand("y"))
                        : findNonzero(toMask(call, "condition")));
        define("np.nonzero", "a", call -> findNonzero(toMask(call, "a")));
        define("np.flatnonzero", "a", call -> findFlatNonzero(toMask(call, "a")));
        define(
                "np.argwhere",
                "a",
                call -> FormulaValues.toArray(findNonzero(toMask(call, "a"))).transpose());
        define("np.unravel_index", "indices shape", call -> {
            FormulaArray indices = call.getArray("indices");
            long[] shape = call.getLongs("shape");
            Matrix isOutOfRange =
                    indices.getMatrix().lt(0).or(indices.getMatrix().ge(ArrayShapes.multiplySizes(shape)));
            if (isOutOfRange.any().getLong(0) != 0) {
                throw call.createError("an index is out of range for the shape " + ArrayShapes.formatShape(shape));
            }
            return unravel(indices, shape);
        });
        define("np.unique", "ar return_index return_inverse return_counts", NumPySearching::findUnique);
        define("np.bincount", "x weights minlength", call -> {
            Matrix labels = call.getArray("x").flatten();
            long classCount = Math.max(
                    call.getLong("minlength", 0),
                    labels.size() == 0 ? 0 : labels.max().getLong(0) + 1);
            return FormulaArray.of(
                    call.has("weights")
                            ? call.getArray("weights").flatten().to(DType.F64).groupSum(labels, classCount)
                            : labels.bincount(classCount),
                    1);
        });
        define("np.searchsorted", "a v side", call -> {
            FormulaArray values = call.getArray("v");
            FormulaArray indices =
                    call.invoke("searchsorted", call.getArray("a"), values, call.getChoice("side", "left", "right"));
            return FormulaArray.ofShape(indices.getMatrix(), values.getShape());
        });
        define(
                "np.digitize",
                "x bins",
                call -> FormulaArray.ofShape(
                        call.invoke("digitize", call.getArray("x"), call.getArray("bins"))
                                .getMatrix(),
                        call.getArray("x").getShape()));
        define("np.histogram", "a bins range", call -> {
            Object bins = call.has("bins") ? call.getOperand("bins") : DEFAULT_BIN_COUNT;
            if (call.has("range") && bins instanceof Long count) {
                List<Object> bounds = FormulaValues.toList(call.get("range"));
                bins = call.invoke(
                        "linspace",
                        FormulaValues.readScalar(bounds.getFirst()),
                        FormulaValues.readScalar(bounds.getLast()),
                        count + 1);
            }
            Object histogram = call.callJava(
                    "histogram", FormulaArray.of(call.getArray("a").flatten(), 1), bins);
            Matrix counts = call.invoke("counts", histogram).flatten();
            Matrix edges = call.invoke("edges", histogram).flatten();
            return List.of(FormulaArray.of(counts, 1), FormulaArray.of(edges, 1));
        });
        define("np.isin", "element test_elements", call -> {
            FormulaArray elements = call.getArray("element");
            Matrix isEqual = elements.flatten()
                    .eq(call.getArray("test_elements").flatten().t());
            return FormulaArray.ofShape(isEqual.any(1), elements.getShape());
        });
    }

    private static Object findUnique(NumPyCall call) {
        FormulaArray array = call.getArray("ar");
        FormulaArray elements = FormulaArray.of(array.flatten(), 1);
        FormulaArray sorted = call.invoke("sort", elements, 0L);
        FormulaArray distinct = call.invoke("unique", sorted);
        List<FormulaArray> results = new ArrayList<>(List.of(distinct));
        if (call.getFlag("return_index", false)) {
            results.add(NumPyLayout.selectAlong(
                    call.invoke("argsort", elements, 0L), 0, call.invoke("searchsorted", sorted, distinct)));
        }
        if (call.getFlag("return_inverse", false)) {
            results.add(FormulaArray.ofShape(
                    call.invoke("searchsorted", distinct, elements).getMatrix(), array.getShape()));
        }
        if (call.getFlag("return_counts", false)) {
            results.add(countRuns(sorted.getMatrix()));
        }
        return results.size() == 1 ? distinct : List.copyOf(results);
    }

    /** An explicit {@code axis=None} sorts the flattened array. */
    private static FormulaArray sortAlongAxis(NumPyCall call, String name) {
        FormulaArray array = call.find("axis") != null ? call.getArrayForAxis("a") : call.getArray("a");
        return call.invoke(name, array, call.getLong("axis", -1));
    }

    private static FormulaArray toMask(NumPyCall call, String name) {
        FormulaArray array = call.getArray(name);
        return array.getType() == DType.BOOL ? array : call.invoke("ne", array, 0L);
    }

    static FormulaArray findFlatNonzero(FormulaArray mask) {
        return FormulaArray.of(mask.flatten().find().col(0).withColumnNames(), 1);
    }

    static List<FormulaArray> findNonzero(FormulaArray mask) {
        return unravel(findFlatNonzero(mask), mask.getShape());
    }

    private static List<FormulaArray> unravel(FormulaArray flatIndices, long[] shape) {
        FormulaArray[] indices = new FormulaArray[shape.length];
        Matrix remaining = flatIndices.getMatrix();
        for (int axis = shape.length - 1; axis >= 0; axis--) {
            indices[axis] = FormulaArray.of(remaining.mod(Math.max(shape[axis], 1)), flatIndices.getRank());
            remaining = remaining.floorDiv(Math.max(shape[axis], 1));
        }
        return List.of(indices);
    }

    /** Returns the length of each run of equal elements in the column {@code sorted}. All NaNs form one run. */
    private static FormulaArray countRuns(Matrix sorted) {
        if (sorted.size() == 0) {
            return FormulaArray.of(sorted.to(DType.I64), 1);
        }
        Matrix previous = sorted.slice(":-1");
        Matrix startsRun = sorted.slice("1:").ne(previous).and(previous.eq(previous));
        return FormulaArray.of(startsRun.to(DType.I64).pad(1, 0, 0, 0).cumsum(0).bincount(), 1);
    }
}
