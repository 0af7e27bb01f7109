package dev.quadrille.io.excel;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.io.csv.CsvMatrixReader;
import dev.quadrille.io.csv.CsvOptions;
import dev.quadrille.io.csv.TextSource;
import dev.quadrille.io.format.Excerpt;
import dev.quadrille.io.format.InputFile;
import dev.quadrille.io.format.LibraryCalls;
import dev.quadrille.io.format.MemberSelector;
import dev.quadrille.io.format.MemberSet;
import dev.quadrille.matrix.Matrix;
import java.io.IOException;
import java.io.InputStream;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipFile;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;
import org.jspecify.annotations.Nullable;

/** Reads the sheets of an {@code .xlsx} workbook with fastexcel. */
public final class WorkbookReader {
    /** The start of the compound file that holds an encrypted workbook or an {@code .xls} file. */
    private static final String COMPOUND_FILE_SIGNATURE = "\u00d0\u00cf\u0011\u00e0";

    /** Turns delimited text into a matrix or a table. */
    @FunctionalInterface
    public interface TextParser<T> {
        T parse(InputFile file, TextSource text, CsvOptions options) throws IOException;
    }

    @FunctionalInterface
    private interface Query<T> {
        T apply(WorkbookReader reader) throws IOException;
    }

    private final InputFile file;
    private final ReadableWorkbook workbook;
    private final WorkbookArchive archive;

    /** A copy in memory, which is created for the first sheet that needs it. */
    private @Nullable ReadableWorkbook translatedWorkbook;

    private WorkbookReader(InputFile file, ReadableWorkbook workbook, WorkbookArchive archive) {
        this.file = file;
        this.workbook = workbook;
        this.archive = archive;
    }

    /** Parses the sheet called {@code name}, or the first visible one with data if {@code name} is null. */
    public static <T> T read(InputFile file, @Nullable String name, CsvOptions options, TextParser<T> parser)
            throws IOException {
        return open(file, reader -> reader.parseSheet(name, options, parser));
    }

    /** Reads every sheet that is a table of numbers. A notice names the others. */
    public static Map<String, Matrix> readAll(InputFile file) throws IOException {
        return open(file, reader -> {
            MemberSet members = new MemberSet(file);
            reader.workbook.getSheets().forEach(sheet -> members.add(sheet.getName(), () -> reader.readMember(sheet)));
            return members.loadAll();
        });
    }

    private static <T> T open(InputFile file, Query<T> query) throws IOException {
        if (file.readPrefix(COMPOUND_FILE_SIGNATURE.length()).equals(COMPOUND_FILE_SIGNATURE)) {
            throw file.createError(
                    ErrorCode.UNSUPPORTED,
                    "the workbook is encrypted, or in the .xls format; save it as .xlsx without a password");
        }
        return LibraryCalls.read(file, "Excel", () -> {
            try (ZipFile zip = new ZipFile(file.path().toFile())) {
                WorkbookArchive archive = new WorkbookArchive(file, zip);
                try (var workbook = archive.openWorkbook(false)) {
                    return query.apply(new WorkbookReader(file, workbook, archive));
                }
            }
        });
    }

    private <T> T parseSheet(@Nullable String name, CsvOptions options, TextParser<T> parser) throws IOException {
        List<String> names = workbook.getSheets().map(Sheet::getName).toList();
        if (name != null) {
            Sheet sheet = workbook.findSheet(MemberSelector.selectName(file, names, name))
                    .orElseThrow();
            SheetText text = convert(sheet, options);
            return parser.parse(file.member(name), text, text.adaptOptions(options));
        }
        QuadrilleException firstFailure = null;
        for (Sheet sheet : workbook.getSheets()
                .sorted(Comparator.comparing(each -> each.getVisibility() != SheetVisibility.VISIBLE))
                .toList()) {
            SheetText text = convert(sheet, options);
            if (text.isEmpty()) {
                continue;
            }
            InputFile member = file.member(sheet.getName());
            try {
                T result = parser.parse(member, text, text.adaptOptions(options));
                reportOtherSheets(sheet.getName(), names);
                return result;
            } catch (QuadrilleException failure) {
                // A cover sheet often precedes the data.
                if (!CsvMatrixReader.isOnlyText(member, failure)) {
                    reportOtherSheets(sheet.getName(), names);
                    throw failure;
                }
                firstFailure = firstFailure == null ? failure : firstFailure;
            }
        }
        if (firstFailure != null) {
            throw firstFailure;
        }
        return parser.parse(file, InputStream::nullInputStream, options);
    }

    private void reportOtherSheets(String readName, List<String> names) {
        List<String> omittedNames =
                names.stream().filter(other -> !other.equals(readName)).toList();
        if (!omittedNames.isEmpty()) {
            file.printNotice("read the sheet " + Excerpt.of(readName) + ", and omitted " + Excerpt.ofAll(omittedNames)
                    + "; " + file.operation() + "(path, name) reads another");
        }
    }

    private Matrix readMember(Sheet sheet) throws IOException {
        InputFile member = file.member(sheet.getName());
        SheetText text = convert(sheet, new CsvOptions());
        if (text.isEmpty()) {
            throw member.createError(ErrorCode.UNSUPPORTED, "empty");
        }
        try {
            return CsvMatrixReader.read(member, text, text.adaptOptions(new CsvOptions()));
        } catch (QuadrilleException failure) {
            throw failure.code() == ErrorCode.BAD_FORMAT
                    ? member.createError(
                            ErrorCode.UNSUPPORTED, member.getReason(failure).replaceFirst("(?s);.*", ""))
                    : failure;
        }
    }

    private SheetText convert(Sheet sheet, CsvOptions options) throws IOException {
        InputFile member = file.member(sheet.getName());
        SheetText text = new SheetText(member, new CellFormatter(workbook.isDate1904()));
        WorkbookArchive.SheetFeatures features = archive.inspectSheet(sheet.getId());
        text.read(features.needsTranslation() ? getTranslatedSheet(sheet) : sheet, features.mergedRanges(), options);
        return text;
    }

    private Sheet getTranslatedSheet(Sheet sheet) throws IOException {
        if (translatedWorkbook == null) {
            translatedWorkbook = archive.openWorkbook(true);
        }
        return translatedWorkbook.getSheet(sheet.getIndex()).orElseThrow();
    }
}
