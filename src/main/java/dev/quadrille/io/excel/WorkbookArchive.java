package dev.quadrille.io.excel;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.io.format.Excerpt;
import dev.quadrille.io.format.InputFile;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.dhatim.fastexcel.reader.CellRangeAddress;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;

/** The parts of a workbook's ZIP archive that fastexcel ignores: checksums, uncompressed sizes and merged ranges. */
final class WorkbookArchive {
    /** Worksheets compress by a factor of 5 to 30. */
    private static final int MAX_COMPRESSION_RATIO = 200;

    /** Up to this uncompressed size, any ratio is accepted. */
    private static final long SMALL_PART_BYTES = 1 << 26;

    private static final int BUFFER_BYTES = 1 << 16;
    private static final String MERGE_ELEMENT = "mergeCell";

    private final InputFile file;
    private final ZipFile zip;

    /** The entry names of the worksheets, by relationship ID. */
    private final Map<String, String> sheetEntries = new HashMap<>();

    private final List<? extends ZipEntry> parts;
    private boolean isStrict;

    /** What reading a worksheet requires besides fastexcel. The {@code mergedRanges} are from top to bottom. */
    record SheetFeatures(List<CellRangeAddress> mergedRanges, boolean needsTranslation) {}

    /** Which kinds of markup a part may contain. */
    private record Markup(boolean hasMerges, boolean needsTranslation) {}

    /** Verifies every XML part but the worksheets, which {@link #inspectSheet} verifies. */
    WorkbookArchive(InputFile file, ZipFile zip) throws IOException {
        this.file = file;
        this.zip = zip;
        this.parts = zip.stream()
                .filter(entry -> entry.getName().matches("(?i).*\\.(xml|rels)"))
                .toList();
        long totalBytes = 0;
        for (ZipEntry entry : parts) {
            totalBytes += Math.min(entry.getSize(), Long.MAX_VALUE / parts.size());
        }
        if (totalBytes > SMALL_PART_BYTES && totalBytes / MAX_COMPRESSION_RATIO > file.getMaxByteCount()) {
            throw file.createError(
                    ErrorCode.SECTION_TOO_LARGE,
                    "the workbook expands to " + totalBytes + " bytes, more than " + MAX_COMPRESSION_RATIO
                            + " times its size");
        }
        for (ZipEntry entry : parts) {
            if (!entry.getName().matches(".*worksheets/[^/]*")) {
                verify(entry);
            }
            if (entry.getName().matches("(?i).*_rels/workbook[^/]*\\.rels")) {
                String directory = entry.getName().substring(0, entry.getName().lastIndexOf("_rels/"));
                forEachElement(entry, "Relationship", element -> {
                    isStrict |= String.valueOf(element.getAttributeValue(null, "Type"))
                            .startsWith(PartTranslator.STRICT_NAMESPACE);
                    String target = element.getAttributeValue(null, "Target");
                    sheetEntries.put(
                            element.getAttributeValue(null, "Id"),
                            target.startsWith("/") ? target.substring(1) : directory + target);
                });
            }
        }
    }

    /** Opens the workbook with fastexcel. Strict Open XML is always translated. */
    ReadableWorkbook openWorkbook(boolean needsTranslation) throws IOException {
        ReadingOptions options = new ReadingOptions(hasStyles(), true);
        if (!isStrict && !needsTranslation) {
            return new ReadableWorkbook(file.path().toFile(), options);
        }
        ByteArrayOutputStream translation = new ByteArrayOutputStream();
        try (ZipOutputStream out = new ZipOutputStream(translation)) {
            out.setLevel(Deflater.BEST_SPEED);
            for (ZipEntry entry : parts) {
                verify(entry);
                out.putNextEntry(new ZipEntry(entry.getName()));
                try (InputStream in = zip.getInputStream(entry)) {
                    PartTranslator.translate(in, out);
                }
            }
        }
        return new ReadableWorkbook(new ByteArrayInputStream(translation.toByteArray()), options);
    }

    private boolean hasStyles() {
        return zip.stream().anyMatch(entry -> entry.getName().matches("(?i).*/styles[^/]*\\.xml"));
    }

    /** Verifies the worksheet with {@code relationshipId}, and returns its features. */
    SheetFeatures inspectSheet(String relationshipId) throws IOException {
        ZipEntry entry = zip.stream()
                .filter(each -> each.getName().equalsIgnoreCase(sheetEntries.get(relationshipId)))
                .findFirst()
                .orElseThrow(() ->
                        file.createFormatError("a worksheet is missing from the archive, so the workbook is damaged"));
        List<CellRangeAddress> ranges = new ArrayList<>();
        Markup markup = verify(entry);
        if (markup.hasMerges()) {
            forEachElement(
                    entry,
                    MERGE_ELEMENT,
                    element -> ranges.add(CellRangeAddress.valueOf(element.getAttributeValue(null, "ref"))));
        }
        ranges.sort(Comparator.comparingInt(CellRangeAddress::getFirstRow));
        return new SheetFeatures(ranges, markup.needsTranslation() && !isStrict);
    }

    /** Checks the size and the checksum of {@code entry}, and searches it for markup. */
    private Markup verify(ZipEntry entry) throws IOException {
        boolean hasMerges = false;
        boolean needsTranslation = false;
        long byteCount = 0;
        try (CheckedInputStream in = new CheckedInputStream(zip.getInputStream(entry), new CRC32())) {
            byte[] buffer = new byte[BUFFER_BYTES];
            String tail = "";
            for (int length; byteCount <= entry.getSize() && (length = in.readNBytes(buffer, 0, buffer.length)) > 0; ) {
                file.checkInterrupt(Thread.currentThread());
                byteCount += length;
                String text = tail + new String(buffer, 0, length, StandardCharsets.ISO_8859_1);
                hasMerges |= text.contains(MERGE_ELEMENT);
                needsTranslation |= PartTranslator.mayNeedTranslation(text);
                tail = text.substring(Math.max(0, text.length() - MERGE_ELEMENT.length()));
            }
            if (byteCount != entry.getSize() || in.getChecksum().getValue() != entry.getCrc()) {
                throw file.createFormatError("the checksum of " + Excerpt.of(entry.getName())
                        + " is wrong, so the workbook is damaged; copy or write it again");
            }
        }
        return new Markup(hasMerges, needsTranslation);
    }

    private void forEachElement(ZipEntry entry, String name, Consumer<XMLStreamReader> action) throws IOException {
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        try (InputStream in = zip.getInputStream(entry)) {
            XMLStreamReader reader = factory.createXMLStreamReader(in);
            while (reader.hasNext()) {
                if (reader.next() == XMLStreamReader.START_ELEMENT
                        && reader.getLocalName().equals(name)) {
                    action.accept(reader);
                }
            }
        } catch (XMLStreamException invalid) {
            throw new IOException(invalid);
        }
    }
}
