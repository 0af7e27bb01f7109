package dev.quadrille.io;

import static dev.quadrille.Workbench.*;
import static dev.quadrille.graph.ErrorCode.BAD_ARGUMENT;
import static dev.quadrille.graph.ErrorCode.BAD_FORMAT;
import static dev.quadrille.graph.ErrorCode.UNSUPPORTED;
import static dev.quadrille.testing.MatrixAssertions.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.graph.DType;
import dev.quadrille.matrix.Matrix;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MatlabFilesTest extends FileFixture {
    @Test
    void sciPyFilesLoad() {
        runPython("""
                import numpy as np, scipy.io, scipy.sparse
                x = np.array([[1, 0, 3], [0, 100, 6]])
                variables = {code: x.astype(code) for code in 'i1 u1 i2 u2 i4 u4 i8 u8 f4 f8'.split()} | {
                    'flags': x > 0, 'large': np.arange(20000.0).reshape(100, 200), 'empty': np.zeros((0, 3)),
                    'huge': np.array([[2**64 - 1]], 'u8'), 'sparse': scipy.sparse.csc_array(x * 0.5),
                    'label': 'text', 'cells': np.array([1, 'a'], object), 's': {'x': x, 't': {'y': 2.5}, 'name': 'a'},
                    'records': np.array([(1.0,), (2.0,)], [('v', object)])}
                scipy.io.savemat('plain.mat', variables)
                scipy.io.savemat('compressed.mat', variables, do_compression=True)
                scipy.io.savemat('old.mat', {'x': x * 1.0}, format='4')
                """, "scipy");
        for (String name : List.of("plain.mat", "compressed.mat")) {
            Path file = tempDirectory.resolve(name);
            notices.clear();
            Map<String, Matrix> all = loadAll(file);
            assertThat(notices)
                    .hasSize(2)
                    .last()
                    .asString()
                    .contains("\"label\" (char)", "\"cells\" (cell)", "\"s.name\"");
            assertThat(Stream.of("i1 u1 i2 u2 i4 u4 i8 u8 f4 f8".split(" ")).map(all::get))
                    .allSatisfy(loaded -> assertValues(loaded, "1 0 3; 0 100 6"))
                    .map(loaded -> loaded.dtype().name())
                    .containsExactly("I8 U8 I16 U16 I32 U32 I64 U64 F32 F64".split(" "));
            assertThat(all.get("flags").dtype()).isEqualTo(DType.BOOL);
            assertValues(all.get("flags"), "1 0 1; 0 1 1");
            assertSameValues(all.get("large"), arange(0, 20_000).reshape(100, 200));
            assertSameValues(all.get("empty"), zeros(0, 3));
            assertThat(all.get("huge").toString()).contains("18446744073709551615");
            assertValues(all.get("sparse"), "0.5 0 1.5; 0 50 3");
            assertValues(load(file, "s.t.y"), "2.5");
            assertValues(load(file, "records(2).v"), "2");
            assertFails(UNSUPPORTED, () -> load(file, "label"), "char");
            assertFails(BAD_ARGUMENT, () -> load(file, "absent"), "\"large\"");
        }
        assertFails(BAD_FORMAT, () -> load(tempDirectory.resolve("old.mat")), "-v7");
    }

    @Test
    void version73FileLoads() {
        runPython("""
                import h5py, numpy as np
                def tag(node, name, **attributes):
                    node.attrs.update({'MATLAB_class': np.bytes_(name)} | attributes)
                    return node
                with h5py.File('x.mat', 'w', userblock_size=512) as file:
                    x = np.array([[1.0, 2, 3], [4, 5, 6]])
                    tag(file.create_dataset('x', data=x.T), 'double')
                    tag(file.create_dataset('flags', data=(x.T > 2).astype('u1'), compression='gzip'), 'logical')
                    tag(file.create_dataset('empty', data=np.array([0, 3], 'u8')), 'double', MATLAB_empty=np.uint8(1))
                    tag(file.create_dataset('label', data=np.array([[97]], 'u2')), 'char')
                    tag(tag(file.create_group('s'), 'struct').create_dataset('k', data=np.array([[7]], 'i2')), 'int16')
                    values = [tag(file.create_dataset(f'#refs#/{i}', data=[[i * 1.5]]), 'double').ref for i in (1, 2)]
                    tag(file.create_group('records'), 'struct').create_dataset('v', data=[values], dtype=h5py.ref_dtype)
                    sparse = tag(file.create_group('sparse'), 'double', MATLAB_sparse=np.uint64(2))
                    sparse.update(data=[5.0, 6], ir=np.array([1, 0], 'u8'), jc=np.array([0, 1, 1, 2], 'u8'))
                with open('x.mat', 'r+b') as file:
                    file.write(b'MATLAB 7.3 MAT-file'.ljust(124) + b'\\0\\2IM')
                """, "h5py");
        Map<String, Matrix> all = loadAll(tempDirectory.resolve("x.mat"));
        assertThat(notices).hasSize(2).last().asString().contains("\"label\" (char)");
        assertThat(loadSparse(tempDirectory.resolve("x.mat"), "sparse").nnz()).isEqualTo(2);
        assertValues(all.get("x"), "1 2 3; 4 5 6");
        assertThat(all.get("flags").dtype()).isEqualTo(DType.BOOL);
        assertValues(all.get("flags"), "0 0 1; 1 1 1");
        assertSameValues(all.get("empty"), zeros(0, 3));
        assertValues(all.get("s.k"), "7");
        assertValues(all.get("records(2).v"), "3");
        assertValues(all.get("sparse"), "0 0 6; 5 0 0");
    }

    @Test
    void sciPyReadsSavedFile() {
        Matrix x = matrix("1 0 3; 0 100 6");
        saveAll(
                Map.of("x", x, "k", x.to(DType.U16), "flags", x.gt(0), "s.t.y", x.to(DType.F32)),
                tempDirectory.resolve("x.mat"));
        save(x, tempDirectory.resolve("2nd run.mat"));
        runPython("""
                import scipy.io
                x = [[1, 0, 3], [0, 100, 6]]
                all = scipy.io.loadmat('x.mat', simplify_cells=True)
                assert all['x'].tolist() == all['k'].tolist() == all['s']['t']['y'].tolist() == x
                assert all['k'].dtype == 'u2' and all['s']['t']['y'].dtype == 'f4'
                assert ('flags', (2, 3), 'logical') in scipy.io.whosmat('x.mat')
                assert scipy.io.loadmat('2nd run.mat')['x2nd_run'].tolist() == x
                """, "scipy");
    }

    @Test
    void complexAndMultidimensionalArraysKeepTheirIndices() {
        Matrix cube = arange(0, 24).reshape(2, 3, 4);
        saveAll(
                Map.of("cube", cube, "z", complex(cube, cube.mul(-2)).to(DType.C64)),
                tempDirectory.resolve("ours.mat"));
        runPython("""
                import h5py, numpy as np, scipy.io
                cube = np.arange(24.0).reshape(2, 3, 4)
                z = (cube - 2j * cube).astype('c8')
                ours = scipy.io.loadmat('ours.mat')
                assert ours['cube'].tolist() == cube.tolist() and ours['z'].tolist() == z.tolist() and ours['z'].dtype == 'c8'
                scipy.io.savemat('5.mat', {'cube': cube, 'z': z})
                with h5py.File('73.mat', 'w', userblock_size=512) as file:
                    file['cube'], file['z'] = cube.T, z.T.copy().view([('real', 'f4'), ('imag', 'f4')])
                    file['cube'].attrs['MATLAB_class'], file['z'].attrs['MATLAB_class'] = np.bytes_('double'), np.bytes_('single')
                with open('73.mat', 'r+b') as file:
                    file.write(b'MATLAB 7.3 MAT-file'.ljust(124) + b'\\0\\2IM')
                """, "scipy", "h5py");
        for (String name : List.of("5.mat", "73.mat")) {
            Map<String, Matrix> all = loadAll(tempDirectory.resolve(name));
            assertThat(all.get("cube").shape()).containsExactly(2, 3, 4);
            assertSameValues(all.get("cube").flatten(), cube.flatten());
            assertThat(all.get("z").dtype()).isEqualTo(DType.C64);
            assertThat(all.get("z").imag().get(1, 0, 2)).isEqualTo(-28);
        }
    }

    @Test
    void sparseMatrixRoundTripsThroughSciPy() {
        save(sparse(matrix("0 0 6; 5 0 0")), tempDirectory.resolve("s.mat"));
        save(sparse(zeros(2, 3)), tempDirectory.resolve("none.mat"));
        runPython("""
                import numpy as np, scipy.io, scipy.sparse as sp
                assert scipy.io.loadmat('s.mat')['s'].toarray().tolist() == [[0, 0, 6], [5, 0, 0]]
                assert scipy.io.loadmat('none.mat')['none'].nnz == 0
                huge = sp.csc_array(([2.5], ([10**7 - 1], [3])), (10**7, 10**5))
                scipy.io.savemat('x.mat', {'huge': huge, 'b': 1.0, 'flags': sp.csc_array(np.eye(2) > 0),
                                           'z': sp.csc_array([[1j, 0]]), 'none': sp.csc_array((2, 3))}, do_compression=True)
                """, "scipy");
        Path file = tempDirectory.resolve("x.mat");
        assertThat(loadSparse(file, "huge").get(9_999_999, 3)).isEqualTo(2.5);
        assertThat(loadSparse(tempDirectory.resolve("none.mat")).nnz()).isZero();
        assertFails(UNSUPPORTED, () -> load(file, "huge"), "loadSparse");
        Map<String, Matrix> all = loadAll(file);
        assertThat(all).containsOnlyKeys("b", "flags", "z", "none");
        assertValues(all.get("flags"), "1 0; 0 1");
        assertValues(all.get("z").imag(), "1 0");
    }

    @Test
    void sparseMatricesWithSpareCapacityOrMistaggedLogicalValuesLoad() {
        runPython("""
                import struct, zlib
                def element(kind, data):
                    return struct.pack('<II', kind, len(data)) + data + bytes(-len(data) % 8)
                def ints(kind, *values):
                    return element(kind, struct.pack(f'<{len(values)}i', *values))
                def sparse(name, flags, values):
                    return element(14, ints(6, flags, 50) + ints(6, 2, 2) + element(16, name) + ints(5, 1, 0) + ints(5, 0, 1, 2) + element(9, values))
                text = element(14, ints(6, 17, 0) + element(1, b'title') + element(1, b'MCOS') + element(1, b'string')
                               + element(14, ints(6, 13, 0) + ints(5, 6, 1) + element(1, b'') + ints(6, -0x23000000, 2, 1, 1, 1, 1)))
                logical = zlib.compress(sparse(b'mask', 0x205, b'\\1\\1'))
                with open('x.mat', 'wb') as file:
                    file.write(b'MATLAB 5.0 MAT-file'.ljust(116) + bytes(8) + b'\\0\\1IM' + sparse(b'a', 5, struct.pack('<2d', 3, 4)) + text)
                    file.write(struct.pack('<II', 15, len(logical)) + logical + sparse(b'ones', 0x205, struct.pack('<2d', 1, 1)))
                """);
        Map<String, Matrix> all = loadAll(tempDirectory.resolve("x.mat"));
        assertValues(all.get("a"), "0 4; 3 0");
        assertValues(all.get("mask"), "0 1; 1 0");
        assertValues(all.get("ones"), "0 1; 1 0");
        assertThat(notices.getLast()).contains("omitted \"title\"");
    }

    @Test
    void loadedMatrixSupportsWritesAndViews() {
        Path file = tempDirectory.resolve("x.mat");
        save(matrix("1 2 3; 4 5 6"), file);
        Matrix loaded = load(file);
        assertValues(loaded.reshape(3, 2), "1 2; 3 4; 5 6");
        assertValues(loaded.matmul(loaded.t()), "14 32; 32 77");
        assertValues(grad(loaded.square().sum(), loaded), "2 4 6; 8 10 12");
        loaded.set(0, 1, 9);
        assertValues(loaded, "1 9 3; 4 5 6");
    }

    @Test
    void invalidVariableNamesAreRejected() {
        Path file = tempDirectory.resolve("x.mat");
        assertFails(BAD_ARGUMENT, () -> saveAll(Map.of("a b", ones(1, 1)), file), "\"a b\"");
        assertFails(BAD_ARGUMENT, () -> saveAll(Map.of("s", ones(1, 1), "s.x", ones(1, 1)), file), "\"s.x\"");
        assertThat(tempDirectory).isEmptyDirectory();
    }

    @Test
    void floatsStoredAsIntegersOfEqualSizeAreConverted() throws IOException {
        Path file = tempDirectory.resolve("x.mat");
        Matrix integers = arange(0, 20_000).to(DType.I32);
        save(integers, file);
        byte[] bytes = Files.readAllBytes(file);
        // The class is the first byte of the array flags, after the file header and two tags. 7 is single.
        bytes[144] = 7;
        Matrix loaded = load(write("x.mat", bytes));
        assertThat(loaded.dtype()).isEqualTo(DType.F32);
        assertSameValues(loaded, integers);
    }
}
