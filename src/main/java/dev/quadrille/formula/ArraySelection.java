package dev.quadrille.formula;

import static dev.quadrille.matrix.complex.ComplexParts.mapParts;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.Range;
import dev.quadrille.matrix.ops.GatherOps;
import dev.quadrille.matrix.ops.MatrixFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The elements of an array that a subscript selects. */
final class ArraySelection {
    /** Up to this many indexed rows are written one by one, which does not touch the other rows. */
    private static final int MAX_SEPARATE_WRITES = 8;

    private final FormulaArray array;
    private final boolean isNumPyMode;

    /** In order: a {@code Long}, {@link SliceValue} or {@link FormulaArray} for each axis, and any {@code None}. */
    private final List<Object> selectors = new ArrayList<>();

    /** The sizes of the indexed axes; those of the stored matrix if a vector has two subscripts. */
    private long[] shape;

    private @Nullable FormulaArray fullMask;

    private ArraySelection(FormulaArray array, boolean isNumPyMode) {
        this.array = array;
        this.isNumPyMode = isNumPyMode;
        this.shape = array.getShape();
    }

    static ArraySelection of(FormulaArray array, List<Object> subscripts, boolean isNumPyMode) {
        var selection = new ArraySelection(array, isNumPyMode);
        Object first = subscripts.isEmpty() ? PythonConstant.NONE : subscripts.getFirst();
        if (subscripts.size() == 1 && isColumnNames(first)) {
            selection.addSelectors(List.of(SliceValue.ALL, first));
        } else if (subscripts.size() == 1 && first instanceof List<?> tuple && !(first instanceof ArrayList<?>)) {
            selection.addSelectors(List.copyOf(tuple));
        } else if (subscripts.size() == 1 && first instanceof FormulaArray mask && selection.isFullMask(mask)) {
            selection.fullMask = mask;
        } else {
            selection.addSelectors(subscripts);
        }
        return selection;
    }

    private static boolean isColumnNames(Object selector) {
        return selector instanceof String
                || (selector instanceof List<?> items
                        && !items.isEmpty()
                        && items.stream().allMatch(String.class::isInstance));
    }

    private boolean isFullMask(FormulaArray mask) {
        return mask.getType() == DType.BOOL
                && (mask.getRank() > 1 || array.getRank() == 1 || !isNumPyMode)
                && (array.getRank() == 1
                        ? mask.getSize() == array.getSize() && FormulaArray.isVector(mask.getMatrix())
                        : Arrays.equals(mask.getMatrix().shape(), shape));
    }

    /** Replaces a mask over several axes of a tensor by an index array for each. */
    private List<Object> expandMasks(List<Object> subscripts) {
        List<Object> expanded = new ArrayList<>();
        for (Object subscript : subscripts) {
            if (!(subscript instanceof FormulaArray mask && mask.getType() == DType.BOOL && mask.getRank() > 1)) {
                expanded.add(subscript);
                continue;
            }
            int axis = expanded.contains(PythonConstant.ELLIPSIS)
                    ? shape.length - mask.getRank() - (subscripts.size() - 1 - subscripts.indexOf(mask))
                    : expanded.size() - Collections.frequency(expanded, PythonConstant.NONE);
            if (axis < 0
                    || !Arrays.equals(
                            Arrays.copyOfRange(shape, Math.min(axis, shape.length), axis + mask.getRank()),
                            mask.getShape())) {
                throw createMaskError(mask, axis);
            }
            expanded.addAll(NumPySearching.findNonzero(mask));
        }
        return expanded;
    }

    private FormulaException createMaskError(FormulaArray mask, int axis) {
        return new FormulaException(
                ErrorCode.SHAPE_MISMATCH,
                "a mask of shape " + mask.formatShape() + " does not fit axis " + axis + " of " + array.formatShape());
    }

    private void addSelectors(List<Object> given) {
        List<Object> subscripts = shape.length > 2 ? expandMasks(given) : given;
        int indexedCount = 0;
        for (Object subscript : subscripts) {
            indexedCount += subscript instanceof PythonConstant ? 0 : 1;
        }
        if (indexedCount > shape.length && (!isNumPyMode || array.getRank() == 0)) {
            shape = array.getMatrix().shape();
        }
        if (subscripts.isEmpty() || indexedCount > shape.length) {
            throw SubscriptEvaluator.createIndexError(indexedCount + " indices do not fit the shape "
                    + array.formatShape() + "; index a matrix as x[rows] or x[rows, columns]");
        }
        int axis = 0;
        int omittedCount = shape.length - indexedCount;
        for (Object subscript : subscripts) {
            if (subscript == PythonConstant.ELLIPSIS) {
                selectors.addAll(Collections.nCopies(omittedCount, SliceValue.ALL));
                axis += omittedCount;
                omittedCount = 0;
            } else {
                selectors.add(subscript == PythonConstant.NONE ? subscript : convertSelector(subscript, axis++));
            }
        }
        selectors.addAll(Collections.nCopies(omittedCount, SliceValue.ALL));
    }

    private Object convertSelector(Object selector, int axis) {
        return switch (selector) {
            case SliceValue _ -> selector;
            case Long index -> {
                if (index < -shape[axis] || index >= shape[axis]) {
                    Matrix matrix = array.getMatrix();
                    throw SubscriptEvaluator.createIndexError("index " + index + " is out of range for axis " + axis
                            + " of "
                            + (shape.length == 2 ? matrix.rows() + " x " + matrix.cols() : array.formatShape()));
                }
                yield Math.floorMod(index, shape[axis]);
            }
            case String name when axis == 1 -> findColumn(name);
            case List<?> names
            when axis == 1 && isColumnNames(names) -> {
                // Named columns are selected from every indexed row, instead of being paired with the rows.
                selectors.replaceAll(rows ->
                        rows instanceof FormulaArray indices && indices.getRank() == 1 ? indices.reshape(-1, 1) : rows);
                yield FormulaValues.toArray(
                        names.stream().map(name -> findColumn((String) name)).toList());
            }
            case Range range when range.equals(Range.ALL) -> SliceValue.ALL;
            case Range _, List<?> _ -> convertIndexArray(FormulaValues.toArray(selector), axis);
            case FormulaArray indices -> convertIndexArray(indices, axis);
            default ->
                throw SubscriptEvaluator.createIndexError(FormulaValues.describeValue(selector) + " cannot index axis "
                        + axis + "; give an integer, a slice, indices or a mask");
        };
    }

    private long findColumn(String name) {
        // The matrix reports an unknown name.
        return array.getMatrix()
                .columnNames()
                .indexOf(array.getMatrix().col(name).columnNames().getFirst());
    }

    private FormulaArray convertIndexArray(FormulaArray indices, int axis) {
        Matrix matrix = indices.getMatrix();
        if (matrix.dtype() == DType.BOOL) {
            if (matrix.size() != shape[axis] || !FormulaArray.isVector(matrix)) {
                throw createMaskError(indices, axis);
            }
            return NumPySearching.findFlatNonzero(indices);
        }
        boolean isVector =
                indices.getRank() == 2 && FormulaArray.isVector(matrix) && (!isNumPyMode || indices.isFromJava());
        return isVector ? FormulaArray.of(matrix, 1) : indices;
    }

    FormulaArray read() {
        if (fullMask != null) {
            Matrix matrix = array.getMatrix();
            return FormulaArray.of((matrix.cols() == 1 ? matrix : matrix.flatten()).filterRows(fullMask.flatten()), 1);
        }
        boolean isElement = true;
        for (Object selector : selectors) {
            if (selector instanceof FormulaArray) {
                return gather();
            }
            isElement &= selector instanceof Long;
        }
        return isElement ? readSlices() : array.createView(this::readSlices, this::write);
    }

    /** Returns the slices as text for the stored matrix, keeping every axis. An index array selects its whole axis. */
    private String formatSlices() {
        var text = new StringJoiner(",");
        if (shape.length == 1 && array.isRow()) {
            text.add(":");
        }
        for (Object selector : selectors) {
            switch (selector) {
                case Long index -> text.add(index + ":" + (index + 1));
                case SliceValue slice -> text.add(slice.toString());
                case FormulaArray _ -> text.add(":");
                default -> {}
            }
        }
        return text.length() == 0 ? ":" : text.toString();
    }

    private FormulaArray readSlices() {
        return restoreShape(applySlices(), computeResultShape(new long[0]));
    }

    private Matrix applySlices() {
        for (Object selector : selectors) {
            if (selector instanceof Long || (selector instanceof SliceValue slice && !slice.isAll())) {
                return array.getMatrix().slice(formatSlices());
            }
        }
        return array.getMatrix().copy();
    }

    private static FormulaArray restoreShape(Matrix selected, long[] resultShape) {
        boolean hasShape =
                resultShape.length < 2 ? FormulaArray.isVector(selected) : Arrays.equals(selected.shape(), resultShape);
        return hasShape ? FormulaArray.of(selected, resultShape.length) : FormulaArray.ofShape(selected, resultShape);
    }

    /** {@code indexShape} replaces the axes that have index arrays. */
    private long[] computeResultShape(long[] indexShape) {
        long[] sizes = new long[selectors.size() + indexShape.length];
        int rank = 0;
        boolean hasIndexShape = false;
        int axis = 0;
        for (Object selector : selectors) {
            if (selector == PythonConstant.NONE) {
                sizes[rank++] = 1;
                continue;
            }
            if (selector instanceof SliceValue slice) {
                sizes[rank++] = slice.toRange(shape[axis]).size();
            } else if (selector instanceof FormulaArray && !hasIndexShape) {
                System.arraycopy(indexShape, 0, sizes, rank, indexShape.length);
                rank += indexShape.length;
                hasIndexShape = true;
            }
            axis++;
        }
        return Arrays.copyOf(sizes, rank);
    }

    private FormulaArray gather() {
        if (shape.length <= 2
                && selectors.getFirst() instanceof FormulaArray rows
                && rows.getRank() == 1
                && selectors.size() == shape.length
                && (shape.length == 1 || (selectors.getLast() instanceof SliceValue columns && columns.isAll()))) {
            int axis = shape.length == 1 && array.isRow() ? 1 : 0;
            return FormulaArray.of(array.getMatrix().take(rows.flatten(), axis), shape.length);
        }
        List<Object> axisSelectors =
                selectors.stream().filter(each -> each != PythonConstant.NONE).toList();
        List<FormulaArray> indices = axisSelectors.stream()
                .filter(FormulaArray.class::isInstance)
                .map(FormulaArray.class::cast)
                .toList();
        List<Integer> advancedAxes = IntStream.range(0, shape.length)
                .filter(axis -> !(axisSelectors.get(axis) instanceof SliceValue))
                .boxed()
                .toList();
        boolean isAdjacent = advancedAxes.getLast() - advancedAxes.getFirst() < advancedAxes.size();
        if (shape.length > 2 && (indices.size() > 1 || !isAdjacent)) {
            return gatherAcrossAxes(
                    axisSelectors, Broadcasting.findCommonShape(indices), advancedAxes.getFirst(), isAdjacent);
        }
        Matrix sliced = applySlices();
        long[] indexShape = Broadcasting.findCommonShape(indices);
        if (indices.size() == 2
                && indices.getLast().getRank() == 1
                && Arrays.equals(
                        indices.getFirst().getShape(),
                        new long[] {indices.getFirst().getSize(), 1})) {
            // A column of row indices with a vector of column indices selects a block, which keeps its names.
            return FormulaArray.of(sliced.takeRows(indices.getFirst().flatten())
                    .takeCols(indices.getLast().flatten()));
        }
        Matrix first = Broadcasting.broadcastTo(indices.getFirst(), indexShape).flatten();
        Matrix gathered;
        if (indices.size() == 1) {
            int axis = shape.length == 1 && array.isRow() ? 1 : axisSelectors.indexOf(indices.getFirst());
            gathered = sliced.take(first, axis);
        } else {
            Matrix second =
                    Broadcasting.broadcastTo(indices.getLast(), indexShape).flatten();
            gathered = mapParts(sliced, part -> GatherOps.takeElements("index", part, first, second));
        }
        return restoreShape(gathered, computeResultShape(indexShape));
    }

    /**
     * Merges the axes that have index arrays into one, and gathers from that. The result has {@code indexShape} at
     * {@code position} if those axes are adjacent, and otherwise first.
     */
    private FormulaArray gatherAcrossAxes(
            List<Object> axisSelectors, long[] indexShape, int position, boolean isAdjacent) {
        Matrix sliced = applySlices();
        int[] order = IntStream.range(0, shape.length)
                .boxed()
                .sorted(Comparator.comparing(axis -> !(axisSelectors.get(axis) instanceof FormulaArray)))
                .mapToInt(axis -> axis)
                .toArray();
        Matrix offsets = MatrixFactory.full(1, 1, 0L, DType.I64);
        long mergedLength = 1;
        for (int axis : order) {
            if (axisSelectors.get(axis) instanceof FormulaArray indices) {
                // Gathering from a range checks the bounds, and resolves negative indices.
                Matrix resolved = NumPyLayout.createIndices(shape[axis])
                        .getMatrix()
                        .takeRows(Broadcasting.broadcastTo(indices, indexShape).flatten());
                offsets = offsets.mul(shape[axis]).add(resolved);
                mergedLength *= shape[axis];
            }
        }
        Matrix gathered = sliced.permute(order).reshape(mergedLength, -1).takeRows(offsets);
        if (!isAdjacent) {
            return FormulaArray.ofShape(
                    gathered, ArrayShapes.splice(computeResultShape(new long[0]), 0, 0, indexShape));
        }
        long leadingSize = ArrayShapes.multiplySizes(Arrays.copyOf(sliced.shape(), position));
        return FormulaArray.ofShape(
                gathered.reshape(offsets.size(), leadingSize, gathered.cols() / Math.max(leadingSize, 1))
                        .permute(1, 0, 2),
                computeResultShape(indexShape));
    }

    void write(Object value) {
        Object source = value instanceof Long || value instanceof Double ? value : FormulaValues.toArray(value);
        if (fullMask != null && !(source instanceof FormulaArray values && values.getSize() != 1)) {
            Matrix mask = fullMask.getMatrix().reshape(array.getMatrix().shape());
            array.write(matrix -> {
                switch (source) {
                    case Long number -> matrix.setWhere(mask, number.longValue());
                    case Double number -> matrix.setWhere(mask, number.doubleValue());
                    default -> matrix.setWhere(mask, ((FormulaArray) source).flatten());
                }
            });
            return;
        }
        selectors.replaceAll(selector -> selector instanceof FormulaArray index && index.getRank() == 0
                ? convertSelector(FormulaValues.toLong(index, "an index"), findAxis(index))
                : selector);
        if (fullMask != null || selectors.stream().anyMatch(FormulaArray.class::isInstance)) {
            scatter(FormulaValues.toArray(source));
            return;
        }
        String slices = formatSlices();
        array.write(matrix -> {
            switch (source) {
                case Long number -> matrix.set(slices, number.longValue());
                case Double number -> matrix.set(slices, number.doubleValue());
                default -> matrix.set(slices, alignWithSlices((FormulaArray) source));
            }
        });
    }

    private int findAxis(Object selector) {
        List<Object> before = selectors.subList(0, selectors.indexOf(selector));
        return before.size() - Collections.frequency(before, PythonConstant.NONE);
    }

    /** Returns {@code values} with the axes of the stored matrix, among them those that an integer index removes. */
    private Matrix alignWithSlices(FormulaArray values) {
        if (values.getSize() == 1 && values.getRank() <= 2) {
            return values.getMatrix();
        }
        long[] storedShape = array.getMatrix().shape();
        int axis = shape.length == 1 && array.isRow() ? 1 : 0;
        for (Object selector : selectors) {
            if (selector != PythonConstant.NONE) {
                storedShape[axis] = selector instanceof SliceValue slice
                        ? slice.toRange(storedShape[axis]).size()
                        : 1;
                axis++;
            }
        }
        Matrix fitted = fitValues(values, computeResultShape(new long[0])).getMatrix();
        return Arrays.equals(fitted.shape(), storedShape) ? fitted : fitted.reshape(storedShape);
    }

    /** A vector fits a selection of its length in either orientation. */
    private static FormulaArray fitValues(FormulaArray values, long[] selectedShape) {
        long size = values.getSize();
        boolean isSameVector = FormulaArray.isVector(values.getMatrix())
                && size == ArrayShapes.multiplySizes(selectedShape)
                && LongStream.of(selectedShape).anyMatch(length -> length == size);
        return isSameVector ? values : Broadcasting.broadcastTo(values, selectedShape);
    }

    /** As in NumPy, the last value for a repeated index is kept. */
    private void scatter(FormulaArray values) {
        if (fullMask == null
                && shape.length == array.getRank()
                && selectors.getFirst() instanceof FormulaArray rows
                && rows.getRank() == 1
                && rows.getSize() <= MAX_SEPARATE_WRITES
                && selectors.stream().skip(1).allMatch(SliceValue.class::isInstance)) {
            scatterRows(rows, values);
            return;
        }
        if (array.getSize() > FormulaValues.MAX_LENGTH) {
            throw SubscriptEvaluator.createIndexError("assignment through index arrays is limited to "
                    + FormulaValues.MAX_LENGTH + " elements; write np.where(mask, values, x)");
        }
        long[] storedShape = array.getMatrix().shape();
        var linear = new ArraySelection(
                FormulaArray.of(MatrixFactory.arange(0, array.getSize(), 1).reshape(storedShape), array.getRank()),
                isNumPyMode);
        linear.shape = shape;
        linear.fullMask = fullMask;
        linear.selectors.addAll(selectors);
        FormulaArray selected = linear.read();
        Matrix elements = fitValues(values, selected.getShape()).flatten();
        double[] destinations = selected.flatten().toVector();
        if (destinations.length == 0) {
            return;
        }
        int[] sources = new int[(int) array.getSize()];
        Arrays.fill(sources, -1);
        for (int i = 0; i < destinations.length; i++) {
            sources[(int) destinations[i]] = i;
        }
        Matrix sourceIndices = MatrixFactory.fromRows(new int[][] {sources});
        array.write(matrix -> matrix.setWhere(
                sourceIndices.ge(0).reshape(storedShape),
                elements.takeRows(sourceIndices.maximum(0)).reshape(storedShape)));
    }

    private void scatterRows(FormulaArray rows, FormulaArray values) {
        long[] selectedShape = computeResultShape(rows.getShape());
        FormulaArray source =
                FormulaArray.ofShape(fitValues(values, selectedShape).getMatrix(), selectedShape);
        List<ArraySelection> destinations = new ArrayList<>();
        for (Object row : FormulaValues.toList(FormulaArray.of(rows.getMatrix().to(DType.I64), 1))) {
            List<Object> subscripts = new ArrayList<>(selectors);
            subscripts.set(0, row);
            destinations.add(of(array, subscripts, isNumPyMode));
        }
        for (int i = 0; i < destinations.size(); i++) {
            destinations.get(i).write(of(source, List.of((long) i), true).read());
        }
    }
}
