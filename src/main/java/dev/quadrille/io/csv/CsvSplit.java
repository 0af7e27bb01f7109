package dev.quadrille.io.csv;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.io.blocks.FileSplit;
import dev.quadrille.io.blocks.PackedBlock;
import dev.quadrille.io.blocks.RowBlock;
import dev.quadrille.io.blocks.SplitMatrixFile;
import dev.quadrille.io.format.FileExtension;
import dev.quadrille.io.format.InputFile;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.session.Output;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The lines of a delimited text file that start at a byte offset from {@code start} up to {@code end}.
 *
 * <p>Each chunk of lines is parsed behind a copy of the file's first {@code prefixBytes}, so that the ordinary reader
 * detects the same header, separator and number notation in all of them. The prefix is the first split.
 */
public record CsvSplit(String path, CsvOptions options, int prefixBytes, long start, long end, long byteCount)
        implements FileSplit {
    private static final int MIN_PREFIX_BYTES = 1 << 17;

    /** A chunk is extended by at most this much to close a quote, since a quote inside a field opens none. */
    private static final int MAX_QUOTED_BYTES = 1 << 22;

    /** The limit for one split, since finding the line numbers of a notice reads the file up to it. */
    private static final int MAX_NOTICES = 3;

    /** The prefix of a file that is parsed as a whole. */
    private static final int WHOLE_FILE = -1;

    /** Parses the start of {@code file}, and divides the rest into splits of about {@code splitBytes}. */
    public static SplitMatrixFile plan(InputFile file, CsvOptions options, long splitBytes) throws IOException {
        String path = file.path().toAbsolutePath().toString();
        long size = Files.size(file.path());
        byte[] prefix;
        boolean hasMore;
        try (InputStream in = new BufferedInputStream(file.open())) {
            prefix = readLines(in, MIN_PREFIX_BYTES, Long.MAX_VALUE);
            hasMore = in.read() >= 0;
        }
        String text = new String(prefix, StandardCharsets.ISO_8859_1);
        // A zero byte indicates UTF-16 or UTF-32, whose line ends are not single bytes.
        boolean isDivisible = hasMore && options.skipFooter == 0 && text.indexOf('\0') < 0;
        Matrix sample = CsvMatrixReader.read(file, isDivisible ? concatenate(prefix) : file::open, options);
        List<FileSplit> splits = new ArrayList<>();
        if (!isDivisible) {
            splits.add(new CsvSplit(path, options, WHOLE_FILE, 0, size, size));
        } else if (FileExtension.isGzip(file.path()) || hasQuotedLineEnd(text)) {
            splits.add(new CsvSplit(path, options, prefix.length, 0, Long.MAX_VALUE, size));
        } else {
            for (long start = 0, end; start < size; start = end) {
                end = Math.min(size, Math.max(start + splitBytes, prefix.length));
                splits.add(new CsvSplit(path, options, prefix.length, start, end, end - start));
            }
        }
        return new SplitMatrixFile(sample.dtype(), sample.cols(), sample.columnNames(), splits);
    }

    @Override
    public long rowCount() {
        return UNKNOWN_ROWS;
    }

    @Override
    public BlockCursor open(InputFile file, long blockBytes) throws IOException {
        if (prefixBytes == WHOLE_FILE) {
            Iterator<RowBlock> blocks = List.<RowBlock>of(
                            PackedBlock.pack(parseCollectingNotices(file, options, file::open, new ArrayList<>())))
                    .iterator();
            return () -> blocks.hasNext() ? blocks.next() : null;
        }
        return new ChunkCursor(file, (int) Math.max(blockBytes, prefixBytes));
    }

    private final class ChunkCursor implements BlockCursor {
        private final InputFile file;
        private final int chunkBytes;
        private final byte[] prefix;
        private final PackedBlock prefixRows;
        private final DType dtype;
        private final List<String> columnNames;
        private final InputStream in;
        private final List<String> prefixNotices = new ArrayList<>();
        private int noticeCount;
        private long offset;

        ChunkCursor(InputFile file, int chunkBytes) throws IOException {
            this.file = file;
            this.chunkBytes = chunkBytes;
            try (InputStream head = file.open()) {
                prefix = head.readNBytes(prefixBytes);
            }
            Matrix sample = parseCollectingNotices(file, options, concatenate(prefix), prefixNotices);
            prefixRows = PackedBlock.pack(sample);
            dtype = sample.dtype();
            columnNames = sample.columnNames();
            in = new BufferedInputStream(file.open());
            if (start > 0) {
                in.skipNBytes(start - 1);
                offset = start - 1 + readLines(in, 1, 0).length;
            }
        }

        @Override
        public @Nullable RowBlock next() throws IOException {
            if (offset == 0) {
                in.skipNBytes(prefixBytes);
                offset = prefixBytes;
                return prefixRows;
            }
            byte[] chunk =
                    offset < end ? readLines(in, (int) Math.min(chunkBytes, end - offset), end - offset) : new byte[0];
            if (chunk.length == 0) {
                return null;
            }
            PackedBlock rows = parseChunk(chunk);
            offset += chunk.length;
            return rows.slice(prefixRows.rows(), rows.rows() - prefixRows.rows());
        }

        private PackedBlock parseChunk(byte[] chunk) throws IOException {
            List<String> notices = new ArrayList<>();
            Matrix matrix;
            try {
                matrix = parseCollectingNotices(file, options, concatenate(prefix, chunk), notices);
            } catch (QuadrilleException failure) {
                throw failure.code() == ErrorCode.BAD_FORMAT ? locateError(failure) : failure;
            }
            notices.removeAll(prefixNotices);
            for (String notice : notices) {
                if (noticeCount++ < MAX_NOTICES) {
                    Output.current().print(renumberLines(notice));
                }
            }
            PackedBlock rows = PackedBlock.pack(matrix);
            long mismatch = rows.getElements().mismatch(prefixRows.getElements());
            if (matrix.dtype() != dtype
                    || !matrix.columnNames().equals(columnNames)
                    || (mismatch >= 0 && mismatch < prefixRows.getElements().byteSize())) {
                throw file.createFormatError(
                        "the lines after byte " + offset + " have other numeric columns, integers above 2^53 or another"
                                + " decimal mark than the start of the file; give csv().columns(...) or csv().decimal(...)");
            }
            return rows;
        }

        private QuadrilleException locateError(QuadrilleException failure) throws IOException {
            String advice = end < Files.size(file.path()) && failure.detail().contains("is never closed")
                    ? "; if that field has a line break, the file was split inside it: compress it with gzip, so that one task reads it"
                    : "";
            return new QuadrilleException(
                    failure.code(), failure.operation(), renumberLines(failure.detail()) + advice);
        }

        /** Adds the lines between the prefix and the chunk to the line numbers in {@code message}. */
        private String renumberLines(String message) throws IOException {
            long prefixLines = countLines(prefixBytes);
            long skippedLines = countLines(offset) - prefixLines;
            return Pattern.compile("(?<=\\bline \\(?)\\d{1,18}")
                    .matcher(message)
                    .replaceAll(match -> {
                        long line = Long.parseLong(match.group());
                        return Long.toString(line > prefixLines ? line + skippedLines : line);
                    });
        }

        private long countLines(long byteCount) throws IOException {
            long lineCount = 0;
            try (InputStream text = file.open()) {
                for (long position = 0; position < byteCount; position += chunkBytes) {
                    for (byte character : text.readNBytes((int) Math.min(chunkBytes, byteCount - position))) {
                        lineCount += character == '\n' ? 1 : 0;
                    }
                }
            }
            return lineCount;
        }

        @Override
        public void close() throws IOException {
            in.close();
        }
    }

    private static Matrix parseCollectingNotices(
            InputFile file, CsvOptions options, TextSource text, List<String> notices) {
        return Output.callWith(notices::add, () -> file.read(() -> CsvMatrixReader.read(file, text, options)));
    }

    private static TextSource concatenate(byte[]... parts) {
        return () -> new SequenceInputStream(Collections.enumeration(
                Stream.of(parts).map(ByteArrayInputStream::new).toList()));
    }

    /**
     * Reads {@code minBytes} and the rest of the last line. Within {@code quoteLimit} bytes, a line end inside quotes does
     * not end a line.
     */
    private static byte[] readLines(InputStream in, int minBytes, long quoteLimit) throws IOException {
        byte[] first = in.readNBytes(minBytes);
        ByteArrayOutputStream lines = new ByteArrayOutputStream(first.length + 1024);
        lines.writeBytes(first);
        boolean isQuoted = false;
        for (byte character : first) {
            isQuoted ^= character == '"';
        }
        long limit = Math.min(quoteLimit, (long) minBytes + MAX_QUOTED_BYTES);
        int last = first.length < minBytes ? -1 : first[first.length - 1] & 0xff;
        while (last >= 0 && (!endsLine(last, in) || (isQuoted && lines.size() < limit))) {
            last = in.read();
            isQuoted ^= last == '"';
            if (last >= 0) {
                lines.write(last);
            }
        }
        return lines.toByteArray();
    }

    private static boolean endsLine(int character, InputStream rest) throws IOException {
        if (character != '\r') {
            return character == '\n';
        }
        rest.mark(1);
        int next = rest.read();
        rest.reset();
        return next != '\n';
    }

    /** Such a file is not split, because a reader that starts in the middle cannot tell whether it is inside quotes. */
    private static boolean hasQuotedLineEnd(String text) {
        return text.lines()
                .anyMatch(line ->
                        line.chars().filter(character -> character == '"').count() % 2 == 1);
    }
}
