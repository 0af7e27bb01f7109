package dev.quadrille.matrix;

import static dev.quadrille.functions.MatrixFunctions.arange;
import static dev.quadrille.functions.MatrixFunctions.diagMatrix;
import static dev.quadrille.functions.MatrixFunctions.hstack;
import static dev.quadrille.functions.MatrixFunctions.matrix;
import static dev.quadrille.functions.MatrixFunctions.rand;
import static dev.quadrille.functions.MatrixFunctions.randint;
import static dev.quadrille.functions.MatrixFunctions.row;
import static dev.quadrille.functions.MatrixFunctions.scalar;
import static dev.quadrille.functions.MatrixFunctions.zeros;
import static dev.quadrille.testing.MatrixAssertions.assertElements;
import static dev.quadrille.testing.MatrixAssertions.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.Edge;
import dev.quadrille.graph.ErrorCode;
import java.util.List;
import org.junit.jupiter.api.Test;

/** An invalid call throws immediately, with an error code, the operation's name and the cause. */
class MatrixErrorsTest {
    private final Matrix m = zeros(2, 3);

    @Test
    void mismatchedShapesAreRejected() {
        assertFails(ErrorCode.SHAPE_MISMATCH, () -> m.add(m.t()), "add", "2 x 3", "3 x 2");
        assertFails(ErrorCode.INNER_SIZE_MISMATCH, () -> m.matmul(m), "matmul", "2 x 3");
        assertFails(ErrorCode.SHAPE_MISMATCH, () -> m.dot(m), "dot", "matmul");
        assertFails(ErrorCode.SHAPE_MISMATCH, () -> hstack(m, m.t()), "hstack", "rows");
        assertFails(ErrorCode.SHAPE_MISMATCH, () -> m.reshape(4, -1), "reshape", "6 elements");
        assertFails(ErrorCode.SHAPE_MISMATCH, () -> m.allClose(m.t()), "allClose");
        assertFails(ErrorCode.SHAPE_MISMATCH, () -> m.groupSum(row(0, 1, 2)), "groupSum", "each row");
        assertFails(ErrorCode.SHAPE_MISMATCH, () -> m.filterRows(row(0, 1, 1)), "filterRows");
        assertFails(ErrorCode.SHAPE_MISMATCH, () -> matrix("1 2; 3"), "row 1");
        assertFails(ErrorCode.SHAPE_MISMATCH, () -> m.withColumnNames("a"), "1 names", "3");
        assertFails(ErrorCode.SHAPE_MISMATCH, m::item, "item", "2 x 3");
    }

    @Test
    void nonVectorArgumentsAreRejected() {
        assertFails(ErrorCode.COLUMN_EXPECTED, () -> m.filterRows(m), "filterRows");
        assertFails(ErrorCode.ROW_EXPECTED, () -> m.filterCols(m), "filterCols");
        assertFails(ErrorCode.COLUMN_EXPECTED, () -> diagMatrix(m), "diagMatrix");
        assertFails(ErrorCode.INDEX_VECTOR_EXPECTED, () -> m.takeRows(m), "takeRows");
        assertFails(ErrorCode.INDEX_VECTOR_EXPECTED, () -> m.takeRows(m.any(1)), "filterRows");
        assertFails(ErrorCode.BAD_ARGUMENT, m::sort, "sort", "axis");
    }

    @Test
    void outOfBoundsIndicesAndMalformedSlicesAreRejected() {
        assertFails(ErrorCode.BAD_INDEX, () -> m.get(0, 3), "get", "column 3");
        assertFails(ErrorCode.BAD_INDEX, () -> m.get(-7), "element -7");
        assertFails(ErrorCode.BAD_INDEX, () -> m.row(Long.MIN_VALUE), "row");
        assertFails(ErrorCode.BAD_INDEX, () -> m.slice("2, :"), "slice", "row 2");
        assertFails(ErrorCode.BAD_INDEX, () -> m.withColumnNames("a", "b", "c").col("d"), "\"d\"", "[a, b, c]");
        assertFails(ErrorCode.BAD_INDEX, () -> row(0, -1).bincount(), "bincount");
        assertFails(ErrorCode.BAD_INDEX, () -> row(0, 2).oneHot(2).eval(), "oneHot", "below 2");
        assertFails(ErrorCode.BAD_INDEX, () -> row(0, Double.NaN).oneHot(2).eval(), "whole number");
        assertFails(
                ErrorCode.BAD_INDEX, () -> m.takeRows(scalar(1e30, DType.U64)).eval(), "takeRows");
        for (String text : List.of("", "::0", "1:2:3:4", "a:b", ":, :, :", "0.5")) {
            assertFails(ErrorCode.BAD_INTERVAL, () -> m.slice(text), "slice", "start:stop:step");
        }
    }

    @Test
    void invalidArgumentsAreRejected() {
        assertFails(ErrorCode.BAD_ARGUMENT, () -> m.sum(2), "sum", "axis 2");
        assertFails(ErrorCode.BAD_ARGUMENT, () -> m.quantile(50, 0), "quantile", "50");
        assertFails(ErrorCode.BAD_ARGUMENT, () -> m.head(-1), "head");
        assertFails(ErrorCode.BAD_ARGUMENT, () -> m.pad(-1), "pad");
        assertFails(ErrorCode.BAD_ARGUMENT, () -> m.interleaveFrames(2), "3 columns");
        assertFails(ErrorCode.BAD_ARGUMENT, () -> matrix("1 2f"), "\"2f\"");
        assertFails(ErrorCode.BAD_ARGUMENT, () -> zeros(-1, 2), "-1 x 2");
        assertFails(ErrorCode.BAD_ARGUMENT, () -> m.to(DType.U8).add(256), "256", "U8");
        assertFails(ErrorCode.BAD_INTERVAL, () -> arange(0, 1, 0), "arange");
        assertFails(ErrorCode.BAD_INTERVAL, () -> randint(3, 3, 1, 1), "randint");
        assertFails(ErrorCode.UNSUPPORTED, () -> m.and(m), "and", "F64");
        assertFails(ErrorCode.UNSUPPORTED, () -> rand(1, 1, DType.I32), "randint");
    }

    @Test
    void extremeArgumentsNeverOverflow() {
        assertFails(ErrorCode.BAD_ARGUMENT, () -> zeros(1 << 20, 1).tile(1L << 44, 1), "tile");
        assertFails(ErrorCode.OUT_OF_MEMORY, () -> zeros(1L << 32, 1).toArray(), "toArray");
        Matrix vector = row(1, 2, 3);
        assertElements(vector.roll(Long.MIN_VALUE, Long.MAX_VALUE), "3 1 2");
        assertElements(vector.shift(0, Long.MIN_VALUE, Edge.NEAREST), "3 3 3");
        assertElements(vector.shift(0, Long.MAX_VALUE, 9), "9 9 9");
        assertElements(vector.slice(":, ::" + Long.MIN_VALUE), "3");
        assertThat(vector.diag(Long.MIN_VALUE).size()).isZero();
    }
}
