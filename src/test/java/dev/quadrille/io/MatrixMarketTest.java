package dev.quadrille.io;

import static dev.quadrille.functions.FileFunctions.load;
import static dev.quadrille.functions.FileFunctions.save;
import static dev.quadrille.functions.MatrixFunctions.matrix;
import static dev.quadrille.testing.MatrixAssertions.assertFails;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.matrix.Matrix;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MatrixMarketTest extends FileFixture {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            array real general                  | 2 3/1/4/2/5/3/6E0               | 1 2 3; 4 5 6
            array real symmetric                | % note//2 2/1/-.5/3             | 1 -0.5; -0.5 3
            array integer skew-symmetric        | 3 3/1/2/3                       | 0 -1 -2; 1 0 -3; 2 3 0
            coordinate real skew-symmetric      | 2 2 1/2 1 1.5                   | 0 -1.5; 1.5 0
            Coordinate Pattern Symmetric        | 2 2 2/1 1/2 1                   | 1 1; 1 0
            coordinate real symmetric           | 2 2 1/1 2 4                     | 0 4; 4 0
            coordinate integer general          | 1 2 3/1 1 2/1 2 7/1 1 3         | 5 7
            """)
    void allFormatsAndSymmetriesLoad(String banner, String lines, String expected) {
        assertValues(loadMarket(banner, lines), expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            coordinate complex general     | 1 1 1/1 1 1 x                | BAD_FORMAT        | not a number
            coordinate real general        | 2 2 3/1 1 1/2 2 1            | ENDS_EARLY        | declares 3 entries, but the file has 2
            array real general             | 90000 90000/1                | ENDS_EARLY        | 8100000000 entries
            coordinate real general        | 9000000 9000000 1/1 1 1      | SECTION_TOO_LARGE | 9000000 x 9000000
            coordinate real general        | 2 2 1/1 1 1/2 2 1            | BAD_FORMAT        | line 4: there are more entries
            coordinate real general        | 2 2 1/0 1 1                  | BAD_FORMAT        | start at 1
            coordinate real general        | 2 2 1/1 1 1 5                | BAD_FORMAT        | line 3
            coordinate real general        | 2 2 2/1 1/2 2 1              | BAD_FORMAT        | line 3 ends
            coordinate integer general     | 2 2 1/1 1 1.5                | BAD_FORMAT        | 1.5
            coordinate real symmetric      | 2 2 2/2 1 1/1 2 1            | BAD_FORMAT        | mirror
            coordinate real symmetric      | 2 2 2/1 2 1/2 1 1            | BAD_FORMAT        | mirror
            coordinate real skew-symmetric | 2 2 1/1 1 1                  | BAD_FORMAT        | diagonal
            array real symmetric           | 2 3/1                        | BAD_FORMAT        | square
            """)
    void dataInconsistentWithHeaderIsRejected(String banner, String lines, ErrorCode code, String expectedMessage) {
        assertFails(code, () -> loadMarket(banner, lines), expectedMessage);
    }

    @Test
    void filesRoundTripThroughSciPy() {
        save(matrix("0.1 2 3; 4 5 -1e-300"), tempDirectory.resolve("real.mtx"));
        save(matrix(new long[][] {{9007199254740993L, -1}}), tempDirectory.resolve("integer.mtx.gz"));
        runPython("""
                import numpy as np, scipy.io, scipy.sparse
                assert scipy.io.mmread('real.mtx').tolist() == [[0.1, 2, 3], [4, 5, -1e-300]]
                assert scipy.io.mmread('integer.mtx.gz').tolist() == [[9007199254740993, -1]]
                skew = np.array([[0, -0.1], [0.1, 0]])
                scipy.io.mmwrite('dense.mtx', skew)
                scipy.io.mmwrite('sparse.mtx', scipy.sparse.coo_array(skew))
                """, "numpy", "scipy");
        assertValues(load(tempDirectory.resolve("dense.mtx")), "0 -0.1; 0.1 0");
        assertValues(load(tempDirectory.resolve("sparse.mtx")), "0 -0.1; 0.1 0");
    }

    private Matrix loadMarket(String banner, String lines) {
        return load(write("x.mtx", "%%MatrixMarket matrix " + banner + "\n" + lines.replace('/', '\n') + "\n"));
    }
}
