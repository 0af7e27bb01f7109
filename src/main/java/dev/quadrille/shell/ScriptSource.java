package dev.quadrille.shell;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** Java source text, and its name in error reports: a file path or a notebook cell's label. */
public record ScriptSource(String name, String text) {
    /** Reads the script in {@code file}. */
    public static ScriptSource read(Path file) throws IOException {
        if (Files.isDirectory(file)) {
            throw new IOException(file + " is a directory; expected a script file");
        }
        return decode(file.toString(), Files.readAllBytes(file));
    }

    /** Decodes UTF-8 {@code bytes}, without a leading byte-order mark or {@code #!} line, which javac rejects. */
    public static ScriptSource decode(String name, byte[] bytes) throws IOException {
        try {
            String text = StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(bytes))
                    .toString();
            return new ScriptSource(name, text.replaceFirst("^\\uFEFF", "").replaceFirst("^#!", "//"));
        } catch (CharacterCodingException invalidEncoding) {
            throw new IOException(name + " is not UTF-8 text; save it in that encoding");
        }
    }
}
