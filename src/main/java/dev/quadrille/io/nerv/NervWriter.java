package dev.quadrille.io.nerv;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.io.format.ElementIo;
import dev.quadrille.io.format.Excerpt;
import dev.quadrille.matrix.Matrix;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Locale;
import java.util.Map;

/** Writes each matrix as a chunk whose id is its name. */
public final class NervWriter {
    private NervWriter() {}

    public static void write(String operation, Map<String, Matrix> matrices, OutputStream out) throws IOException {
        for (Map.Entry<String, Matrix> entry : matrices.entrySet()) {
            String metadata = "{id=" + LuaTableParser.formatStringLiteral(entry.getKey()) + ",type="
                    + LuaTableParser.formatStringLiteral(NervChunk.MATRIX_TYPE) + "}";
            if (metadata.length() > NervChunk.MAX_METADATA_BYTES) {
                throw new QuadrilleException(
                        ErrorCode.SECTION_TOO_LARGE,
                        operation,
                        "the name " + Excerpt.of(entry.getKey()) + " does not fit in a chunk's "
                                + NervChunk.MAX_METADATA_BYTES + " bytes of metadata; shorten it");
            }
            // The length precedes the data and a gzip stream cannot seek, so the text is formatted twice.
            ByteCounter counter = new ByteCounter();
            NervMatrixText.write(entry.getValue(), counter);
            long length = NervChunk.LENGTH_LINE_BYTES + metadata.length() + 1 + counter.count;
            ElementIo.writeText(String.format(Locale.ROOT, "[%013d]", length) + '\n' + metadata + '\n', out);
            NervMatrixText.write(entry.getValue(), out);
        }
    }

    private static final class ByteCounter extends OutputStream {
        private long count;

        @Override
        public void write(int value) {
            count++;
        }

        @Override
        public void write(byte[] bytes, int offset, int length) {
            count += length;
        }
    }
}
