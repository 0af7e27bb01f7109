package dev.quadrille.formula;

import static dev.quadrille.formula.NumPyLibrary.define;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.Edge;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.ops.MatrixCombinations;
import dev.quadrille.matrix.ops.MatrixFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** NumPy's functions that reshape, join and rearrange arrays. */
final class NumPyLayout {
    private NumPyLayout() {}

    static void defineFunctions() {
        defineReshaping();
        define(
                "np.concatenate",
                "arrays axis",
                call -> call.find("axis") == PythonConstant.NONE
                        ? concatenateMapped(call, "arrays", array -> array.reshape(-1), 0)
                        : concatenate(call.getArrays("arrays"), call.getLong("axis", 0)));
        define("np.stack", "arrays axis", call -> {
            long axis = call.getLong("axis", 0);
            return concatenateMapped(call, "arrays", array -> insertAxis(array, axis), axis);
        });
        define("np.vstack", "tup", call -> concatenateMapped(call, "tup", array -> padRank(array, 2), 0));
        define(
                "np.hstack",
                "tup",
                call -> concatenateMapped(
                        call,
                        "tup",
                        array -> padRank(array, 1),
                        call.getArrays("tup").getFirst().getRank() < 2 ? 0 : 1));
        define(
                "np.column_stack",
                "tup",
                call -> concatenateMapped(
                        call, "tup", array -> array.getRank() < 2 ? FormulaArray.of(array.toColumn()) : array, 1));
        define(
                "np.append",
                "arr values axis",
                call -> concatenate(
                        List.of(call.getArrayForAxis("arr"), call.getArrayForAxis("values")), call.getLong("axis", 0)));
        define("np.tile", "A reps", NumPyLayout::tile);
        define("np.repeat", "a repeats axis", NumPyLayout::repeat);
        define("np.roll", "a shift axis", NumPyLayout::roll);
        define("np.flip", "m axis", call -> {
            FormulaArray array = call.getArray("m");
            for (long axis : call.has("axis")
                    ? call.getLongs("axis")
                    : LongStream.range(0, array.getRank()).toArray()) {
                array = reverseAxis(array, axis);
            }
            return array;
        });
        define("np.flipud", "m", call -> reverseAxis(call.getArray("m"), 0));
        define("np.fliplr", "m", call -> reverseAxis(call.getArray("m"), 1));
        define("np.pad", "array pad_width mode * constant_values", NumPyLayout::pad);
        define(
                "np.take",
                "a indices axis",
                call -> selectAlong(call.getArrayForAxis("a"), call.getLong("axis", 0), call.getArray("indices")));
        define("np.take_along_axis", "arr indices axis", call -> {
            FormulaArray array = call.getArray("arr");
            return array.getRank() == 1
                    ? selectAlong(array, 0, call.getArray("indices"))
                    : call.invoke("takeAlong", array, call.getArray("indices"), call.getLong("axis", -1));
        });
        define("np.delete", "arr obj axis", call -> {
            FormulaArray array = call.getArrayForAxis("arr");
            int axis = call.getAxis(array, 0);
            FormulaArray isKept = FormulaArray.of(MatrixFactory.full(array.getShape()[axis], 1, 1L, DType.BOOL), 1);
            ArraySelection.of(
                            isKept,
                            List.of(call.get("obj") instanceof SliceValue slice ? slice : call.getArray("obj")),
                            true)
                    .write(false);
            return selectAlong(array, axis, isKept);
        });
        define("np.fill_diagonal", "a val", call -> {
            FormulaArray array = call.getArray("a");
            FormulaArray indices =
                    call.invoke("arange", LongStream.of(array.getShape()).min().orElse(0));
            ArraySelection.of(array, List.of(indices, indices), true).write(call.get("val"));
            return PythonConstant.NONE;
        });
        define("ndarray.fill", "a value", call -> {
            ArraySelection.of(call.getArray("a"), List.of(PythonConstant.ELLIPSIS), true)
                    .write(call.get("value"));
            return PythonConstant.NONE;
        });
    }

    private static void defineReshaping() {
        define("np.reshape", "a shape order", call -> reshape(call, call.getLongs("shape")));
        define("ndarray.reshape", "a *shape order", call -> reshape(call, call.getLongs("shape")));
        define("np.ravel", "a order", call -> reshape(call, -1));
        define(
                "ndarray.flatten",
                "a order",
                call -> FormulaArray.of(reshape(call, -1).flatten(), 1));
        define("ndarray.itemsize", "a", call ->
                (long) call.getArray("a").getType().bytes());
        define(
                "ndarray.nbytes",
                "a",
                call -> call.getArray("a").getSize()
                        * call.getArray("a").getType().bytes());
        define("np.transpose", "a axes", NumPyLayout::transpose);
        define("ndarray.transpose", "a *axes", NumPyLayout::transpose);
        define("np.swapaxes", "a axis1 axis2", call -> {
            FormulaArray array = call.getArray("a");
            int first = ArrayShapes.resolveAxis(call.getLong("axis1"), array.getRank());
            int second = ArrayShapes.resolveAxis(call.getLong("axis2"), array.getRank());
            return array.permute(IntStream.range(0, array.getRank())
                    .map(axis -> axis == first ? second : axis == second ? first : axis)
                    .toArray());
        });
        define("np.squeeze", "a axis", call -> {
            FormulaArray array = call.getArray("a");
            return array.reshape(
                    call.has("axis")
                            ? ArrayShapes.splice(array.getShape(), call.getAxis(array, 0), 1)
                            : LongStream.of(array.getShape())
                                    .filter(size -> size != 1)
                                    .toArray());
        });
        define("np.expand_dims", "a axis", call -> {
            FormulaArray array = call.getArray("a");
            long[] axes = call.getLongs("axis");
            int rank = array.getRank() + axes.length;
            for (long axis : LongStream.of(axes)
                    .map(each -> ArrayShapes.resolveAxis(each, rank))
                    .sorted()
                    .toArray()) {
                array = insertAxis(array, axis);
            }
            return array;
        });
        define("ndarray.item", "a *index", call -> {
            FormulaArray array = call.getArray("a");
            List<Object> index = LongStream.of(call.getLongs("index"))
                    .<Object>mapToObj(each -> each)
                    .toList();
            var element = (FormulaArray)
                    (index.isEmpty()
                            ? array
                            : SubscriptEvaluator.select(index.size() == 1 ? array.reshape(-1) : array, index, true));
            return element.getType().isFloating() || element.getSize() != 1
                    ? call.callJava("item", element)
                    : element.getType().isComplex() ? element.reshape() : FormulaValues.readScalar(element);
        });
        define("np.atleast_1d", "a", call -> padRank(call.getArray("a"), 1));
        define("np.atleast_2d", "a", call -> padRank(call.getArray("a"), 2));
        define(
                "np.broadcast_to",
                "array shape",
                call -> Broadcasting.broadcastTo(call.getArray("array"), call.getLongs("shape")));
        define(
                "np.shape",
                "a",
                call -> LongStream.of(call.getArray("a").getShape()).boxed().toList());
        define("np.size", "a", call -> call.getArray("a").getSize());
        define("np.ndim", "a", call -> (long) call.getArray("a").getRank());
        define("ndarray.tolist", "a", call -> toNestedList(call.getArray("a")));
    }

    /** Column-major order gives a copy, as it does in NumPy for a row-major array. */
    private static FormulaArray reshape(NumPyCall call, long... shape) {
        FormulaArray array = call.getArray("a");
        if (!call.has("order") || call.getChoice("order", "C", "F").equals("C")) {
            return array.reshape(shape);
        }
        long[] reversed = new long[shape.length];
        Arrays.setAll(reversed, axis -> shape[shape.length - 1 - axis]);
        return array.transpose().reshape(reversed).transpose().copy();
    }

    private static Object toNestedList(Object value) {
        return value instanceof FormulaArray array && array.getRank() > 0
                ? FormulaValues.toList(array).stream()
                        .map(NumPyLayout::toNestedList)
                        .collect(Collectors.toCollection(ArrayList::new))
                : FormulaValues.readScalar(value);
    }

    private static FormulaArray transpose(NumPyCall call) {
        FormulaArray array = call.getArray("a");
        long[] axes = call.has("axes") ? call.getLongs("axes") : new long[0];
        if (axes.length == 0) {
            return array.transpose();
        }
        int[] order = LongStream.of(axes)
                .mapToInt(axis -> ArrayShapes.resolveAxis(axis, array.getRank()))
                .distinct()
                .toArray();
        if (order.length != axes.length || order.length != array.getRank()) {
            throw call.createError("axes=" + ArrayShapes.formatShape(axes) + " must list each axis once");
        }
        return array.permute(order);
    }

    private static FormulaArray insertAxis(FormulaArray array, long axis) {
        return array.reshape(
                ArrayShapes.splice(array.getShape(), ArrayShapes.resolveAxis(axis, array.getRank() + 1), 0, 1));
    }

    static FormulaArray padRank(FormulaArray array, long minRank) {
        return array.getRank() >= minRank ? array : padRank(insertAxis(array, 0), minRank);
    }

    private static FormulaArray concatenateMapped(
            NumPyCall call, String name, UnaryOperator<FormulaArray> reshaper, long axis) {
        return concatenate(call.getArrays(name).stream().map(reshaper).toList(), axis);
    }

    static FormulaArray concatenate(List<FormulaArray> arrays, long axis) {
        int rank = arrays.getFirst().getRank();
        for (FormulaArray array : arrays) {
            if (array.getRank() != rank) {
                throw new FormulaException(
                        ErrorCode.SHAPE_MISMATCH,
                        "cannot join the shapes " + arrays.getFirst().formatShape() + " and " + array.formatShape()
                                + "; np.column_stack and np.vstack join a vector with a matrix");
            }
        }
        List<Matrix> pieces = arrays.stream()
                .map(array -> rank == 1 ? array.flatten() : array.getMatrix())
                .toList();
        return FormulaArray.of(
                MatrixCombinations.concat(ArrayShapes.resolveAxis(axis, rank), pieces)
                        .copy(),
                rank);
    }

    static FormulaArray selectAlong(FormulaArray array, long axis, Object selector) {
        List<Object> selectors =
                new ArrayList<>(Collections.nCopies(ArrayShapes.resolveAxis(axis, array.getRank()), SliceValue.ALL));
        selectors.add(selector);
        return ArraySelection.of(array, selectors, true).read();
    }

    private static FormulaArray reverseAxis(FormulaArray array, long axis) {
        return selectAlong(array, axis, new SliceValue(null, null, -1));
    }

    static FormulaArray createIndices(long count) {
        return FormulaArray.of(MatrixFactory.arange(0, count, 1).to(DType.I64), 1);
    }

    private static FormulaArray tile(NumPyCall call) {
        long[] counts = call.getLongs("reps");
        FormulaArray array = padRank(call.getArray("A"), counts.length).copy();
        for (int i = 0; i < counts.length; i++) {
            int axis = array.getRank() - counts.length + i;
            long length = array.getShape()[axis];
            if (counts[i] != 1 && length > 0) {
                FormulaArray indices = createIndices(ArrayShapes.multiplySizes(new long[] {length, counts[i]}));
                array = selectAlong(array, axis, call.invoke("mod", indices, length));
            }
        }
        return array;
    }

    private static FormulaArray repeat(NumPyCall call) {
        FormulaArray array = call.getArrayForAxis("a");
        int axis = call.getAxis(array, 0);
        long length = array.getShape()[axis];
        long[] counts = call.getLongs("repeats");
        if ((counts.length != 1 && counts.length != length)
                || LongStream.of(counts).anyMatch(count -> count < 0)) {
            throw call.createError("repeats must be one count, or " + length + " counts, and none may be negative");
        }
        if (counts.length == 1) {
            FormulaArray indices = createIndices(ArrayShapes.multiplySizes(new long[] {length, counts[0]}));
            return selectAlong(array, axis, call.invoke("floorDiv", indices, Math.max(counts[0], 1)));
        }
        FormulaValues.checkLength((long) LongStream.of(counts).asDoubleStream().sum());
        long[] indices = LongStream.range(0, length)
                .flatMap(index -> LongStream.generate(() -> index).limit(counts[(int) index]))
                .toArray();
        return selectAlong(array, axis, FormulaArray.of(FormulaValues.createIntegerColumn(indices), 1));
    }

    private static FormulaArray roll(NumPyCall call) {
        FormulaArray array = call.getArrayForAxis("a");
        long[] shifts = call.getLongs("shift");
        long[] axes = call.has("axis") ? call.getLongs("axis") : new long[1];
        if (shifts.length != 1 && shifts.length != axes.length) {
            throw call.createError("shift has " + shifts.length + " values for " + axes.length + " axes");
        }
        for (int i = 0; i < axes.length; i++) {
            long shift = shifts[i % shifts.length];
            int axis = ArrayShapes.resolveAxis(axes[i], array.getRank());
            long length = array.getShape()[axis];
            array = array.getRank() <= 2
                    ? FormulaArray.of(
                            array.toColumn().roll(axis == 0 ? shift : 0, axis == 1 ? shift : 0), array.getRank())
                    : selectAlong(
                            array, axis, call.invoke("mod", call.invoke("sub", createIndices(length), shift), length));
        }
        return call.has("axis")
                ? array
                : FormulaArray.ofShape(array.getMatrix(), call.getArray("a").getShape());
    }

    private static FormulaArray pad(NumPyCall call) {
        FormulaArray array = call.getArray("array");
        int rank = array.getRank();
        long[] widths = DoubleStream.of(Broadcasting.broadcastTo(call.getArray("pad_width"), new long[] {rank, 2})
                        .flatten()
                        .toVector())
                .mapToLong(width -> (long) width)
                .toArray();
        String mode = call.getChoice("mode", "constant", "edge", "symmetric", "wrap", "reflect");
        if (rank > 2 || mode.equals("reflect") || !FormulaValues.isScalar(call.get("constant_values", 0L))) {
            for (int axis = 0; axis < rank; axis++) {
                array = padAxis(call, array, axis, widths[2 * axis], widths[2 * axis + 1]);
            }
            return array;
        }
        widths = Arrays.copyOf(widths, 4);
        Object fill = switch (mode) {
            case "edge" -> Edge.NEAREST;
            case "symmetric" -> Edge.REFLECT;
            case "wrap" -> Edge.WRAP;
            default -> FormulaValues.readScalar(call.get("constant_values", 0L));
        };
        FormulaArray padded =
                call.invoke("pad", FormulaArray.of(array.toColumn()), widths[0], widths[1], widths[2], widths[3], fill);
        return FormulaArray.of(padded.getMatrix(), rank);
    }

    private static FormulaArray padAxis(NumPyCall call, FormulaArray array, int axis, long before, long after) {
        long length = array.getShape()[axis];
        if (before < 0 || after < 0 || length == 0) {
            throw call.createError("cannot pad an axis of length " + length + " by " + before + " and " + after);
        }
        Matrix indices = createIndices(before + length + after).getMatrix().sub(before);
        Matrix clamped = indices.maximum(0).minimum(length - 1);
        String mode = call.get("mode", "constant").toString();
        long period = mode.equals("reflect") ? Math.max(2 * length - 2, 1) : 2 * length;
        Matrix phase = indices.mod(period);
        Matrix sources = switch (mode) {
            case "wrap" -> indices.mod(length);
            case "reflect" -> phase.minimum(phase.rsub(period));
            case "symmetric" -> phase.minimum(phase.rsub(period - 1));
            default -> clamped;
        };
        FormulaArray padded = selectAlong(array, axis, FormulaArray.of(sources, 1));
        if (!mode.equals("constant")) {
            return padded;
        }
        long[] maskShape = new long[array.getRank()];
        Arrays.setAll(maskShape, each -> each == axis ? indices.size() : 1);
        Matrix constants = Broadcasting.broadcastTo(
                        FormulaValues.toArray(call.get("constant_values", 0L)), new long[] {array.getRank(), 2})
                .getMatrix()
                .to(array.getType());
        return call.invoke(
                "where",
                FormulaArray.ofShape(indices.eq(clamped), maskShape),
                padded,
                FormulaArray.ofShape(constants.row(axis).takeCols(indices.ge(0).to(DType.I64)), maskShape));
    }
}
