package dev.quadrille.linalg;

import static dev.quadrille.matrix.MatrixInternals.formatShape;
import static dev.quadrille.matrix.MatrixInternals.getDevice;
import static dev.quadrille.matrix.complex.ComplexParts.isComplex;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Leaves;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.MatrixInternals;
import dev.quadrille.matrix.Range;
import dev.quadrille.matrix.complex.ComplexParts;
import dev.quadrille.matrix.ops.MatrixCombinations;
import dev.quadrille.matrix.ops.MatrixFactory;
import java.util.List;

/** Fits and evaluates polynomials. Coefficients are ordered from the highest power down. */
public final class Polynomials {
    /** Well above any degree at which a fit in the monomial basis has a correct digit. */
    private static final int MAX_DEGREE = 1000;

    private Polynomials() {}

    public static Matrix polyfit(Matrix x, Matrix y, int degree) {
        if (degree < 0 || degree > MAX_DEGREE) {
            throw new QuadrilleException(
                    ErrorCode.BAD_ARGUMENT, "polyfit", "degree must be from 0 to " + MAX_DEGREE + ", got " + degree);
        }
        Matrix points = requireVector("polyfit", "x", x);
        Matrix values = y.rows() == 1 && y.cols() == points.rows() ? y.t() : y;
        LinalgProblem problem = LinalgProblem.of(LinalgRoutine.POLYFIT, points, values);
        return LinearSystems.copyColumnNames(values, LapackWorkspace.run(problem, workspace -> {
            LapackMatrix abscissas = workspace.load(problem.matrix(), DType.F64);
            if (Double.isInfinite(Math.pow(abscissas.findMaxAbs(), degree))) {
                throw problem.createError(
                        ErrorCode.BAD_ARGUMENT,
                        "x to the power " + degree + " overflows; rescale x or lower the degree");
            }
            PolynomialFitTransform fitTransform = PolynomialFitTransform.choose(abscissas, degree);
            abscissas.fill((row, _) -> fitTransform.transform(abscissas.get(row)));
            LapackMatrix coefficients = LeastSquares.solve(
                    () -> abscissas.generate(
                            abscissas.rows(), degree + 1, (row, col) -> Math.pow(abscissas.get(row), degree - col)),
                    workspace.load(problem.rightHandSides(), DType.F64),
                    Conditioning.getRankTolerance(DType.F64, abscissas.rows(), degree + 1L));
            return workspace.createResult(fitTransform.expandCoefficients(coefficients));
        }));
    }

    /** Evaluates by Horner's rule as a lazy expression, so that it is fused and differentiable. */
    public static Matrix polyval(Matrix coefficients, Matrix x) {
        DType type = isComplex(coefficients) || isComplex(x)
                ? ComplexParts.promote(List.of(coefficients, x))
                : LinalgProblem.getResultType(coefficients, x);
        Matrix coefficientColumn =
                requireVector("polyval", "the coefficients", coefficients).to(type);
        Matrix points = x.to(type);
        Matrix zeros = ComplexParts.createZerosLike(points);
        Matrix value = coefficientColumn.rows() == 0 ? zeros : zeros.add(coefficientColumn.row(0));
        for (long power = 1; power < coefficientColumn.rows(); power++) {
            value = points.mul(value).add(coefficientColumn.row(power));
        }
        return LinearSystems.copyColumnNames(x, value);
    }

    public static double polyval(Matrix coefficients, double x) {
        Matrix coefficientColumn = getDevice(coefficients).supportsF64() ? coefficients : coefficients.on("cpu");
        Node point = Leaves.scalar(getDevice(coefficientColumn), DType.F64, 1, 1, DType.F64.bitsOf(x));
        return polyval(coefficientColumn, Matrix.of(point)).item();
    }

    private static Matrix requireVector(String operation, String parameterName, Matrix vector) {
        if (vector.ndim() > 2) {
            MatrixInternals.requirePlain(vector);
        }
        if (vector.cols() != 1 && vector.rows() != 1) {
            throw new QuadrilleException(
                    ErrorCode.COLUMN_EXPECTED,
                    operation,
                    parameterName + " must be a column or a row, not " + formatShape(vector)
                            + "; select a column with col(j)");
        }
        return vector.cols() == 1 ? vector : vector.t();
    }

    /** The complex roots, as the eigenvalues of the companion matrix. Leading zero coefficients are ignored. */
    public static Matrix roots(Matrix coefficients) {
        Matrix terms = CompositeSolvers.requireFinite("roots", requireVector("roots", "p", coefficients));
        double[] indices = terms.ne(0).find().col(0).toVector();
        DType type = ComplexParts.getComplexType(terms.dtype());
        if (indices.length == 0) {
            return MatrixFactory.full(0, 1, 0, type);
        }
        long first = (long) indices[0];
        long degree = (long) indices[indices.length - 1] - first;
        // Trailing zero coefficients are exact roots at 0.
        Matrix zeroRoots = MatrixFactory.full(terms.rows() - 1 - first - degree, 1, 0, type);
        if (degree == 0) {
            return zeroRoots;
        }
        Matrix firstRow = terms.slice(Range.of(first + 1, first + 1 + degree, 1), Range.ALL)
                .div(terms.row(first))
                .neg()
                .t();
        Matrix companion =
                MatrixCombinations.vstack(List.of(firstRow, MatrixFactory.eye(degree - 1, degree, firstRow.dtype())));
        return MatrixCombinations.vstack(List.of(Decompositions.eig(companion).values(), zeroRoots));
    }
}
