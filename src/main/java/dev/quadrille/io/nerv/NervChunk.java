package dev.quadrille.io.nerv;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.io.format.Excerpt;
import dev.quadrille.io.format.InputFile;
import dev.quadrille.io.format.TokenReader;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** One chunk: a line with its total length, a line of metadata, then data from {@code dataStart} to {@code end}. */
record NervChunk(String id, String type, long dataStart, long end) {
    static final int LENGTH_LINE_BYTES = 16;
    static final int MAX_METADATA_BYTES = 1022;
    static final String MATRIX_TYPE = "nerv.MatrixParam";

    private static final Set<String> SINGLE_MATRIX_TYPES =
            Set.of(MATRIX_TYPE, "nerv.LinearTransParam", "nerv.BiasParam");
    private static final Pattern LENGTH_LINE = Pattern.compile("\\[[0-9]{13}]\n");

    /** Lists a file's chunks without reading their data. */
    static List<NervChunk> readIndex(InputFile file) throws IOException {
        List<NervChunk> chunks = new ArrayList<>();
        Set<String> ids = new HashSet<>();
        try (InputStream in = file.open()) {
            TokenReader tokens = new TokenReader(file, in);
            for (String line = readLine(tokens, LENGTH_LINE_BYTES);
                    !line.isEmpty();
                    line = readLine(tokens, LENGTH_LINE_BYTES)) {
                long start = tokens.offset() - line.length();
                NervChunk chunk = read(file, tokens, line, start);
                if (!ids.add(chunk.id)) {
                    throw file.createFormatError(describeChunk(start) + " repeats the id " + Excerpt.of(chunk.id));
                }
                chunks.add(chunk);
            }
        }
        return chunks;
    }

    boolean isSingleMatrix() {
        return SINGLE_MATRIX_TYPES.contains(type);
    }

    private static NervChunk read(InputFile file, TokenReader tokens, String lengthLine, long start)
            throws IOException {
        if (!LENGTH_LINE.matcher(lengthLine).matches()) {
            if (lengthLine.matches("\\[[0-9]{0,13}]?")) {
                throw file.createTruncationError(describeChunk(start) + " ends inside its length");
            }
            throw file.createFormatError(
                    "byte " + start + " should start a chunk with a length such as [0000000000100] and a"
                            + " line feed, not " + Excerpt.of(lengthLine)
                            + ". Lengths count bytes, so a .nerv file cannot be edited or"
                            + " given other line endings");
        }
        long length = Long.parseLong(lengthLine.substring(1, LENGTH_LINE_BYTES - 2));
        if (length == 0) {
            throw file.createFormatError(describeChunk(start)
                    + " has the length 0, as a writer that crashed leaves it; write the file again");
        }
        String metadata = readLine(tokens, MAX_METADATA_BYTES + 1);
        if (metadata.length() > MAX_METADATA_BYTES && !metadata.endsWith("\n")) {
            throw file.createError(
                    ErrorCode.SECTION_TOO_LARGE,
                    describeChunk(start) + " has more than " + MAX_METADATA_BYTES + " bytes of metadata");
        }
        long dataStart = tokens.offset();
        long end = start + length;
        if (end < dataStart) {
            throw file.createFormatError(
                    describeChunk(start) + " has the length " + length + ", which ends before its data starts");
        }
        if (end > file.getMaxByteCount() || !tokens.skipTo(end)) {
            throw file.createTruncationError(
                    describeChunk(start) + " has the length " + length + ", which runs past the end of the file");
        }
        Map<String, String> fields = LuaTableParser.parseFields(
                metadata, problem -> file.createFormatError(describeChunk(start) + " has bad metadata: " + problem));
        String id = fields.get("id");
        if (id == null) {
            throw file.createFormatError(describeChunk(start) + " has no id in its metadata");
        }
        return new NervChunk(id, fields.getOrDefault("type", ""), dataStart, end);
    }

    /** Reads up to and including the next line feed, as ISO-8859-1. */
    private static String readLine(TokenReader tokens, int maxBytes) throws IOException {
        StringBuilder line = new StringBuilder();
        for (int next = 0; next != '\n' && line.length() < maxBytes; ) {
            next = tokens.read();
            if (next < 0) {
                break;
            }
            line.append((char) next);
        }
        return line.toString();
    }

    private static String describeChunk(long start) {
        return "the chunk at byte " + start;
    }
}
