package dev.quadrille.formula;

import static dev.quadrille.formula.NumPyLibrary.define;
import static dev.quadrille.formula.NumPyLibrary.defineForwarding;

import dev.quadrille.linalg.Eig;
import dev.quadrille.linalg.Factorization;
import dev.quadrille.linalg.Qr;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.ops.MatrixCombinations;
import dev.quadrille.matrix.ops.MatrixFactory;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** NumPy's products, {@code np.linalg}, and the functions of {@code scipy.linalg} that mean the same. */
final class NumPyLinearAlgebra {
    private NumPyLinearAlgebra() {}

    static void defineFunctions() {
        define("np.dot", "a b", call -> {
            FormulaArray left = call.getArray("a");
            FormulaArray right = call.getArray("b");
            if (right.getRank() > 2) {
                throw call.createError("b has more than two dimensions; write a @ b or np.einsum");
            }
            return call.apply(
                    left.getRank() == 0 || right.getRank() == 0
                            ? BinaryOperatorKind.MULTIPLY
                            : BinaryOperatorKind.MATMUL,
                    call.getOperand("a"),
                    call.getOperand("b"));
        });
        define(
                "np.inner",
                "a b",
                call -> call.apply(
                        BinaryOperatorKind.MATMUL,
                        call.getArray("a"),
                        call.getArray("b").transpose()));
        define(
                "np.outer",
                "a b",
                call -> FormulaArray.of(call.getArray("a")
                        .flatten()
                        .mul(call.getArray("b").flatten().t())));
        define(
                "np.kron",
                "a b",
                call -> FormulaArray.of(
                        MatrixCombinations.kron(
                                call.getArray("a").toRow(), call.getArray("b").toRow()),
                        Math.max(
                                call.getArray("a").getRank(), call.getArray("b").getRank())));
        defineForwarding("np.trace", "a", "trace");
        for (String name : List.of("inv", "pinv", "det", "cond", "eigvalsh", "svdvals")) {
            defineForwarding("np.linalg." + name, "a", name);
        }
        defineForwarding("np.linalg.matrix_rank", "A", "rank");
        defineForwarding("scipy.linalg.expm", "A", "expm");
        defineForwarding("np.linalg.solve", "a b", "solve");
        define("np.linalg.norm", "x ord axis keepdims", NumPyLinearAlgebra::computeNorm);
        define("np.linalg.matrix_power", "a n", call -> {
            long exponent = call.getLong("n");
            Matrix base = (exponent < 0 ? call.invoke("inv", call.getArray("a")) : call.getArray("a")).getMatrix();
            Matrix power = MatrixFactory.eye(base.rows(), base.rows(), base.dtype());
            for (long bits = Math.abs(exponent); bits != 0; bits >>>= 1, base = base.matmul(base)) {
                power = (bits & 1) == 0 ? power : power.matmul(base);
            }
            return FormulaArray.of(power);
        });
        define("np.linalg.slogdet", "a", call -> new NamedTuple("sign logabsdet", factorize(call, "slogdet", 0, 0)));
        define("np.linalg.qr", "a", call -> factorize(call, "qr", 2, 2));
        define("np.linalg.eigh", "a", call -> factorize(call, "eigh", 1, 2));
        define("np.linalg.cholesky", "a", call -> factorize(call, "cholesky", 2).getFirst());
        define("scipy.linalg.cholesky", "a lower", call -> {
            FormulaArray lower = factorize(call, "cholesky", 2).getFirst();
            return call.getFlag("lower", false) ? lower : lower.transpose();
        });
        define("np.linalg.eig", "a", call -> new NamedTuple("eigenvalues eigenvectors", solveEigenproblem(call)));
        define("np.linalg.eigvals", "a", call -> solveEigenproblem(call).getFirst());
        define("np.einsum", "subscripts *operands", NumPyLinearAlgebra::einsum);
        defineForwarding("np.cross", "a b", "cross");
        defineForwarding("scipy.linalg.toeplitz", "c r", "toeplitz");
        defineForwarding("scipy.linalg.null_space", "A", "nullSpace");
        define(
                "np.linalg.svd",
                "a full_matrices compute_uv",
                call -> call.getFlag("compute_uv", true)
                        ? new NamedTuple("U S Vh", computeSvd(call))
                        : call.callLibrary("np.linalg.svdvals", call.get("a")));
        for (String name : List.of("sqrtm", "logm", "orth")) {
            defineForwarding("scipy.linalg." + name, "A", name);
        }
        define("np.linalg.lstsq", "a b", NumPyLinearAlgebra::solveLeastSquares);
    }

    /** Returns the leading parts of a factorization of {@code a}; {@code ranks} are theirs for a single matrix. */
    private static List<FormulaArray> factorize(NumPyCall call, String name, int... ranks) {
        FormulaArray input = call.getArray("a");
        var parts = ((Factorization) call.callJava(name, input)).parts();
        long[] batchShape = Arrays.copyOf(input.getShape(), Math.max(input.getRank() - 2, 0));
        return IntStream.range(0, ranks.length)
                .mapToObj(i -> ranks[i] == 2
                        ? FormulaArray.of(parts.get(i).getValue())
                        : FormulaArray.ofShape(
                                parts.get(i).getValue(),
                                ranks[i] == 0 ? batchShape : ArrayShapes.splice(batchShape, batchShape.length, 0, -1)))
                .toList();
    }

    /** The results are real if all eigenvalues are, so that they can be ordered. */
    private static List<FormulaArray> solveEigenproblem(NumPyCall call) {
        var eig = (Eig) call.callJava("eig", call.getArray("a"));
        var values = FormulaArray.of(eig.real(), 1);
        var vectors = FormulaArray.of(eig.realVectors());
        return eig.imaginary().ne(0).any().getLong(0) == 0
                ? List.of(values, vectors)
                : List.of(
                        call.invoke("complex", values, FormulaArray.of(eig.imaginary(), 1)),
                        call.invoke("complex", vectors, FormulaArray.of(eig.imaginaryVectors())));
    }

    private static FormulaArray einsum(NumPyCall call) {
        String subscripts = call.get("subscripts").toString();
        List<FormulaArray> operands = call.getArrays("operands");
        Matrix result = call.invoke("einsum", subscripts, operands).getMatrix();
        String[] sides = subscripts.replace(" ", "").split("->", -1);
        // Without "->", the output has the subscripts that occur once.
        long rank = sides.length > 1
                ? sides[1].length()
                : sides[0].chars()
                        .filter(letter -> letter != ',' && sides[0].indexOf(letter) == sides[0].lastIndexOf(letter))
                        .count();
        return FormulaArray.of(result, (int) rank);
    }

    private static List<FormulaArray> computeSvd(NumPyCall call) {
        Matrix matrix = call.getArray("a").getMatrix();
        List<FormulaArray> parts = factorize(call, "svd", 2, 1, 2);
        if (!call.getFlag("full_matrices", true) || matrix.rows() == matrix.cols()) {
            return parts;
        }
        if (call.getArray("a").getRank() > 2) {
            throw call.createError("a stack of matrices has only the reduced form; write full_matrices=False");
        }
        return List.of(
                completeBasis(call, parts.get(0).getMatrix()),
                parts.get(1),
                completeBasis(call, parts.get(2).getMatrix().t()).transpose());
    }

    /** Appends orthonormal columns to {@code basis} until it is square. */
    private static FormulaArray completeBasis(NumPyCall call, Matrix basis) {
        if (basis.rows() == basis.cols()) {
            return FormulaArray.of(basis);
        }
        var padded = FormulaArray.of(basis.pad(0, 0, 0, basis.rows() - basis.cols()));
        Matrix q = ((Qr) call.callJava("qr", padded)).q();
        return FormulaArray.of(MatrixCombinations.hstack(List.of(basis, q.slice(":, " + basis.cols() + ":"))));
    }

    private static List<Object> solveLeastSquares(NumPyCall call) {
        FormulaArray matrix = call.getArray("a");
        FormulaArray solution = call.invoke("lstsq", matrix, call.getArray("b"));
        Object rank = call.callJava("rank", matrix);
        Matrix coefficients = matrix.getMatrix();
        Matrix residuals = rank.equals(coefficients.cols()) && coefficients.rows() > coefficients.cols()
                ? coefficients
                        .matmul(solution.toColumn())
                        .sub(call.getArray("b").toColumn())
                        .square()
                        .sum(0)
                : MatrixFactory.column();
        return List.of(solution, FormulaArray.of(residuals, 1), rank, call.invoke("svdvals", matrix));
    }

    private static Object computeNorm(NumPyCall call) {
        FormulaArray array = call.getArray("x");
        boolean isFrobenius = !call.has("ord") || call.get("ord").equals("fro");
        if (isFrobenius && !call.has("axis") && !call.has("keepdims")) {
            return array.getRank() <= 2 ? FormulaArray.of(array.getMatrix().norm(), 0) : call.invoke("norm", array);
        }
        int axisCount = call.has("axis") ? call.getLongs("axis").length : array.getRank();
        if (axisCount == 1 || isFrobenius) {
            double order = isFrobenius ? 2 : call.getDouble("ord", 2);
            return NumPyStatistics.reduce(
                    call, array, (operand, axis) -> computeVectorNorm(call, operand, axis, order));
        }
        if (array.getRank() != 2 || call.has("axis")) {
            throw call.createError(
                    "with ord, x must be a matrix or axis one axis; write np.linalg.matrix_norm(x, ord=ord)");
        }
        return call.callLibrary("np.linalg._norm_of_matrix", array, call.get("ord"), call.getFlag("keepdims", false));
    }

    private static FormulaArray computeVectorNorm(NumPyCall call, FormulaArray array, long axis, double order) {
        if (order == 2) {
            return call.invoke("norm", array, axis);
        }
        var magnitudes = FormulaArray.of(
                (array.getType().isComplex()
                                ? array.getMatrix()
                                : array.getMatrix().to(array.getType().floating()))
                        .abs(),
                array.getRank());
        if (Double.isInfinite(order)) {
            return call.invoke(order > 0 ? "max" : "min", magnitudes, axis);
        }
        return order == 0
                ? call.invoke("sum", call.invoke("sign", magnitudes), axis)
                : call.invoke("pow", call.invoke("sum", call.invoke("pow", magnitudes, order), axis), 1 / order);
    }
}
