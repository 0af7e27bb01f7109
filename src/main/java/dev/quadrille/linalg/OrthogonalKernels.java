package dev.quadrille.linalg;

import dev.quadrille.device.cpu.blas.Lapack;
import dev.quadrille.linalg.PageKernel.Kind;
import dev.quadrille.linalg.PageKernel.Result;
import dev.quadrille.linalg.PageWorkspace.Section;
import dev.quadrille.matrix.Matrix;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/** The {@link PageKernel}s that use orthogonal transformations: QR, singular values and eigenvalues. */
final class OrthogonalKernels {
    /** LAPACK blocks its reflectors only above this order, and then needs {@link #BLOCK_WORK} more elements. */
    private static final int MAX_UNBLOCKED_ORDER = 32;

    private static final int BLOCK_WORK = 8192;
    private static final int WORK_PER_VECTOR = 64;

    private OrthogonalKernels() {}

    static PageKernel createQr(Matrix a) {
        long order = Math.min(a.rows(), a.cols());
        return new PageKernel(
                LinalgRoutine.QR,
                3,
                List.of(new Result(Kind.OPERAND, a.rows(), order), new Result(Kind.OPERAND, order, a.cols())),
                OrthogonalKernels::prepareQr);
    }

    /** The results are U, the values and V', or only the values if {@code routine} is {@code SVDVALS}. */
    static PageKernel createSvd(LinalgRoutine routine, Matrix a) {
        boolean computesVectors = routine != LinalgRoutine.SVDVALS;
        long order = Math.min(a.rows(), a.cols());
        Result values = new Result(Kind.REAL, order, 1);
        return new PageKernel(
                routine,
                computesVectors ? 24 : 12,
                computesVectors
                        ? List.of(
                                new Result(Kind.OPERAND, a.rows(), order),
                                values,
                                new Result(Kind.OPERAND, order, a.cols()))
                        : List.of(values),
                workspace -> prepareSvd(workspace, computesVectors));
    }

    static PageKernel createEigh(Matrix a, boolean computesVectors) {
        Result values = new Result(Kind.REAL, a.rows(), 1);
        return new PageKernel(
                computesVectors ? LinalgRoutine.EIGH : LinalgRoutine.EIGVALSH,
                computesVectors ? 12 : 6,
                computesVectors ? List.of(values, new Result(Kind.OPERAND, a.rows(), a.rows())) : List.of(values),
                workspace -> prepareEigh(workspace, computesVectors));
    }

    /** The results are the complex values and vectors. */
    static PageKernel createEig(Matrix a) {
        return new PageKernel(
                LinalgRoutine.EIG,
                48,
                List.of(new Result(Kind.COMPLEX, a.rows(), 1), new Result(Kind.COMPLEX, a.rows(), a.rows())),
                workspace ->
                        workspace.getType().isComplex() ? prepareComplexEig(workspace) : prepareRealEig(workspace));
    }

    // For pages of this size, geqrf and orgqr would call these unblocked routines too.
    private static BooleanSupplier prepareQr(PageWorkspace workspace) {
        PageArray a = createOperandArray(workspace);
        int order = Math.min(a.rows, a.cols);
        Lapack.ArrayArgument scales = workspace.createWork(order);
        Lapack.ArrayArgument work = workspace.createWork(a.cols);
        Lapack.PreparedCall factor = workspace.prepareCall("geqr2", a.rows, a.cols, a, a.rows, scales, work);
        Lapack.PreparedCall generateQ = workspace.prepareCall(
                a.partCount == 1 ? "org2r" : "ung2r", a.rows, order, order, a, a.rows, scales, work);
        return () -> workspace.loadNative(0, a)
                && factor.run() == 0
                && workspace.store(1, a.copyFromNative(), Section.UPPER)
                && generateQ.run() == 0
                && workspace.storeNative(0, a);
    }

    private static BooleanSupplier prepareSvd(PageWorkspace workspace, boolean computesVectors) {
        PageArray a = createOperandArray(workspace);
        int order = Math.min(a.rows, a.cols);
        int vectorCount = computesVectors ? order : 1;
        PageArray values = workspace.createArray(order, 1, 1);
        PageArray u = workspace.createArray(a.rows, vectorCount);
        PageArray vt = workspace.createArray(vectorCount, a.cols);
        int workSize = computeWorkSize(a, computesVectors ? 4 : 0);
        List<Object> arguments = new ArrayList<>(List.of(
                computesVectors ? 'S' : 'N',
                a.rows,
                a.cols,
                a,
                a.rows,
                values,
                u,
                a.rows,
                vt,
                vectorCount,
                workspace.createWork(workSize),
                workSize));
        if (a.partCount == 2) {
            // Each complex element holds two of the reals that LAPACK needs.
            arguments.add(workspace.createWork(4 * order + vectorCount * (3 * order + Math.max(a.rows, a.cols))));
        }
        arguments.add(workspace.createWork(4 * order));
        Lapack.PreparedCall gesdd = workspace.prepareCall("gesdd", arguments.toArray());
        return () -> workspace.loadNative(0, a)
                && gesdd.run() == 0
                && workspace.storeNative(computesVectors ? 1 : 0, values)
                && (!computesVectors || (workspace.storeNative(0, u) && workspace.storeNative(2, vt)));
    }

    private static BooleanSupplier prepareEigh(PageWorkspace workspace, boolean computesVectors) {
        PageArray a = createOperandArray(workspace);
        PageArray values = workspace.createArray(a.rows, 1, 1);
        int workSize = computeWorkSize(a, computesVectors ? 2 : 0);
        int integerWorkSize = 5 * a.rows + 3;
        List<Object> arguments = new ArrayList<>(List.of(
                computesVectors ? 'V' : 'N', 'L', a.rows, a, a.rows, values, workspace.createWork(workSize), workSize));
        if (a.partCount == 2) {
            arguments.addAll(List.of(workspace.createWork(workSize), workSize));
        }
        arguments.addAll(List.of(workspace.createWork(integerWorkSize), integerWorkSize));
        Lapack.PreparedCall call = workspace.prepareCall(a.partCount == 1 ? "syevd" : "heevd", arguments.toArray());
        double tolerance = SymmetricMatrices.getRelativeTolerance(workspace.getType());
        double[] roots = new double[a.rows];
        return () -> workspace.loadNative(0, a)
                && a.isHermitian(tolerance, roots)
                && call.run() == 0
                && workspace.storeNative(0, values)
                && (!computesVectors || workspace.storeNative(1, a));
    }

    private static BooleanSupplier prepareComplexEig(PageWorkspace workspace) {
        PageArray a = createOperandArray(workspace);
        int size = a.rows;
        PageArray values = workspace.createArray(size, 1);
        PageArray vectors = workspace.createArray(size, size);
        int workSize = computeWorkSize(a, 1);
        Lapack.PreparedCall geev = workspace.prepareCall(
                "geev",
                'N',
                'V',
                size,
                a,
                size,
                values,
                Lapack.UNUSED,
                1,
                vectors,
                size,
                workspace.createWork(workSize),
                workSize,
                workspace.createWork(size));
        return () -> workspace.loadNative(0, a)
                && geev.run() == 0
                && workspace.storeNative(0, values)
                && workspace.storeNative(1, vectors);
    }

    private static BooleanSupplier prepareRealEig(PageWorkspace workspace) {
        PageArray a = createOperandArray(workspace);
        int size = a.rows;
        PageArray real = workspace.createArray(size, 1);
        PageArray imag = workspace.createArray(size, 1);
        PageArray packed = workspace.createArray(size, size);
        PageArray values = workspace.createArray(size, 1, 2);
        PageArray vectors = workspace.createArray(size, size, 2);
        int workSize = computeWorkSize(a, 1);
        Lapack.PreparedCall geev = workspace.prepareCall(
                "geev",
                'N',
                'V',
                size,
                a,
                size,
                real,
                imag,
                Lapack.UNUSED,
                1,
                packed,
                size,
                workspace.createWork(workSize),
                workSize);
        return () -> {
            if (!workspace.loadNative(0, a) || geev.run() != 0) {
                return false;
            }
            real.copyFromNative();
            imag.copyFromNative();
            packed.copyFromNative();
            for (int col = 0; col < size; col++) {
                values.values[2 * col] = real.values[col];
                values.values[2 * col + 1] = imag.values[col];
                // LAPACK packs the eigenvectors p + iq and p - iq of a conjugate pair as the two columns p and q.
                double sign = Math.signum(imag.values[col]);
                int start = (sign < 0 ? col - 1 : col) * size;
                for (int row = 0; row < size; row++) {
                    int index = vectors.getIndex(row, col);
                    vectors.values[index] = packed.values[start + row];
                    vectors.values[index + 1] = sign == 0 ? 0 : sign * packed.values[start + size + row];
                }
            }
            return workspace.store(0, values, Section.ALL) && workspace.store(1, vectors, Section.ALL);
        };
    }

    private static PageArray createOperandArray(PageWorkspace workspace) {
        return workspace.createArray(
                workspace.getOperand(0).rows(), workspace.getOperand(0).cols());
    }

    /** A work array with {@code squareCount} squares of the smaller size of {@code a}, and enough for its vectors. */
    private static int computeWorkSize(PageArray a, int squareCount) {
        int order = Math.min(a.rows, a.cols);
        return squareCount * order * order
                + WORK_PER_VECTOR * 2 * order
                + Math.max(a.rows, a.cols)
                + (order > MAX_UNBLOCKED_ORDER ? BLOCK_WORK : 0);
    }
}
