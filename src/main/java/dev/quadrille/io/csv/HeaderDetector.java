package dev.quadrille.io.csv;

import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.io.csv.NumberNotation.FieldKind;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Detects the header row, and throws if a row could be either the header or data. */
final class HeaderDetector {
    private final CsvSample sample;
    private final SampleStructure structure;
    private final List<SampleRow> preambleRows;
    private final List<SampleRow> dataRows;
    private final boolean mustHaveHeader;

    HeaderDetector(CsvSample sample, SampleStructure structure) {
        this.sample = sample;
        this.structure = structure;
        this.preambleRows = structure.preambleRows();
        this.dataRows = structure.dataRows();
        this.mustHaveHeader = Boolean.TRUE.equals(sample.options().header);
    }

    @Nullable
    SampleRow findHeader() {
        SampleRow textHeader = findTextHeader();
        if (textHeader != null) {
            return textHeader;
        }
        if (isYearHeader(dataRows.getFirst())) {
            return dataRows.getFirst();
        }
        if (!preambleRows.isEmpty()
                && structure.hasCompatibleWidth(preambleRows.getLast())
                && !structure.isSingleField(preambleRows.getLast())) {
            SampleRow mixed = preambleRows.getLast();
            return mustHaveHeader
                            || NumericLabels.areYears(mixed)
                            || structure.isQuotedAbove(mixed, dataRows.getFirst())
                    ? mixed
                    : null;
        }
        return findNumericHeader();
    }

    private @Nullable SampleRow findTextHeader() {
        for (int index = preambleRows.size() - 1; index >= structure.countProseRows(); index--) {
            SampleRow row = preambleRows.get(index);
            if (isValidHeader(row)) {
                SampleRow previous = index > 0 ? preambleRows.get(index - 1) : null;
                if (previous != null && previous.line() == row.line() - 1 && isValidHeader(previous)) {
                    if (structure.isUnitsRow(row, previous)) {
                        return previous;
                    }
                    return findHeaderOfMixedColumns().orElseThrow(() -> createTwoHeadersError(previous, row));
                }
                return row;
            }
        }
        return null;
    }

    /** If a table has more rows above its first number than from there on, its columns are mixed and it starts with the header. */
    private Optional<SampleRow> findHeaderOfMixedColumns() {
        SampleRow first = preambleRows.getFirst();
        boolean isOneTable = preambleRows.getLast().line() - first.line() < preambleRows.size()
                && preambleRows.stream().allMatch(row -> row.usedWidth() == structure.usedWidth());
        return Optional.of(first).filter(_ -> isOneTable && preambleRows.size() > Math.max(2, dataRows.size()));
    }

    /** Whether {@code row} has a label and years, which are quoted or evenly spaced, above rows of other numbers. */
    private boolean isYearHeader(SampleRow row) {
        if (!row.has(FieldKind.TEXT) || !NumericLabels.areYearsAbove(row, dataRows.subList(1, dataRows.size()))) {
            return false;
        }
        if (mustHaveHeader || sample.getLine(row.line()).matches(".*\"[0-9]{4}\".*")) {
            return true;
        }
        boolean isHeader = NumericLabels.areEvenlySpaced(row);
        if (isHeader) {
            sample.file()
                    .printNotice("read the years on line " + row.line()
                            + " as column names; csv().header(false) reads them as data");
        }
        return isHeader;
    }

    private @Nullable SampleRow findNumericHeader() {
        SampleRow first = dataRows.getFirst();
        List<SampleRow> remainingRows = dataRows.subList(1, dataRows.size());
        if (!remainingRows.isEmpty() && structure.isQuotedAbove(first, remainingRows.getFirst())) {
            return first;
        }
        if (first.field(0).isEmpty() && NumericLabels.mayBeLabels(first) && structure.hasRowNames(remainingRows)) {
            return first;
        }
        if (mustHaveHeader) {
            return chooseRequiredHeader(first, remainingRows);
        }
        if (NumericLabels.isLikelyHeader(first, remainingRows)
                || (!remainingRows.isEmpty() && isFollowedByBlankLine(first, remainingRows.getFirst()))) {
            throw createAmbiguousHeaderError(sample, first);
        }
        if (NumericLabels.isOutlierAxis(first, remainingRows)) {
            sample.file()
                    .printNotice("line " + first.line() + " is read as data, though it is unlike the rows below: "
                            + sample.formatExcerpt(first)
                            + "; give csv().header(true) if it holds names, or csv().header(false)");
        }
        return null;
    }

    /** Under {@code header(true)}, a row of numbers is the header only if no line above it can be. Null selects a comment. */
    private @Nullable SampleRow chooseRequiredHeader(SampleRow first, List<SampleRow> remainingRows) {
        boolean looksLikeNames =
                NumericLabels.isLikelyHeader(first, remainingRows) || NumericLabels.isOutlierAxis(first, remainingRows);
        if (preambleRows.isEmpty()) {
            return !looksLikeNames && new CommentHeader(sample, structure.width()).isHeader(first.line() - 1)
                    ? null
                    : first;
        }
        SampleRow previous = preambleRows.getLast();
        boolean mayBeTitle = structure.isSingleField(previous) || sample.separator() == RowTokenizer.SPACES;
        if (mayBeTitle && (looksLikeNames || previous.line() < first.line() - 1)) {
            return first;
        }
        throw new TitleRowValidator(sample, structure).createHeaderWidthError(previous);
    }

    /** A title such as "Results 2020" looks like a labelled data row; a blank line after it makes it ambiguous. */
    private boolean isFollowedByBlankLine(SampleRow first, SampleRow second) {
        return first.kind(0) == FieldKind.TEXT
                && !first.field(0).equals(second.field(0))
                && sample.getLine(first.line() + 1).isBlank()
                && (dataRows.size() == 2 || !sample.getLine(second.line() + 1).isBlank());
    }

    private boolean isValidHeader(SampleRow row) {
        boolean isLonger = sample.options().padRows && row.width() > structure.width();
        return (structure.hasCompatibleWidth(row) || isLonger || structure.lacksRowNameLabel(row))
                && !structure.isSingleField(row)
                && !structure.hasInNumericColumns(row, FieldKind.NUMBER)
                && (structure.hasInNumericColumns(row, FieldKind.TEXT)
                        || (structure.lacksRowNameLabel(row) && row.has(FieldKind.TEXT)));
    }

    private QuadrilleException createTwoHeadersError(SampleRow previous, SampleRow row) {
        return sample.file()
                .createFormatError("lines " + previous.line() + " and " + row.line() + " both look like the header: "
                        + sample.formatExcerpt(previous) + " and " + sample.formatExcerpt(row)
                        + ". If the first is a title, give csv().skipRows("
                        + previous.line() + "); to read only what follows them, give csv().skipRows("
                        + row.line() + "); if the second is data, name its text in csv().missing(...)");
    }

    static QuadrilleException createAmbiguousHeaderError(CsvSample sample, SampleRow row) {
        return sample.file()
                .createFormatError("line " + row.line() + " could be a header or data: " + sample.formatExcerpt(row)
                        + "; give csv().header(true) or csv().header(false), or csv().skipRows(" + row.line()
                        + ") if it is a title");
    }
}
