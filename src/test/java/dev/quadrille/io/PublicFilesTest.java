package dev.quadrille.io;

import static dev.quadrille.Workbench.loadAudio;
import static dev.quadrille.functions.FileFunctions.csv;
import static dev.quadrille.functions.FileFunctions.load;
import static dev.quadrille.functions.FileFunctions.loadAll;
import static dev.quadrille.functions.FileFunctions.mapFile;
import static dev.quadrille.graph.ErrorCode.BAD_FORMAT;
import static dev.quadrille.graph.ErrorCode.UNSUPPORTED;
import static dev.quadrille.matrix.MatrixInternals.formatShape;
import static dev.quadrille.testing.MatrixAssertions.assertFails;
import static dev.quadrille.testing.Prerequisites.findSharedData;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.quadrille.io.audio.Audio;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.MatrixInternals;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tech.tablesaw.api.Table;

/** Files from other programs and publishers. The norms are as NumPy and SciPy give them. */
class PublicFilesTest extends FileFixture {
    @ParameterizedTest
    @CsvSource({
        "winequality-red.csv, 1599 x 12, quality",
        "penguins.csv, 344 x 5, year",
        "iris.csv, 150 x 4,",
        "optdigits.tes, 1797 x 65,",
        "GLB.Ts+dSST.csv, 138 x 19, SON"
    })
    void tablesLoadWithoutOptions(String name, String shape, String lastName) {
        Matrix loaded = load(findSharedData("csv/" + name));
        assertThat(formatShape(loaded)).isEqualTo(shape);
        assertThat(loaded.columnNames().isEmpty() ? null : loaded.columnNames().getLast())
                .isEqualTo(lastName);
    }

    @Test
    void carbonDioxideFileNeedsSkipRows() {
        Path file = findSharedData("csv/co2_mm_mlo.csv");
        assertFails(BAD_FORMAT, () -> load(file), "7 names", "8 fields", "skipRows(52)");
        assertThat(load(file, csv().skipRows(52).missing("-1", "-9.99", "-0.99"))
                        .toArray()[0])
                .containsExactly(1958, 3, 1958.2027, 315.70, 314.43, Double.NaN, Double.NaN, Double.NaN);
    }

    @ParameterizedTest
    @CsvSource({
        "Norris, 36 x 2",
        "NoInt1, 11 x 2",
        "Filip, 82 x 2",
        "Longley, 16 x 7",
        "Wampler1, 21 x 2",
        "Wampler4, 21 x 2",
        "PiDigits, 5000 x 1",
        "Michelso, 100 x 1",
        "NumAcc1, 3 x 1",
        "NumAcc3, 1001 x 1"
    })
    void referenceDataLoadsBelowItsDescription(String name, String shape) {
        assertThat(formatShape(load(findSharedData("nist/" + name + ".dat"), csv().skipRows(60))))
                .isEqualTo(shape);
    }

    @ParameterizedTest
    @CsvSource({
        "bcsstk04, 132 x 132, 41922467.3357",
        "west0067, 67 x 67, 13.1216689698",
        "ash219, 219 x 85, 20.9284495365",
        "Ragusa16, 24 x 24, 15.3948043183",
        "hilbert_10, 10 x 10, 1.78552712265",
        "random_10x20, 10 x 20, 851.838059537",
        "array_skew, 3 x 3, 83.7735041645"
    })
    void matrixMarketFilesHaveExpectedNorms(String name, String shape, double norm) {
        Matrix loaded = load(findSharedData("mtx/" + name + ".mtx"));
        assertThat(formatShape(loaded)).isEqualTo(shape);
        assertThat(loaded.norm().item()).isCloseTo(norm, withinPercentage(1e-8));
    }

    @ParameterizedTest
    @CsvSource({
        "data_float64_2x3_corder, 0 1 2; 3 4 5",
        "data_float64_2x3_forder, 0 2 4; 1 3 5",
        "data_int8_2x3_forder, 0 2 4; 1 3 5",
        "data_uint64_2x3_corder, 0 1 2; 3 4 5",
        "data_float64_scalar_corder, 42",
        "nans_inf, nan; -inf; 0; inf",
        "win64python2, 1; 1"
    })
    void arraysFromOtherWritersLoadAndMap(String name, String expectedValues) {
        assertValues(load(findSharedData("npy/" + name + ".npy")), expectedValues);
        assertValues(mapFile(findSharedData("npy/" + name + ".npy")), expectedValues);
    }

    @ParameterizedTest
    @CsvSource({
        "mat/testmatrix_6.1_SOL2.mat, testmatrix, 3 x 5, 20",
        "mat/simple_v6.mat, uint64, 1 x 1, 1",
        "mat/simple_v6.mat, logical, 1 x 1, 1",
        "mat/testsparse_7.4_GLNX86.mat, testsparse, 3 x 5, 20",
        "mat/teststruct_7.4_GLNX86.mat, teststruct.doublefield, 1 x 3, 7.274088",
        "mat/array_v73.mat, a1x2, 1 x 2, 3",
        "mat/array_v73.mat, empty, 0 x 0, 0",
        "mat/array_v73.mat, a2x2x2, 2 x 2 x 2, 20",
        "mat/test3dmatrix_7.4_GLNX86.mat, test3dmatrix, 2 x 3 x 4, 300",
        "h5/test_file.hdf5, nD_Datasets/3D_int32, 2 x 5 x 100, 499500",
        "xlsx/datasets.xlsx, mtcars, 32 x 11, 13942.202",
        "xlsx/datasets.xlsx, chickwts, 71 x 1, 18553",
        "h5/test_file.hdf5, datasets_group/int/int8, 21 x 1, 0",
        "parquet/datapage_v2.snappy.parquet, datapage_v2.snappy, 5 x 3, 35"
    })
    void membersHaveExpectedShapesAndSums(String path, String name, String shape, double sum) {
        Matrix loaded = load(findSharedData(path), name);
        assertThat(MatrixInternals.formatShape(loaded)).isEqualTo(shape);
        assertThat(loaded.sum().item()).isCloseTo(sum, within(1e-6));
    }

    @Test
    void extensibleWavWithShortRiffLengthLoads() {
        Audio audio = loadAudio(findSharedData("wav/test-44100Hz-le-1ch-4bytes.wav"));
        assertThat(audio.sampleRate()).isEqualTo(44_100);
        assertThat(audio.samples().shape()).containsExactly(4410, 1);
        assertThat(audio.samples().max().item()).isEqualTo(1513966498 * 0x1p-31);
    }

    @Test
    void sheetWithMixedColumnLoadsAsText() {
        Table table = Tables.readTable(findSharedData("xlsx/type-me.xlsx"), "numeric_coercion");
        assertThat(table.stringColumn("maybe numeric?").asList())
                .hasSize(7)
                .contains("2014-12-23", "123456", "cabbage");
    }

    @Test
    void unusualArraysAndArchivesLoad() {
        assertValues(load(findSharedData("npy/10-float16.npy")).head(4), "181; 89; 22; 19");
        assertValues(load(findSharedData("npy/linspace_v2.npy")).head(4), "0; 0.1; 0.2; 0.30000000000000004");
        assertThat(loadAll(findSharedData("npy/compressed.npz"))).containsOnlyKeys("ints", "floats");
        assertThat(loadAll(findSharedData("npy/jetbrains_example.npz"))).hasSize(7);
        assertThat(notices).singleElement().asString().contains("x_S3", "text");
    }

    @ParameterizedTest
    @CsvSource({"npy/structured.npy, record"})
    void unsupportedArrayErrorNamesItsKind(String name, String kind) {
        Path file = findSharedData(name);
        assertFails(UNSUPPORTED, () -> load(file), kind);
    }
}
