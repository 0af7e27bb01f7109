package dev.quadrille.linalg;

import dev.quadrille.device.cpu.blas.Lapack;
import dev.quadrille.matrix.Matrix;

/** The real Schur decomposition A = ZTZ' in a workspace, and the square root of its quasi-triangular factor. */
public final class SchurForm {
    final LapackMatrix t;
    final LapackMatrix z;

    /** Overwrites {@code matrix} with T. */
    SchurForm(LapackMatrix matrix) {
        int size = matrix.rows();
        int leading = matrix.leadingDimension();
        int exponent = PowerOfTwoScaling.normalize(matrix);
        LapackMatrix reflectorScales = matrix.allocate(size, 1);
        matrix.completeWithWork("gehrd", size, 1, size, matrix, leading, reflectorScales, Lapack.WORKSPACE);
        z = matrix.copy();
        z.completeWithWork("orghr", size, 1, size, z, leading, reflectorScales, Lapack.WORKSPACE);
        t = matrix.copyUpperTriangle(size, -1);
        t.completeWithWork(
                "hseqr",
                'S',
                'V',
                size,
                1,
                size,
                t,
                leading,
                reflectorScales,
                matrix.allocate(size, 1),
                z,
                leading,
                Lapack.WORKSPACE);
        PowerOfTwoScaling.multiply(t, exponent);
    }

    /** The decomposition of the square matrix {@code a}. */
    public static Schur decompose(Matrix a) {
        return LapackWorkspace.run(LinalgProblem.of(LinalgRoutine.SCHUR, a).requireSquare(), workspace -> {
            SchurForm form = new SchurForm(workspace.loadMatrix());
            return new Schur(workspace.createResult(form.t), workspace.createResult(form.z));
        });
    }

    /** Whether diagonal element {@code index} is a 1 x 1 block, and so a real eigenvalue. */
    boolean isRealEigenvalue(int index) {
        return (index == 0 || t.get(index, index - 1) == 0) && (index == t.rows() - 1 || t.get(index + 1, index) == 0);
    }

    /** Returns Z F Z'. */
    LapackMatrix transformBack(LapackMatrix function) {
        return BlasOperations.multiply(BlasOperations.multiply(z, function), z.transpose());
    }

    /** Replaces the diagonal block of T from {@code start} to before {@code end} with its principal square root. */
    void takeSquareRoot(int start, int end) {
        int size = end - start;
        if (size == 1) {
            t.set(start, start, Math.sqrt(t.get(start, start)));
        } else if (size == 2 && !isRealEigenvalue(start)) {
            takeBlockRoot(start);
        } else if (size > 1) {
            int half = start + size / 2;
            int middle = t.get(half, half - 1) == 0 ? half : half + 1;
            takeSquareRoot(start, middle);
            takeSquareRoot(middle, end);
            // The corner X of the root solves the Sylvester equation AX + XB = C.
            int leading = t.leadingDimension();
            LapackMatrix scale = t.allocate(1, 1);
            int _ = t.lapack()
                    .call(
                            "trsyl",
                            'N',
                            'N',
                            1,
                            middle - start,
                            end - middle,
                            t.sliceFrom(start, start),
                            leading,
                            t.sliceFrom(middle, middle),
                            leading,
                            t.sliceFrom(start, middle),
                            leading,
                            scale);
            if (scale.get(0) != 1) {
                t.set(start, middle, Double.POSITIVE_INFINITY);
            }
        }
    }

    /** A standardized block is a I + N with N^2 = -b^2 I, so its root follows that of a + ib. */
    private void takeBlockRoot(int index) {
        double real = t.get(index, index);
        double imaginary = Math.sqrt(Math.abs(t.get(index, index + 1))) * Math.sqrt(Math.abs(t.get(index + 1, index)));
        double larger = Math.sqrt(Math.hypot(real, imaginary) / 2 + Math.abs(real) / 2);
        double rootReal = real >= 0 ? larger : imaginary / (2 * larger);
        t.set(index, index, rootReal);
        t.set(index + 1, index + 1, rootReal);
        t.set(index, index + 1, t.get(index, index + 1) / (2 * rootReal));
        t.set(index + 1, index, t.get(index + 1, index) / (2 * rootReal));
    }
}
