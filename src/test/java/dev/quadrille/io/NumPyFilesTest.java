package dev.quadrille.io;

import static dev.quadrille.functions.FileFunctions.load;
import static dev.quadrille.functions.FileFunctions.loadAll;
import static dev.quadrille.functions.FileFunctions.mapFile;
import static dev.quadrille.functions.FileFunctions.save;
import static dev.quadrille.functions.FileFunctions.saveAll;
import static dev.quadrille.functions.MatrixFunctions.matrix;
import static dev.quadrille.functions.MatrixFunctions.ones;
import static dev.quadrille.functions.MatrixFunctions.zeros;
import static dev.quadrille.graph.ErrorCode.BAD_ARGUMENT;
import static dev.quadrille.graph.ErrorCode.BAD_FORMAT;
import static dev.quadrille.graph.ErrorCode.ENDS_EARLY;
import static dev.quadrille.graph.ErrorCode.SECTION_TOO_LARGE;
import static dev.quadrille.graph.ErrorCode.UNSUPPORTED;
import static dev.quadrille.matrix.MatrixInternals.formatShape;
import static dev.quadrille.testing.MatrixAssertions.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.graph.DType;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.session.Session;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class NumPyFilesTest extends FileFixture {
    private static final String TYPE_CODES = "b1 i1 u1 i2 u2 i4 u4 i8 u8 f2 f4 f8";

    @Test
    void allNumPyTypesOrdersAndVersionsLoad() {
        runPython("""
                import numpy as np
                for index, code in enumerate('%s'.split()):
                    for form, (order, layout, version) in enumerate([('<', 'C', 1), ('>', 'C', 2), ('<', 'F', 3), ('>', 'F', 1)]):
                        x = np.array([[1, 0, 3], [0, 100, 6]], dtype=order + code, order=layout)
                        with open(f'{index}-{form}.npy', 'wb') as file:
                            np.lib.format.write_array(file, x, version=(version, 0))
                np.savez_compressed('shapes.npz', point=np.array(7.0), line=np.arange(3.0), empty=np.zeros((0, 4)))
                """.formatted(TYPE_CODES), "numpy");
        for (DType type : DType.listRealTypes()) {
            for (int variant = 0; variant < 4; variant++) {
                Matrix loaded =
                        load(tempDirectory.resolve(DType.listRealTypes().indexOf(type) + "-" + variant + ".npy"));
                assertThat(loaded.dtype()).isEqualTo(type);
                assertValues(loaded, type == DType.BOOL ? "1 0 1; 0 1 1" : "1 0 3; 0 100 6");
            }
        }
        Map<String, Matrix> shapes = loadAll(tempDirectory.resolve("shapes.npz"));
        assertValues(shapes.get("point"), "7");
        assertValues(shapes.get("line"), "0; 1; 2");
        assertThat(formatShape(shapes.get("empty"))).isEqualTo("0 x 4");
    }

    @Test
    void numPyReadsSavedFiles() {
        Map<String, Matrix> all = new LinkedHashMap<>();
        for (DType type : DType.listRealTypes()) {
            all.put(type.name(), matrix("1 0; 0 1; 1 1").t().to(type));
            save(all.get(type.name()), tempDirectory.resolve(type + ".npy"));
        }
        saveAll(all, tempDirectory.resolve("all.npz"));
        runPython("""
                import numpy as np
                archive = np.load('all.npz')
                for name, code in zip(archive.files, '%s'.split(), strict=True):
                    for x in archive[name], np.load(name + '.npy'):
                        assert x.dtype == np.dtype(code) and x.tolist() == [[1, 0, 1], [0, 1, 1]]
                """.formatted(TYPE_CODES), "numpy");
    }

    @Test
    void unsupportedMembersAreReportedAndOthersLoad() {
        runPython("""
                import numpy as np
                np.savez('mixed.npz', dimensions=np.zeros((1,) * 9), complex=np.array([1j], np.clongdouble), good=np.eye(2),
                         record=np.zeros(2, dtype='i4,f4'), text=np.array(['a']), object=np.array([{}]))
                """, "numpy");
        Path file = tempDirectory.resolve("mixed.npz");
        assertThat(loadAll(file)).containsOnlyKeys("good");
        assertThat(notices).hasSize(5);
        for (String kind : List.of("dimensions", "complex", "record", "text", "object")) {
            assertThat(notices).anyMatch(notice -> notice.contains('"' + kind + '"'));
            assertFails(UNSUPPORTED, () -> load(file, kind), " " + kind);
        }
        assertValues(load(file, "good"), "1 0; 0 1");
        assertFails(BAD_ARGUMENT, () -> load(file), "\"good\"", "loadAll");
        assertFails(BAD_ARGUMENT, () -> load(file, "absent"), "\"absent\"");
    }

    @Test
    void headerIsValidatedBeforeAllocation() {
        assertFails(BAD_FORMAT, () -> load(write("x.npy", "not an array")), "magic");
        assertFails(ENDS_EARLY, () -> load(writeNpyWithShape("(100000, 100000)", 8)), "100000 x 100000");
        assertFails(SECTION_TOO_LARGE, () -> load(writeNpyWithShape("(4294967296, 4294967296)", 8)), "2^56");
        assertFails(SECTION_TOO_LARGE, () -> load(writeNpyWithShape("(99999999999999999999,)", 8)), "2^56");
        assertFails(BAD_FORMAT, () -> load(writeNpyWithShape("(-1, 2)", 8)), "shape");
        assertFails(BAD_FORMAT, () -> load(writeNpyWithShape("(1,)", 16)), "16 bytes follow");
    }

    @Test
    void corruptedArchiveFailsChecksum() throws IOException {
        Path file = tempDirectory.resolve("x.npz");
        save(zeros(20, 20), file);
        byte[] bytes = Files.readAllBytes(file);
        bytes[bytes.length / 2] ^= 1;
        assertFails(BAD_FORMAT, () -> load(write("x.npz", bytes)), "checksum");
    }

    @Test
    void memberNameWithPathTraversalIsRejected() {
        assertFails(BAD_ARGUMENT, () -> saveAll(Map.of("../x", ones(1, 1)), tempDirectory.resolve("x.npz")), "../x");
    }

    @Test
    void writeToMappedMatrixDoesNotChangeFile() {
        Path file = tempDirectory.resolve("x.npy");
        save(ones(1000, 30), file);
        Matrix mapped = mapFile(file);
        mapped.set(0, 0, 5);
        assertThat(mapped.sum().item()).isEqualTo(30_004);
        assertThat(mapFile(file).sum().item()).isEqualTo(30_000);
        assertFails(UNSUPPORTED, () -> mapFile(write("x.csv", "1")), ".npy");
    }

    @Test
    void mappedFileAboveTwoGibibytesIsNotCountedInBudget() throws IOException {
        long elementCount = 17_000L * 17_000;
        Path file = writeNpyWithShape("(17000, 17000)", 0);
        try (RandomAccessFile sparse = new RandomAccessFile(file.toFile(), "rw")) {
            sparse.seek(sparse.length() + (elementCount - 1) * Double.BYTES);
            sparse.writeLong(Long.reverseBytes(Double.doubleToLongBits(2.5)));
        }
        long before = Session.current().stats().liveBytes();
        Matrix mapped = mapFile(file);
        assertThat(mapped.row(-1).sum().item()).isEqualTo(2.5);
        assertThat(mapped.square().sum(0).get(0, -1)).isEqualTo(6.25);
        assertThat(Session.current().stats().liveBytes() - before).isLessThan(1 << 20);
    }

    private Path writeNpyWithShape(String shape, int dataBytes) {
        String dictionary =
                String.format("%-117s", "{'descr': '<f8', 'fortran_order': False, 'shape': " + shape + "}") + '\n';
        String header = "\u0093NUMPY\1\0" + (char) dictionary.length() + '\0' + dictionary;
        return write("x.npy", (header + "\0".repeat(dataBytes)).getBytes(StandardCharsets.ISO_8859_1));
    }
}
