package dev.quadrille.io.excel;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.regex.Pattern;

/** Replaces the markup of a workbook's XML part that fastexcel rejects, or reads in quadratic time. */
final class PartTranslator {
    /** The namespace of relationships in Strict Open XML. */
    static final String STRICT_NAMESPACE = "http://purl.oclc.org/ooxml/officeDocument/relationships";

    private static final String TRANSITIONAL_NAMESPACE =
            "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

    /** The library knows no cell with an ISO 8601 date. As a string result, it keeps its number format. */
    private static final Pattern DATE_TYPE = Pattern.compile("(<(?:\\w++:)?c\\s[^<>]{0,200}?\\bt=)\"d\"");

    /** The library searches all earlier array formulas for every cell. Only their stored results are needed. */
    private static final Pattern ARRAY_TYPE = Pattern.compile("(<(?:\\w++:)?f\\s[^<>]{0,200}?\\bt=)\"array\"");

    private static final int BLOCK_BYTES = 1 << 16;

    /** Longer than any match of the patterns. */
    private static final int MAX_TAG_BYTES = 1024;

    private PartTranslator() {}

    /** Whether {@code xml}, a piece of a worksheet, may have markup that {@link #translate} replaces. */
    static boolean mayNeedTranslation(String xml) {
        return xml.contains("t=\"d\"") || xml.contains("t=\"array\"");
    }

    static void translate(InputStream in, OutputStream out) throws IOException {
        String lastTag = "";
        for (byte[] block = in.readNBytes(BLOCK_BYTES); block.length > 0; block = in.readNBytes(BLOCK_BYTES)) {
            String xml = lastTag + new String(block, StandardCharsets.ISO_8859_1);
            int end = Math.max(xml.lastIndexOf('<'), Math.max(0, xml.length() - MAX_TAG_BYTES));
            writeTranslation(xml.substring(0, end), out);
            lastTag = xml.substring(end);
        }
        writeTranslation(lastTag, out);
    }

    private static void writeTranslation(String xml, OutputStream out) throws IOException {
        String translation = xml.replace('"' + STRICT_NAMESPACE + '"', '"' + TRANSITIONAL_NAMESPACE + '"');
        if (mayNeedTranslation(xml)) {
            translation = DATE_TYPE.matcher(translation).replaceAll("$1\"str\"");
            translation = ARRAY_TYPE.matcher(translation).replaceAll("$1\"normal\"");
        }
        out.write(translation.getBytes(StandardCharsets.ISO_8859_1));
    }
}
