package dev.quadrille.device.cpu.codegen;

import dev.quadrille.device.PageSolver.Routine;
import dev.quadrille.device.cpu.codegen.PageVectors.PageAddresses;
import java.util.List;

/** Emits Gaussian elimination with partial pivoting, or the Cholesky factorization, of one vector of pages. */
final class PageSolverEmitter {
    /** Elimination neither overflows nor underflows if the rows' largest elements and the pivots are this close to 1. */
    private static final double SAFE_MAGNITUDE = 0x1p200;

    /** The range of a partial product of pivots, in which it can be multiplied by one more pivot and row scale. */
    private static final double SAFE_PRODUCT = 0x1p600;

    private static final long HASH_MULTIPLIER = 0x9E3779B97F4A7C15L;
    private static final IrValue ZERO = IrValue.ofIndex(0);

    private final Routine routine;
    private final PageVectors vectors;
    private final FunctionBuilder function;
    private final IrValue order;
    private final IrValue zero;
    private final IrValue one;

    PageSolverEmitter(Routine routine, PageVectors vectors) {
        this.routine = routine;
        this.vectors = vectors;
        this.function = vectors.function;
        this.order = vectors.order;
        this.zero = vectors.createConstant(0);
        this.one = vectors.createConstant(1);
    }

    void emit() {
        if (routine == Routine.CHOLESKY) {
            emitCholesky();
            return;
        }
        PageAddresses matrix = vectors.locate(0);
        function.forEach(ZERO, order, 1, row -> loadRow(matrix, row));
        IrValue sign = vectors.reduce(ZERO, order, one, this::eliminateColumn);
        switch (routine) {
            case SOLVE, INVERSE -> substituteBackward();
            case LU -> storeFactors();
            default -> storeDeterminant(sign);
        }
    }

    /** Copies a row to scratch memory, normalized unless the pivots are a result, and fills the columns beside it. */
    private void loadRow(PageAddresses matrix, IrValue row) {
        IrValue target = vectors.locateRow(row);
        IrValue start = function.multiply(row, order);
        IrValue magnitude = vectors.reduce(ZERO, order, zero, (column, maximum) -> {
            IrValue value = vectors.gather(matrix, function.add(start, column));
            vectors.store(target, column, value);
            return vectors.updateMaxAbs(maximum, value);
        });
        vectors.requireWithin(magnitude, SAFE_MAGNITUDE);
        if (routine == Routine.LU) {
            vectors.store(target, order, vectors.convert(row));
            return;
        }
        IrValue scale = vectors.computeScale(magnitude);
        vectors.forEach(
                ZERO,
                order,
                column -> vectors.store(target, column, vectors.multiply(vectors.load(target, column), scale)));
        if (routine == Routine.SOLVE || routine == Routine.INVERSE) {
            loadRightHandSides(row, target, scale);
        } else {
            vectors.store(target, order, scale);
        }
    }

    private void loadRightHandSides(IrValue row, IrValue target, IrValue scale) {
        IrValue sideCount = countSides();
        PageAddresses sides = vectors.locate(1);
        vectors.forEach(
                ZERO,
                sideCount,
                side -> vectors.store(
                        target,
                        function.add(order, side),
                        routine == Routine.INVERSE
                                ? function.select(function.compare("icmp eq", side, row), scale, zero)
                                : vectors.multiply(
                                        vectors.gather(sides, function.add(function.multiply(row, sideCount), side)),
                                        scale)));
        IrValue hash = function.apply("mul", function.apply("add", row, 1), HASH_MULTIPLIER);
        for (int probe = 1; probe <= PageSolverSpec.PROBE_COUNT; probe++) {
            hash = function.apply(
                    "mul", function.apply("xor", hash, function.apply("lshr", hash, Integer.SIZE)), HASH_MULTIPLIER);
            vectors.store(
                    target,
                    function.apply("sub", vectors.width, probe),
                    vectors.multiply(vectors.convert(hash), vectors.createConstant(0x1p-63)));
        }
    }

    /** Returns {@code sign}, negated in the lanes that exchanged rows. */
    private IrValue eliminateColumn(IrValue step, IrValue sign) {
        IrValue pivotRow = vectors.locateRow(step);
        IrValue next = function.apply("add", step, 1);
        IrValue steps = vectors.splat(step);
        IrValue largestRows = function.loop(step, order, 1, List.of(steps, zero), (row, best) -> {
                    IrValue magnitude = vectors.abs(vectors.load(vectors.locateRow(row), step));
                    IrValue isLarger = vectors.isLess(best.getLast(), magnitude);
                    return List.of(
                            function.select(isLarger, vectors.splat(row), best.getFirst()),
                            function.select(isLarger, magnitude, best.getLast()));
                })
                .getFirst();
        IrValue exchanges = function.compare("icmp ne", largestRows, steps);
        function.runIf(
                function.isAnyTrue(exchanges),
                () -> vectors.exchangeRows(pivotRow, largestRows, routine == Routine.LU ? ZERO : step));
        IrValue pivot = vectors.load(pivotRow, step);
        vectors.requireWithin(vectors.abs(pivot), SAFE_MAGNITUDE);
        IrValue end = routine == Routine.SOLVE || routine == Routine.INVERSE ? vectors.width : order;
        vectors.forEach(next, order, row -> {
            IrValue target = vectors.locateRow(row);
            // Unlike a product with the reciprocal, the quotient cancels a repeated row exactly.
            IrValue factor = vectors.divide(vectors.load(target, step), pivot);
            vectors.store(target, step, factor);
            function.forEach(
                    next,
                    end,
                    1,
                    column -> vectors.store(
                            target,
                            column,
                            vectors.subtractProduct(
                                    vectors.load(target, column), factor, vectors.load(pivotRow, column))));
        });
        return function.select(exchanges, vectors.negate(sign), sign);
    }

    private void substituteBackward() {
        int resultIndex = routine == Routine.SOLVE ? 2 : 1;
        PageAddresses result = vectors.locate(resultIndex);
        IrValue sideCount = countSides();
        IrValue probeStart = function.add(order, sideCount);
        IrValue inverseNorm = vectors.reduce(ZERO, order, zero, (count, norm) -> {
            IrValue row = function.apply("sub", function.subtract(order, count), 1);
            IrValue source = vectors.locateRow(row);
            IrValue pivot = vectors.load(source, row);
            function.forEach(
                    order,
                    vectors.width,
                    1,
                    column -> vectors.store(source, column, vectors.divide(vectors.load(source, column), pivot)));
            vectors.forEach(ZERO, row, earlier -> {
                IrValue target = vectors.locateRow(earlier);
                IrValue factor = vectors.load(target, row);
                function.forEach(
                        order,
                        vectors.width,
                        1,
                        column -> vectors.store(
                                target,
                                column,
                                vectors.subtractProduct(
                                        vectors.load(target, column), factor, vectors.load(source, column))));
            });
            IrValue magnitude = vectors.reduce(ZERO, sideCount, zero, (side, maximum) -> {
                IrValue value = vectors.load(source, function.add(order, side));
                vectors.scatter(result, function.add(function.multiply(row, sideCount), side), value);
                return vectors.updateMaxAbs(maximum, value);
            });
            vectors.require(vectors.isLess(magnitude, vectors.createConstant(vectors.getResultBound())));
            return vectors.reduce(
                    probeStart,
                    vectors.width,
                    norm,
                    (column, maximum) -> vectors.updateMaxAbs(maximum, vectors.load(source, column)));
        });
        // The infinity norm of the normalized matrix is below twice its order.
        vectors.scatter(
                vectors.locate(resultIndex + 1),
                ZERO,
                vectors.multiply(inverseNorm, vectors.convert(function.add(order, order))));
    }

    private void storeFactors() {
        PageAddresses indices = vectors.locate(1);
        PageAddresses lower = vectors.locate(2);
        PageAddresses upper = vectors.locate(3);
        function.forEach(ZERO, order, 1, row -> {
            IrValue source = vectors.locateRow(row);
            vectors.scatterIndex(indices, row, vectors.load(source, order));
            IrValue magnitude = vectors.reduce(ZERO, order, zero, (column, maximum) -> {
                IrValue value = vectors.load(source, column);
                IrValue index = function.add(function.multiply(row, order), column);
                IrValue isBelow = function.compare("icmp slt", column, row);
                IrValue identity = function.select(function.compare("icmp eq", column, row), one, zero);
                vectors.scatter(lower, index, function.select(isBelow, value, identity));
                vectors.scatter(upper, index, function.select(isBelow, zero, value));
                return vectors.updateMaxAbs(maximum, value);
            });
            vectors.requireWithin(magnitude, vectors.getResultBound());
        });
    }

    private void storeDeterminant(IrValue sign) {
        IrValue determinant = vectors.reduce(ZERO, order, sign, (row, product) -> {
            IrValue source = vectors.locateRow(row);
            IrValue next =
                    vectors.divide(vectors.multiply(product, vectors.load(source, row)), vectors.load(source, order));
            vectors.requireWithin(vectors.abs(next), SAFE_PRODUCT);
            return next;
        });
        if (routine == Routine.DETERMINANT) {
            vectors.scatter(vectors.locate(1), ZERO, determinant);
        } else {
            vectors.scatter(vectors.locate(1), ZERO, vectors.divide(determinant, vectors.abs(determinant)));
            vectors.scatter(vectors.locate(2), ZERO, vectors.log(vectors.abs(determinant)));
        }
    }

    /** Computes the factor row by row. The scratch matrix holds it below the diagonal, and reciprocals on it. */
    private void emitCholesky() {
        PageAddresses matrix = vectors.locate(0);
        PageAddresses result = vectors.locate(1);
        IrValue squaredTolerance = vectors.multiply(vectors.loadTolerance(), vectors.loadTolerance());
        function.forEach(ZERO, order, 1, row -> {
            IrValue target = vectors.locateRow(row);
            IrValue start = function.multiply(row, order);
            IrValue diagonal = vectors.gather(matrix, function.add(start, row));
            vectors.requireWithin(diagonal, SAFE_MAGNITUDE);
            IrValue limit = vectors.multiply(squaredTolerance, diagonal);
            IrValue remainder = vectors.reduce(ZERO, row, diagonal, (column, rest) -> {
                IrValue earlier = vectors.locateRow(column);
                IrValue mirrorIndex = function.add(function.multiply(column, order), row);
                IrValue value = vectors.gather(matrix, function.add(start, column));
                IrValue asymmetry = function.apply("fsub", value, vectors.gather(matrix, mirrorIndex));
                // The last column of an earlier row is above the diagonal, and holds that row's diagonal element.
                IrValue earlierDiagonal = vectors.load(earlier, function.apply("sub", order, 1));
                vectors.require(vectors.isLess(
                        vectors.multiply(asymmetry, asymmetry), vectors.multiply(limit, earlierDiagonal)));
                IrValue difference = vectors.reduce(
                        ZERO,
                        column,
                        value,
                        (inner, sum) -> vectors.subtractProduct(
                                sum, vectors.load(target, inner), vectors.load(earlier, inner)));
                IrValue element = vectors.multiply(difference, vectors.load(earlier, column));
                vectors.store(target, column, element);
                vectors.scatter(result, function.add(start, column), element);
                vectors.scatter(result, mirrorIndex, zero);
                return vectors.subtractProduct(rest, element, element);
            });
            vectors.requireWithin(remainder, SAFE_MAGNITUDE);
            IrValue root = function.call(remainder.type(), "llvm.sqrt", remainder);
            vectors.scatter(result, function.add(start, row), root);
            vectors.store(target, function.apply("sub", order, 1), diagonal);
            vectors.store(target, row, vectors.divide(one, root));
        });
    }

    private IrValue countSides() {
        return function.apply("sub", function.subtract(vectors.width, order), PageSolverSpec.PROBE_COUNT);
    }
}
