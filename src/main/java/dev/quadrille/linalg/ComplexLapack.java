package dev.quadrille.linalg;

import static dev.quadrille.matrix.MatrixInternals.captureNode;
import static dev.quadrille.matrix.MatrixInternals.getDevice;
import static dev.quadrille.matrix.MatrixInternals.getPlanes;
import static dev.quadrille.matrix.ops.MatrixCombinations.where;

import dev.quadrille.device.cpu.blas.Lapack;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Operation;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.MatrixInternals;
import dev.quadrille.matrix.Norm;
import dev.quadrille.matrix.complex.Interleaving;
import dev.quadrille.matrix.ops.MatrixFactory;
import dev.quadrille.runtime.HostAccess;
import dev.quadrille.runtime.HostBuffer;
import dev.quadrille.session.Session;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;

/** One call of LAPACK's complex routines on a two-dimensional matrix. Its results have no gradient rule. */
final class ComplexLapack {
    /** A column-major array of real, complex or integer elements. */
    private record Array(HostBuffer buffer, boolean isComplex) implements Lapack.ArrayArgument {
        @Override
        public MemorySegment segment() {
            return buffer.segment();
        }

        double get(long index) {
            return buffer.dtype().toDouble(buffer.dtype().read(segment(), index));
        }
    }

    private final HostAccess access = Session.current().hostAccess();
    private final String operation;
    private final Matrix input;
    private final DType type;
    private final Lapack lapack;
    private final int rows;
    private final int cols;
    private final int minSize;

    /** Checks that {@code a} is finite. */
    ComplexLapack(String operation, Matrix a) {
        Lapack.checkSize(operation, a.rows(), 2 * a.cols());
        this.operation = operation;
        this.input = CompositeSolvers.requireFinite(operation, a);
        this.type = a.dtype();
        this.lapack = new Lapack(operation, type);
        this.rows = (int) a.rows();
        this.cols = (int) a.cols();
        this.minSize = Math.min(rows, cols);
    }

    Lu factorLu() {
        Array packed = load(input);
        Array pivots = allocate(DType.I32, minSize, 1);
        lapack.call("getrf", rows, cols, packed, getLeading(rows), pivots);
        long[] order = new long[rows];
        HostSolvers.convertPivotsToOrder(pivots.segment().toArray(ValueLayout.JAVA_INT), order);
        Matrix factors = createResult(packed);
        Matrix lower = factors.slice(":, :" + minSize).tril(-1).add(MatrixFactory.eye(rows, minSize, type));
        Matrix upper = factors.head(minSize).triu();
        double condition = Double.POSITIVE_INFINITY;
        if (rows == cols) {
            Matrix magnitudes = input.abs().sum(0);
            Matrix scale = where(magnitudes.eq(0), magnitudes, magnitudes.rdiv(1));
            Array normalized = load(factors.tril(-1).add(upper.mul(scale)));
            condition = estimateCondition("gecon", '1', rows, normalized, getLeading(rows), 1.0);
        }
        return new Lu(
                MatrixFactory.fromRows(new long[][] {order}).t().on(input.device()),
                lower,
                upper,
                FactorConditions.ofKnownValue(condition));
    }

    Qr factorQr() {
        Array packed = load(input);
        Array reflectorScales = allocate(type, minSize, 1);
        callWithWorkspace("geqrf", rows, cols, packed, getLeading(rows), reflectorScales, Lapack.WORKSPACE);
        Matrix factors = createResult(packed);
        Matrix r = factors.head(minSize).triu();
        Array q = load(factors.slice(":, :" + minSize));
        callWithWorkspace("ungqr", rows, minSize, minSize, q, getLeading(rows), reflectorScales, Lapack.WORKSPACE);
        double condition = rows < cols ? Double.POSITIVE_INFINITY : estimateTriangularCondition(r, 'U');
        return new Qr(createResult(q), r, FactorConditions.ofKnownValue(condition));
    }

    Cholesky factorCholesky() {
        Matrix roots = input.diag().abs().sqrt();
        requireHermitian(roots.mul(roots.t()));
        Array packed = load(input);
        int info = lapack.call("potrf", 'L', rows, packed, getLeading(rows));
        if (info > 0) {
            throw new QuadrilleException(
                    ErrorCode.SINGULAR,
                    operation,
                    "the matrix is not positive definite: its leading minor of size " + info + " is not positive");
        }
        Matrix lower = createResult(packed).tril();
        double norm = rows == 0
                ? 1
                : input.abs().div(roots).div(roots.t()).norm(Norm.ONE).item();
        return new Cholesky(
                lower,
                FactorConditions.ofKnownValue(
                        estimateCondition("pocon", 'L', rows, load(lower.div(roots)), getLeading(rows), norm)));
    }

    /** The thin SVD; its vectors are empty unless {@code computesVectors}. */
    Svd factorSvd(boolean computesVectors) {
        int vectorCount = computesVectors ? minSize : 0;
        Array values = allocate(type.partType(), minSize, 1);
        Array u = allocate(type, rows, vectorCount);
        Array vt = allocate(type, vectorCount, cols);
        long realWorkSize = (long) minSize
                * (computesVectors ? Math.max(5L * minSize + 7, 2L * Math.max(rows, cols) + 2L * minSize + 1) : 7);
        Lapack.checkSize(operation, realWorkSize, 1);
        callWithWorkspace(
                "gesdd",
                computesVectors ? 'S' : 'N',
                rows,
                cols,
                load(input),
                getLeading(rows),
                values,
                u,
                getLeading(rows),
                vt,
                getLeading(vectorCount),
                Lapack.WORKSPACE,
                allocate(type.partType(), realWorkSize, 1),
                allocate(DType.I32, 8L * minSize, 1));
        return new Svd(createResult(u), createResult(values), createResult(vt));
    }

    /** The eigenvalues of a Hermitian matrix; the vectors are unspecified unless {@code computesVectors}. */
    Eigh computeEigh(boolean computesVectors) {
        Lapack.checkSpectralSize(operation, rows, cols);
        requireHermitian(rows == 0 ? input.abs() : input.abs().max());
        Array vectors = load(input);
        Array values = allocate(type.partType(), rows, 1);
        int squareSize = computesVectors ? rows * rows : 0;
        int realWorkSize = 1 + 5 * rows + 2 * squareSize;
        int integerWorkSize = 3 + 5 * rows;
        // The minimum leaves no room for blocked Householder products, and a query would return that minimum.
        int workSize = 1 + 130 * rows + squareSize + 8192;
        lapack.callChecked(
                "heevd",
                computesVectors ? 'V' : 'N',
                'L',
                rows,
                vectors,
                getLeading(rows),
                values,
                allocate(type, workSize, 1),
                workSize,
                allocate(type.partType(), realWorkSize, 1),
                realWorkSize,
                allocate(DType.I32, integerWorkSize, 1),
                integerWorkSize);
        return new Eigh(createResult(values), createResult(vectors));
    }

    Eig computeEig() {
        Array valueArray = allocate(type, rows, 1);
        Array vectorArray = allocate(type, rows, rows);
        callWithWorkspace(
                "geev",
                'N',
                'V',
                rows,
                load(input),
                getLeading(rows),
                valueArray,
                Lapack.UNUSED,
                1,
                vectorArray,
                getLeading(rows),
                Lapack.WORKSPACE,
                allocate(type.partType(), 2L * rows, 1));
        Matrix values = createResult(valueArray);
        Matrix vectors = createResult(vectorArray);
        return new Eig(values.real(), values.imag(), vectors.real(), vectors.imag());
    }

    /** Solves for {@code b}, which has the same type, with the matrix, which is zero outside {@code triangle}. */
    Matrix solveTriangular(Triangle triangle, Matrix b, boolean checksCondition) {
        char side = triangle == Triangle.UPPER ? 'U' : 'L';
        if (checksCondition) {
            double condition = estimateTriangularCondition(input, side);
            if (!Conditioning.isFarFromSingular(type.partType(), condition)) {
                condition = Math.min(condition, estimateTriangularCondition(input.t(), side == 'U' ? 'L' : 'U'));
            }
            Conditioning.requireNonsingular(operation, type.partType(), condition);
        }
        Lapack.checkSize(operation, b.rows(), 2 * b.cols());
        Array solution = load(CompositeSolvers.requireFinite(operation, b));
        lapack.callChecked(
                "trtrs",
                side,
                'N',
                'N',
                rows,
                (int) b.cols(),
                load(input),
                getLeading(rows),
                solution,
                getLeading(rows));
        return createResult(solution, List.of(input, b));
    }

    private void requireHermitian(Matrix scale) {
        Matrix unnamed = input.withColumnNames().withRowNames();
        Matrix isAsymmetric =
                unnamed.sub(unnamed.h()).abs().gt(scale.mul(SymmetricMatrices.getRelativeTolerance(type.partType())));
        if (isAsymmetric.any().getLong(0) != 0) {
            long index = isAsymmetric.argmax().getLong(0);
            throw new QuadrilleException(
                    ErrorCode.BAD_ARGUMENT,
                    operation,
                    "the matrix is not Hermitian: element (" + index / cols + ", " + index % cols
                            + ") is not the conjugate of its mirror image; a.add(a.h()).div(2) is Hermitian");
        }
    }

    /** The estimated 1-norm condition number of {@code triangular} with normalized columns. */
    double estimateTriangularCondition(Matrix triangular, char side) {
        Matrix norms = triangular.norm(0);
        Array normalized = load(triangular.mul(where(norms.eq(0), norms, norms.rdiv(1))));
        return estimateCondition("trcon", '1', side, 'N', minSize, normalized, getLeading(minSize));
    }

    /** Calls a routine whose last arguments are the reciprocal condition number and two work arrays. */
    private double estimateCondition(String routine, Object... leadingArguments) {
        Array reciprocal = allocate(type.partType(), 1, 1);
        List<Object> arguments = new ArrayList<>(List.of(leadingArguments));
        arguments.addAll(
                List.of(reciprocal, allocate(type, 2L * minSize, 1), allocate(type.partType(), 2L * minSize, 1)));
        return lapack.call(routine, arguments.toArray()) == 0 ? 1 / reciprocal.get(0) : Double.POSITIVE_INFINITY;
    }

    private void callWithWorkspace(String routine, Object... arguments) {
        lapack.callWithWorkspace(routine, size -> allocate(type, size, 1), arguments);
    }

    private Array allocate(DType elementType, long rowCount, long columnCount) {
        long width = rowCount * (elementType.isComplex() ? 2 : 1);
        return new Array(access.allocate(elementType.partType(), columnCount, width), elementType.isComplex());
    }

    private Array load(Matrix matrix) {
        Matrix columns = Interleaving.interleaveColumns(matrix.t());
        return new Array(access.copyToHost(captureNode(columns)), true);
    }

    private Matrix createResult(Array array) {
        return createResult(array, List.of(input));
    }

    private Matrix createResult(Array array, List<Matrix> operands) {
        List<Node> sources = operands.stream()
                .flatMap(operand -> getPlanes(operand).stream())
                .map(MatrixInternals::captureNode)
                .toList();
        Operation origin = new Operation.LibraryCall(operation + " of a complex matrix");
        Matrix columns = Matrix.of(array.buffer().toNode(getDevice(input), origin, sources));
        return (array.isComplex() ? Interleaving.deinterleave(columns) : columns)
                .t()
                .eval();
    }

    private static int getLeading(int rowCount) {
        return Math.max(1, rowCount);
    }
}
