package dev.quadrille.io;

import static dev.quadrille.functions.FileFunctions.load;
import static dev.quadrille.functions.FileFunctions.loadAll;
import static dev.quadrille.functions.FileFunctions.saveAll;
import static dev.quadrille.functions.MatrixFunctions.matrix;
import static dev.quadrille.graph.ErrorCode.BAD_ARGUMENT;
import static dev.quadrille.graph.ErrorCode.BAD_FORMAT;
import static dev.quadrille.graph.ErrorCode.ENDS_EARLY;
import static dev.quadrille.graph.ErrorCode.SECTION_TOO_LARGE;
import static dev.quadrille.testing.MatrixAssertions.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.matrix.Matrix;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;

class NervFilesTest extends FileFixture {
    private static final String BIAS = formatChunk("{id=\"b\",type=\"nerv.BiasParam\"}", "1 3\n0.50000000 -nan inf \n");

    @Test
    void savedChunkLengthIncludesLengthLine() {
        Path file = tempDirectory.resolve("x.nerv");
        saveAll(Map.of("m", matrix("0.1 2; 3 -4")), file);
        assertThat(file)
                .hasContent("[0000000000072]\n{id=\"m\",type=\"nerv.MatrixParam\"}\n2 2\n0.1 2.0 \n3.0 -4.0 \n");
    }

    @Test
    void arbitraryLuaTableParsesAsMetadata() {
        String metadata =
                "{1, -2.5e3, info={['a b']=true, [2]={id='inner'}}, type='nerv.MatrixParam'; [\"id\"] = 'it\\'s \\65\\x42'}";
        assertThat(loadAll(write("x.nerv", formatChunk(metadata, "1 1\n7 \n") + BIAS))
                        .keySet())
                .containsExactly("it's AB", "b");
    }

    @Test
    void arbitraryNameRoundTrips() {
        Path file = tempDirectory.resolve("x.nerv.gz");
        Map<String, Matrix> saved = Map.of("\"},x={\n\\", matrix("1"), "温度", matrix("2"));
        saveAll(saved, file);
        assertThat(loadAll(file).keySet()).isEqualTo(saved.keySet());
        assertValues(load(file, "温度"), "2");
        assertFails(SECTION_TOO_LARGE, () -> saveAll(Map.of("x".repeat(1000), matrix("1")), file), "1022");
    }

    @Test
    void loadByNameSkipsOtherChunks() {
        Path file = write("x.nerv", formatChunk("{id='a',type='nerv.MatrixParam'}", "2 2\nnot numbers\n") + BIAS);
        assertValues(load(file, "b"), "0.5 nan inf");
        assertFails(BAD_FORMAT, () -> load(file, "a"), "\"not\"", "byte");
    }

    @Test
    void unknownChunkTypeLoadsMatricesOrIsOmitted() {
        Path file = write(
                "x.nerv",
                formatChunk("{id='p',type='Pair'}", "1 1\n1 \n1 2\n2 3 \n")
                        + formatChunk("{id='t',type='Text'}", "hello\n"));
        assertThat(loadAll(file).keySet()).containsExactly("p[0]", "p[1]");
        assertThat(notices).singleElement().asString().contains("\"t\"", "Text");
        assertValues(load(file, "p[1]"), "2 3");
        assertFails(BAD_ARGUMENT, () -> load(file, "p"), "p[0]");
    }

    @Test
    void malformedChunkFailsWithItsOffset() {
        String offset = "byte " + BIAS.length();
        assertFails(BAD_FORMAT, () -> loadAfterBias("[0000000000000]\n{id='a'}\n"), offset, "crashed");
        assertFails(ENDS_EARLY, () -> loadAfterBias("[0000000000099]\n{id='a'}\n"), offset, "past the end");
        assertFails(BAD_FORMAT, () -> loadAfterBias(BIAS), offset, "repeats the id");
        assertFails(
                SECTION_TOO_LARGE,
                () -> loadAfterBias(formatChunk("{id='" + "x".repeat(1016) + "'}", "")),
                offset,
                "1022");
        assertFails(BAD_FORMAT, () -> loadAfterBias(formatChunk("{id=os.exit()}", "")), offset, "metadata");
        assertFails(BAD_FORMAT, () -> loadAfterBias(formatChunk("{type='x'}", "")), offset, "no id");
        assertFails(ENDS_EARLY, () -> loadAfterBias(formatChunk("{id='a'}", "90000 90000\n1 \n")), "90000 x 90000");
        assertThat(loadAfterBias(formatChunk("{id='" + "x".repeat(1015) + "'}", "1 1\n1 \n")))
                .hasSize(2);
    }

    @Test
    void integerRoundingIsReported() {
        Path file = write("x.nerv", formatChunk("{id='a',type='nerv.MatrixParam'}", "1 2\n9007199254740993 0.5 \n"));

        assertValues(load(file), "9007199254740992 0.5");
        assertThat(notices).singleElement().asString().contains("x.nerv", "rounded");
    }

    private Map<String, Matrix> loadAfterBias(String text) {
        return loadAll(write("x.nerv", BIAS + text));
    }

    private static String formatChunk(String metadata, String data) {
        return String.format(Locale.ROOT, "[%013d]", 17 + metadata.length() + data.length())
                + '\n'
                + metadata
                + '\n'
                + data;
    }
}
