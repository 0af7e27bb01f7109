package dev.quadrille.io.csv;

import com.ibm.icu.text.CharsetDetector;
import dev.quadrille.io.format.InputFile;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.stream.Stream;

/** A text file with its character set and the last line to read. */
record TextFile(InputFile file, TextSource source, Charset charset, long lastLine) {
    private static final int SAMPLE_BYTES = 1 << 17;

    /** ICU's confidence for plain ASCII. */
    private static final int MIN_UTF8_CONFIDENCE = 15;

    /** ICU gives ASCII with a stray zero byte up to 20 as UTF-16, and with a run of them up to 25 as UTF-32. */
    private static final int MIN_WIDE_CONFIDENCE = 30;

    static TextFile of(InputFile file, TextSource source, CsvOptions options) throws IOException {
        TextFile wholeFile = new TextFile(
                file, source, options.encoding == null ? detectCharset(source) : options.encoding, Long.MAX_VALUE);
        return options.skipFooter == 0
                ? wholeFile
                : new TextFile(file, source, wholeFile.charset, wholeFile.findLastNonBlankLine() - options.skipFooter);
    }

    private long findLastNonBlankLine() throws IOException {
        long last = 0;
        try (LineBlockReader blocks = new LineBlockReader(this, 1)) {
            for (TextBlock block = blocks.next(); block != null; block = blocks.next()) {
                last = block.text().isBlank()
                        ? last
                        : block.getLineNumber(block.text().stripTrailing().length());
            }
        }
        return last;
    }

    /**
     * Detects only Unicode encodings: ICU identifies legacy encodings by word statistics, and numeric tables have too
     * few words.
     */
    @SuppressWarnings("deprecation") // The recognizers of other encodings would take 0.1 s in a new process.
    private static Charset detectCharset(TextSource source) throws IOException {
        CharsetDetector detector = new CharsetDetector();
        for (String name : CharsetDetector.getAllDetectableCharsets()) {
            detector.setDetectableCharset(name, name.startsWith("UTF"));
        }
        try (InputStream bytes = source.open()) {
            return Stream.of(detector.setText(bytes.readNBytes(SAMPLE_BYTES)).detectAll())
                    .filter(match -> match.getConfidence()
                            >= (match.getName().equals("UTF-8") ? MIN_UTF8_CONFIDENCE : MIN_WIDE_CONFIDENCE))
                    .map(match -> Charset.forName(match.getName()))
                    .findFirst()
                    .orElse(Charset.forName("windows-1252"));
        }
    }

    /** The character set of {@link #open}, in which a line ends at the same bytes as in ASCII. */
    Charset getStreamCharset() {
        boolean isSingleByteAscii = charset.canEncode()
                && charset.newEncoder().maxBytesPerChar() == 1
                && Arrays.equals("\r\n".getBytes(charset), new byte[] {'\r', '\n'});
        return isSingleByteAscii ? charset : StandardCharsets.UTF_8;
    }

    /** Opens the text in {@link #getStreamCharset}. See {@link TextBlock} for why it is not decoded. */
    InputStream open() throws IOException {
        return getStreamCharset().equals(charset)
                ? source.open()
                : new Utf8InputStream(new InputStreamReader(source.open(), charset));
    }

    /** @param alternates whether zero and other characters alternate, as in UTF-16 that is decoded byte by byte */
    RuntimeException createZeroCharacterError(long line, boolean alternates) throws IOException {
        boolean isWide = charset.name().matches(".*UTF-(16|32).*");
        return file.createFormatError("line " + line
                + (isWide
                        ? " contains the character U+0000"
                        : " contains a zero byte (0x00) at offset " + findZeroByte())
                + ", so the file is damaged or is a binary file of an unknown format. Export a spreadsheet as CSV"
                + (alternates ? "; if this is text, name its encoding, as in csv().encoding(\"UTF-16LE\")" : ""));
    }

    private long findZeroByte() throws IOException {
        try (InputStream bytes = new BufferedInputStream(source.open())) {
            long offset = 0;
            while (bytes.read() > 0) {
                offset++;
            }
            return offset;
        }
    }
}
