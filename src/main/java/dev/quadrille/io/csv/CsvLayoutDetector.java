package dev.quadrille.io.csv;

import dev.quadrille.io.csv.CsvLayout.RowLabels;
import dev.quadrille.io.csv.NumberNotation.FieldKind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Finds the line at which a file's data starts, and the names of its columns. */
final class CsvLayoutDetector {
    private final CsvSample sample;
    private final SampleStructure structure;
    private final List<SampleRow> rows;
    private final int width;
    private final CommentHeader comments;
    private final TitleRowValidator titleValidator;

    CsvLayoutDetector(CsvSample sample) {
        this.sample = sample;
        this.structure = new SampleStructure(sample);
        this.rows = sample.rows();
        this.width = structure.width();
        this.comments = new CommentHeader(sample, width);
        this.titleValidator = new TitleRowValidator(sample, structure);
    }

    CsvLayout detectLayout() {
        List<SampleRow> preambleRows = structure.preambleRows();
        List<SampleRow> dataRows = structure.dataRows();
        if (dataRows.isEmpty()) {
            return detectTextOnlyLayout();
        }
        SampleRow header = sample.mayHaveHeader() ? new HeaderDetector(sample, structure).findHeader() : null;
        if (header != null) {
            titleValidator.checkAbove(header);
            return createLayoutWithHeader(header);
        }
        preambleRows.subList(0, structure.countProseRows()).forEach(titleValidator::checkContainsNoData);
        for (SampleRow row : preambleRows.subList(structure.countProseRows(), preambleRows.size())) {
            if (!sample.mayHaveHeader()
                    && structure.hasCompatibleWidth(row)
                    && !(structure.isSingleField(row) && !structure.startsWithText())) {
                return createLayout(row.line(), List.of(), RowLabels.NONE);
            }
            titleValidator.checkIsTitle(row, row.equals(preambleRows.getLast()));
        }
        new DecimalCommaAmbiguity(sample, dataRows).checkWithoutHeader();
        long firstLine = dataRows.getFirst().line();
        while (firstLine > sample.firstLine() && isDataAfterHash(sample.getLine(firstLine - 1))) {
            firstLine--;
        }
        while (preambleRows.isEmpty() && firstLine > sample.firstLine() && sample.isSeparatorsOnly(firstLine - 1)) {
            firstLine--;
        }
        return createLayout(
                firstLine, sample.mayHaveHeader() ? comments.findNamesAbove(firstLine) : List.of(), RowLabels.NONE);
    }

    /** A first column of text may contain labels such as #1 or #ff0000. */
    private boolean isDataAfterHash(String line) {
        return structure.startsWithText() && CsvSample.isComment(line) && structure.looksLikeData(sample.split(line));
    }

    private CsvLayout detectTextOnlyLayout() {
        SampleRow first =
                rows.stream().filter(row -> row.width() == width).findFirst().orElse(null);
        if (first == null) {
            return createLayout(sample.firstLine() + sample.lines().size(), List.of(), RowLabels.NONE);
        }
        titleValidator.checkAboveText(first);
        if (!sample.mayHaveHeader()) {
            return createLayout(first.line(), List.of(), RowLabels.NONE);
        }
        // Above rows of text, a comment is a header only if it has no spaces, as in "#id,name".
        long previousLine = first.line() - 1;
        return width > 1
                        && comments.isHeader(previousLine)
                        && !sample.getLine(previousLine).contains(" ")
                ? createLayout(first.line(), comments.findNamesAbove(first.line()), RowLabels.NONE)
                : createLayoutWithHeader(first);
    }

    private CsvLayout createLayoutWithHeader(SampleRow header) {
        List<SampleRow> body = rows.subList(rows.indexOf(header) + 1, rows.size());
        SampleRow lastHeaderRow = header;
        if (body.size() > 1 && structure.isUnitsRow(body.getFirst(), header)) {
            lastHeaderRow = body.getFirst();
            body = body.subList(1, body.size());
            sample.file()
                    .printNotice("omitted the units on line " + lastHeaderRow.line() + ": "
                            + sample.formatExcerpt(lastHeaderRow));
        }
        List<String> names = new ArrayList<>(comments.findNamesFor(header).stream()
                .map(FormulaEscaping::unescape)
                .toList());
        if (structure.lacksRowNameLabel(header)) {
            names.addFirst("");
        }
        while (names.size() < width) {
            names.add("");
        }
        while (names.size() > width && names.getLast().isEmpty()) {
            names.removeLast();
        }
        RowLabels rowLabels = names.size() > 1 && names.getFirst().isEmpty() ? classifyLabels(body) : RowLabels.NONE;
        long nextLine = lastHeaderRow.line()
                + 1
                + String.join("", lastHeaderRow.fields())
                        .chars()
                        .filter(c -> c == '\n')
                        .count();
        while (nextLine < sample.firstLine() + sample.lines().size()
                && CsvSample.isHorizontalRule(sample.getLine(nextLine))) {
            nextLine++;
        }
        return createLayout(nextLine, names, rowLabels);
    }

    private RowLabels classifyLabels(List<SampleRow> body) {
        Predicate<SampleRow> isNamed = row -> row.kind(0) == FieldKind.TEXT
                || NumberNotation.getFormatSymbol(row.field(0)) != 0
                || structure.hasQuotedLabel(row);
        if (body.isEmpty() || !body.stream().allMatch(isNamed.or(row -> NumericLabels.isInteger(row.field(0))))) {
            return RowLabels.NONE;
        }
        return body.stream().anyMatch(isNamed) ? RowLabels.NAMES : RowLabels.INDICES;
    }

    private CsvLayout createLayout(long firstLine, List<String> names, RowLabels rowLabels) {
        int namedWidth = new SampleRow(0, names, List.of()).usedWidth();
        int minWidth = sample.options().padRows ? 0 : Math.max(namedWidth, structure.usedWidth());
        int fieldCount = Math.max(width, names.size());
        return new CsvLayout(
                sample.separator(),
                firstLine,
                fieldCount,
                minWidth,
                List.copyOf(names),
                rowLabels,
                structure.startsWithText() || rowLabels == RowLabels.NAMES);
    }
}
