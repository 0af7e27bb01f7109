package dev.quadrille.io.csv;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.charset.StandardCharsets;

/** The characters of a reader, encoded as UTF-8. */
final class Utf8InputStream extends InputStream {
    private static final int BATCH_CHARACTERS = 1 << 13;

    private final Reader reader;
    private final char[] batch = new char[BATCH_CHARACTERS + 1];
    private InputStream encoded = InputStream.nullInputStream();

    Utf8InputStream(Reader reader) {
        this.reader = reader;
    }

    @Override
    public int read() throws IOException {
        return getEncoded().read();
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
        return getEncoded().read(target, offset, length);
    }

    @Override
    public void close() throws IOException {
        reader.close();
    }

    private InputStream getEncoded() throws IOException {
        if (encoded.available() == 0) {
            int count = Math.max(0, reader.read(batch, 0, BATCH_CHARACTERS));
            if (count > 0 && Character.isHighSurrogate(batch[count - 1])) {
                count += Math.max(0, reader.read(batch, count, 1));
            }
            encoded = new ByteArrayInputStream(new String(batch, 0, count).getBytes(StandardCharsets.UTF_8));
        }
        return encoded;
    }
}
