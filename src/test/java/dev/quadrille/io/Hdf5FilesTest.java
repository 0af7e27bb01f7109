package dev.quadrille.io;

import static dev.quadrille.Workbench.*;
import static dev.quadrille.graph.ErrorCode.BAD_ARGUMENT;
import static dev.quadrille.graph.ErrorCode.BAD_FORMAT;
import static dev.quadrille.graph.ErrorCode.SECTION_TOO_LARGE;
import static dev.quadrille.graph.ErrorCode.UNSUPPORTED;
import static dev.quadrille.testing.MatrixAssertions.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.graph.DType;
import dev.quadrille.matrix.Matrix;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class Hdf5FilesTest extends FileFixture {
    @Test
    void h5pyFilesLoad() {
        runPython("""
                import h5py, numpy as np
                x = np.arange(35).reshape(5, 7)
                for version in 'earliest', 'v110', 'latest':
                    with h5py.File(version + '.h5', 'w', libver=version) as file:
                        for code in 'i1 u1 >i2 u2 i4 >u4 i8 u8 f2 >f4 f8'.split():
                            file['same/' + code] = x.astype(code)
                        for name, options in dict(chunks={}, gzip=dict(compression='gzip', shuffle=True),
                                lzf=dict(compression='lzf'), fletcher=dict(fletcher32=True, shuffle=True),
                                resizable=dict(maxshape=(None, 7)), widening=dict(maxshape=(5, None)),
                                bounded=dict(maxshape=(20, 20)), unbounded=dict(maxshape=(None, None))).items():
                            file.create_dataset('same/' + name, data=x.astype('f4'), chunks=(2, 3), **options)
                        file['flags'], file['scalar'], file['vector'], file['label'] = x[:1, :3] > 0, 2.5, [1, 2], 'text'
                        file['scalar'].attrs['unit'] = 'm'
                        file['same'].attrs.update(valid=True, padding=np.ones(99), origin=1j)
                        file.create_dataset('partial', (2, 3), 'f8', chunks=(1, 2), fillvalue=-1)[0, 0] = 5
                        file.create_dataset('unwritten', (1, 2), '>i4', fillvalue=9)
                        file['table'] = np.array([(1, 0.5, b'a'), (2, 1.5, b'b')], [('id', 'i8'), ('v', 'f4'), ('tag', 'S1')])
                        file['points'] = np.array([(1, [2, 3]), (4, [5, 6])], [('id', 'i1'), ('xy', '>f4', 2)])
                        file['extended'] = np.ones(2, np.longdouble)
                        file.create_dataset('appended', (3, 2), 'f8', chunks=(1, 2), maxshape=(None, 2))[0] = 1
                        file['soft'], file['same/cycle'] = h5py.SoftLink('/same/f8'), file['same']
                        file['external'] = h5py.ExternalLink('other.h5', '/x')
                with h5py.File('other.h5', 'w', libver='v110') as file:
                    file.create_dataset('gap', (9, 2), 'f8', chunks=(1, 2), maxshape=(None, 2))[5] = 1
                    file['x'] = x
                    file.create_dataset('huge', (10**7, 10**7), 'f8', chunks=(10, 10))
                    file.create_dataset('scaled', data=x, scaleoffset=0)
                    offset = file.create_dataset('checked', data=x, fletcher32=True).id.get_chunk_info(0).byte_offset
                with open('other.h5', 'r+b') as file:
                    file.seek(offset)
                    file.write(b'x')
                """, "h5py");
        Matrix expected = arange(0, 35).reshape(5, 7);
        for (String name : List.of("earliest.h5", "v110.h5", "latest.h5")) {
            Path file = tempDirectory.resolve(name);
            notices.clear();
            Map<String, Matrix> all = loadAll(file);
            assertThat(notices)
                    .satisfiesExactly(
                            notice -> assertThat(notice)
                                    .contains(
                                            "\"label\" (text)",
                                            "\"soft\"",
                                            "\"external\"",
                                            "\"table.tag\"",
                                            "\"same/cycle\""),
                            notice -> assertThat(notice).contains("attributes \"unit\""));
            assertThat(all.keySet().stream().filter(key -> key.startsWith("same/")))
                    .hasSize(19)
                    .allSatisfy(key -> assertSameValues(all.get(key), expected));
            assertThat(all.get("same/>u4").dtype()).isEqualTo(DType.U32);
            assertThat(all.get("flags").dtype()).isEqualTo(DType.BOOL);
            assertValues(all.get("scalar"), "2.5");
            assertValues(all.get("vector"), "1; 2");
            assertValues(all.get("partial"), "5 -1 -1; -1 -1 -1");
            assertValues(all.get("unwritten"), "9 9");
            assertValues(all.get("appended"), "1 1; 0 0; 0 0");
            assertValues(all.get("points.xy"), "2 3; 5 6");
            assertValues(load(file, "table.v"), "0.5; 1.5");
            assertSameValues(load(file, "/soft"), expected);
            assertFails(UNSUPPORTED, () -> load(file, "external"), "link");
            assertFails(BAD_ARGUMENT, () -> load(file, "same"), "\"flags\"");
        }
        Path other = tempDirectory.resolve("other.h5");
        assertFails(SECTION_TOO_LARGE, () -> load(other, "huge"), "10000000 x 10000000");
        assertFails(UNSUPPORTED, () -> load(other, "gap"), "unwritten chunks");
        assertFails(UNSUPPORTED, () -> load(other, "scaled"), "filter");
        assertFails(BAD_FORMAT, () -> load(other, "checked"), "checksum");
    }

    @Test
    void h5pyReadsSavedFile() {
        Map<String, Matrix> all = new LinkedHashMap<>();
        for (DType type : DType.listRealTypes()) {
            all.put("größe/types/" + type, matrix("1 0; 0 1; 1 1").t().to(type));
        }
        saveAll(all, tempDirectory.resolve("x.h5"));
        runPython("""
                import h5py
                group = h5py.File('x.h5')['gr\\u00f6\\u00dfe/types']
                assert len(group) == 12 and group['U64'].dtype == 'u8' and group['I16'].dtype == 'i2'
                assert all(dataset[()].tolist() == [[1, 0, 1], [0, 1, 1]] for dataset in group.values())
                """, "h5py");
        assertThat(loadAll(tempDirectory.resolve("x.h5"))).containsOnlyKeys(all.keySet());
    }

    @Test
    void multidimensionalAndComplexDatasetsLoad() {
        Matrix cube = arange(0, 60).reshape(3, 4, 5);
        save(cube, tempDirectory.resolve("cube.h5"));
        runPython("""
                import h5py, numpy as np
                cube = np.arange(60.0).reshape(3, 4, 5)
                assert h5py.File('cube.h5')['cube'][()].tolist() == cube.tolist()
                with h5py.File('x.h5', 'w') as file:
                    file.create_dataset('cube', data=cube, chunks=(2, 3, 2), compression='gzip')
                    file['z'] = [[1 + 2j, -3j]]
                """, "h5py");
        Map<String, Matrix> all = loadAll(tempDirectory.resolve("x.h5"));
        assertThat(all.get("cube").shape()).containsExactly(3, 4, 5);
        assertSameValues(all.get("cube").flatten(), cube.flatten());
        assertValues(all.get("z").imag(), "2 -3");
        assertFails(UNSUPPORTED, () -> save(all.get("z"), tempDirectory.resolve("z.h5")), "complex");
    }

    @Test
    void invalidPathsAreRejected() {
        Path file = tempDirectory.resolve("x.h5");
        assertFails(BAD_ARGUMENT, () -> saveAll(Map.of("a//b", ones(1, 1)), file), "\"a//b\"");
        assertFails(BAD_ARGUMENT, () -> saveAll(Map.of("a", ones(1, 1), "a/b", ones(1, 1)), file), "group");
        assertThat(tempDirectory).isEmptyDirectory();
    }
}
