package dev.quadrille.matrix;

import static dev.quadrille.Workbench.corr;
import static dev.quadrille.Workbench.hstack;
import static dev.quadrille.Workbench.matrix;
import static dev.quadrille.Workbench.vstack;
import static dev.quadrille.Workbench.where;
import static dev.quadrille.testing.MatrixAssertions.assertElements;
import static dev.quadrille.testing.MatrixAssertions.assertFails;

import dev.quadrille.graph.ErrorCode;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class NameOrderCheckTest {
    private final Matrix first = matrix("1 2; 3 5").withColumnNames("a", "b");
    private final Matrix swapped = first.cols("b", "a");

    @Test
    void stackingRejectsNameAtTwoIndices() {
        assertRejected(() -> vstack(first, swapped));
        assertRejected(() -> vstack(first.withColumnNames(), first, swapped));
        assertRejected(() -> hstack(first.t(), swapped.t()));
        assertFails(ErrorCode.SHAPE_MISMATCH, () -> vstack(first, first.withColumnNames("b", "c")), "[b, c]");
    }

    @Test
    void pairingRejectsPermutedNames() {
        assertRejected(() -> first.sub(swapped.mean(0)));
        assertRejected(() -> first.t().lt(swapped.t()));
        assertRejected(() -> where(first.gt(1), first, swapped));
        assertRejected(() -> where(first.gt(1), swapped, 0));
        assertRejected(() -> first.matmul(corr(swapped)));
        assertRejected(() -> first.row(0).dot(swapped.row(0)));
    }

    @Test
    void writesRejectPermutedNames() {
        assertRejected(() -> first.assign(swapped));
        assertRejected(() -> first.addInPlace(swapped));
        assertRejected(() -> first.subInPlace(swapped));
        assertRejected(() -> first.setWhere(swapped.gt(1), 0));
        assertRejected(() -> first.set("0", swapped.row(1)));
        assertElements(first.set("0, ::-1", swapped.row(1)), "3 5; 3 5");
    }

    @Test
    void unrelatedShiftedAndRemovedNamesPairByIndex() {
        Matrix wide = matrix("1 4 9").withColumnNames("a", "b", "c");

        assertElements(vstack(first.col("a"), first.col("b")), "1; 3; 2; 5");
        assertElements(wide.slice(":, 1:").sub(wide.slice(":, :-1")), "3 5");
        assertElements(wide.roll(0, 1).add(wide.flip(1)).sub(wide), "17 1 -4");
        assertElements(first.add(swapped.withColumnNames()), "3 3; 8 8");
    }

    private static void assertRejected(ThrowingCallable call) {
        assertFails(ErrorCode.SHAPE_MISMATCH, call, "[a, b]", "[b, a]");
    }
}
