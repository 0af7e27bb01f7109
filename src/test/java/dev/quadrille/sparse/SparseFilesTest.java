package dev.quadrille.sparse;

import static dev.quadrille.Workbench.load;
import static dev.quadrille.Workbench.loadSparse;
import static dev.quadrille.Workbench.matrix;
import static dev.quadrille.Workbench.save;
import static dev.quadrille.Workbench.sparse;
import static dev.quadrille.Workbench.sparseEye;
import static dev.quadrille.Workbench.spy;
import static dev.quadrille.Workbench.zeros;
import static dev.quadrille.sparse.SparseFixtures.assertSame;
import static dev.quadrille.sparse.SparseFixtures.createIrregular;
import static dev.quadrille.testing.MatrixAssertions.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.graph.ErrorCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SparseFilesTest {
    private static final String GENERAL = "%%MatrixMarket matrix coordinate real general\n";

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"a.mtx", "a.mtx.gz", "a.npz"})
    void savedMatrixLoadsWithItsEntries(String name) {
        for (SparseMatrix original : List.of(createIrregular(1, 30, 20).sparse().div(3), sparse(zeros(2, 3)))) {
            save(original, directory.resolve(name));
            SparseMatrix loaded = loadSparse(directory.resolve(name));
            assertSame(loaded, original.toDense());
            assertThat(loaded.nnz()).isEqualTo(original.nnz());
        }
    }

    @Test
    void symmetricFilesAreMirrored() throws IOException {
        assertSame(
                loadSparse(write("%%MatrixMarket matrix coordinate pattern symmetric\r\n2 2 2\r\n1 1\r\n2 1\r\n")),
                matrix("1 1; 1 0"));
        assertSame(
                loadSparse(write("%%MatrixMarket matrix coordinate integer skew-symmetric\n2 2 2\n2 1 3\n2 1 4\n")),
                matrix("0 -7; 7 0"));
        assertSame(loadSparse(write("%%MatrixMarket matrix array real general\n2 1\n0\n5\n")), matrix("0; 5"));
    }

    @Test
    void denseLoadPointsToLoadSparse() throws IOException {
        Path large = write(GENERAL + "1000000 1000000 1\n7 9 2.5\n");
        assertFails(ErrorCode.SECTION_TOO_LARGE, () -> load(large), "loadSparse");
        assertThat(loadSparse(large).get(6, 8)).isEqualTo(2.5);
        save(sparseEye(2), directory.resolve("a.npz"));
        assertFails(ErrorCode.UNSUPPORTED, () -> load(directory.resolve("a.npz")), "loadSparse");
    }

    @Test
    void invalidFilesNameTheCause() {
        assertFails(ErrorCode.BAD_FORMAT, () -> loadSparse(write(GENERAL + "2 2 1\n3 1 1\n")), "line 3", "outside");
        assertFails(ErrorCode.ENDS_EARLY, () -> loadSparse(write(GENERAL + "2 2 2\n1 1 1\n")), "declares 2 entries");
        assertFails(ErrorCode.BAD_FORMAT, () -> loadSparse(write(GENERAL + "2 2 1\n1 1 1\n2 2 1\n")), "more entries");
        assertFails(ErrorCode.SECTION_TOO_LARGE, () -> loadSparse(write(GENERAL + "3000000000 1 0\n")), "limit");
        assertFails(
                ErrorCode.BAD_FORMAT,
                () -> loadSparse(write("%%MatrixMarket matrix coordinate real symmetric\n2 2 2\n1 2 1\n2 1 1\n")),
                "mirrored entry");
        assertFails(
                ErrorCode.UNSUPPORTED,
                () -> loadSparse(write("%%MatrixMarket matrix coordinate complex general\n1 1 1\n1 1 1 1\n")),
                "complex");
        assertFails(ErrorCode.BAD_FORMAT, () -> save(sparseEye(2), directory.resolve("a.csv")), "toDense");
    }

    @Test
    void spyOfSparseMatrixEqualsSpyOfDense() {
        SparseMatrix a = createIrregular(2, 900, 700).sparse();
        assertThat(spy(a).png()).isEqualTo(spy(a.toDense()).png());
    }

    private Path write(String text) throws IOException {
        return Files.writeString(directory.resolve("input.mtx"), text);
    }
}
