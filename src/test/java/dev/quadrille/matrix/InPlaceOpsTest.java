package dev.quadrille.matrix;

import static dev.quadrille.functions.MatrixFunctions.ALL;
import static dev.quadrille.functions.MatrixFunctions.column;
import static dev.quadrille.functions.MatrixFunctions.generate;
import static dev.quadrille.functions.MatrixFunctions.matrix;
import static dev.quadrille.functions.MatrixFunctions.ones;
import static dev.quadrille.functions.MatrixFunctions.range;
import static dev.quadrille.functions.MatrixFunctions.row;
import static dev.quadrille.functions.MatrixFunctions.scalar;
import static dev.quadrille.functions.MatrixFunctions.zeros;
import static dev.quadrille.matrix.MatrixInternals.peekNode;
import static dev.quadrille.testing.MatrixAssertions.assertElements;
import static dev.quadrille.testing.MatrixAssertions.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Node;
import dev.quadrille.session.Session;
import dev.quadrille.session.Stats;
import dev.quadrille.testing.OnEveryDevice;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class InPlaceOpsTest {
    @OnEveryDevice
    void addInPlaceOfOwnTransposeReadsBeforeWriting() {
        for (long size : new long[] {2, 500}) {
            Matrix a = generate(size, size, (i, j) -> 1000.0 * i + j).set(0, 0, 0);
            a.addInPlace(a.t());
            assertThat(a.toArray())
                    .isDeepEqualTo(
                            generate(size, size, (i, j) -> 1001.0 * (i + j)).toArray());
        }
    }

    @OnEveryDevice
    void writeModifiesOnlyReceiver() {
        double[][] source = {{1, 2}, {3, 4}};
        Matrix a = matrix(source);
        Matrix before = a.add(1);
        source[1][1] = 99;
        a.set(0, 0, 10);
        Matrix between = a.t();
        Matrix named = a.withColumnNames("p", "q");
        a.set(0, -1, 20).set("1, :", a.row(0));
        a.row(0).set(0, 0, 77);
        assertElements(before, "2 3; 4 5");
        assertElements(between, "10 3; 2 4");
        assertElements(named, "10 2; 3 4");
        assertElements(a, "10 20; 10 20");
    }

    @OnEveryDevice
    void getSetLoopCopiesOnceAndBatchesTransfers() {
        Matrix m = zeros(100, 100).set(0, 0, 1);
        Stats before = Session.current().stats();
        for (int index = 1; index < 10_000; index++) {
            m.set(index / 100, index % 100, m.get(index - 1) + 1);
        }
        assertThat(Session.current().stats().launches()).isEqualTo(before.launches());
        assertThat(Session.current().stats().transfers() - before.transfers()).isLessThan(100);
        assertThat(m.sum().item()).isEqualTo(10_000 * 10_001 / 2.0);
    }

    @OnEveryDevice
    void longRowWriteLoopReusesBuffer() {
        Matrix m = zeros(40, 3);
        for (long row : range(40)) {
            m.set(range(row, row + 1), ALL.reversed(), row(row, 1, 2));
        }
        Object buffer = peekNode(m).storage();
        m.set("0, 0", 5);
        assertThat(peekNode(m).storage()).isNotNull().isSameAs(buffer);
        assertElements(m.sum(0), "83 40 780");
    }

    @Test
    void writeAfterPrintingDoesNotCopy() {
        Matrix m = zeros(100, 100).set(0, 0, 1);
        Node buffer = peekNode(m);
        assertThat(m.toString()).contains("1");
        assertThat(m.toArray()[0][0]).isEqualTo(1);
        assertThat(peekNode(m.set(0, 0, 2))).isSameAs(buffer);
    }

    @Test
    void overlappingBlockWritesReadOldValuesAndApplyInOrder() {
        Matrix m = matrix("1 2 3 4");
        m.set(":, 1:", m.slice(":, :-1"));
        assertElements(m, "1 1 2 3");
        assertElements(m.set(":, :2", 7).set(":, 1:3", 8), "7 8 8 3");
        assertElements(m.set(-1, 0.5).set(0, 0, m.sum()), "23.5 8 8 0.5");
    }

    @Test
    void writePreservesShapeTypeAndNames() {
        Matrix m = zeros(2, 2, DType.I8).withColumnNames("a", "b");
        assertElements(m.assign(row(1.9, 300)), "1 127; 1 127");
        assertElements(m.subInPlace(1).setWhere(column(1, 0), -5), "-5 -5; 0 126");
        assertElements(m.fill(3), "3 3; 3 3");
        assertThat(m.dtype()).isEqualTo(DType.I8);
        assertThat(m.columnNames()).containsExactly("a", "b");
        assertFails(ErrorCode.BAD_ARGUMENT, () -> m.set(0, 0, 128), "128", "I8");
        assertFails(ErrorCode.UNSUPPORTED, () -> m.addInPlace(0.5), "addInPlace", "F64");
        assertFails(ErrorCode.SHAPE_MISMATCH, () -> m.row(0).addInPlace(m), "2 x 2", "1 x 2");
        assertFails(ErrorCode.SHAPE_MISMATCH, () -> m.set("0, :", ones(1, 3)), "set");
        assertFails(ErrorCode.BAD_INDEX, () -> m.set(2, 0, 1), "no row 2");
    }

    @Test
    void concurrentWritesAndReadsAreConsistent() {
        Matrix flags = zeros(1, 400);
        Matrix total = scalar(0);
        IntStream.range(0, 400).parallel().forEach(index -> {
            flags.set(0, index, 1);
            total.addInPlace(1);
            assertThat(flags.col(index).item()).isEqualTo(1);
        });
        assertThat(flags.sum().item()).isEqualTo(400);
        assertThat(total.item()).isEqualTo(400);
    }
}
