package dev.quadrille.io.csv;

import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.io.csv.NumberNotation.FieldKind;
import dev.quadrille.io.format.Excerpt;
import java.util.List;

/** Validates the rows that would be skipped as titles, so that possible data is never dropped silently. */
record TitleRowValidator(CsvSample sample, SampleStructure structure) {
    void checkIsTitle(SampleRow row, boolean isLast) {
        if (structure.hasCompatibleWidth(row)
                && (structure.hasInNumericColumns(row, FieldKind.NUMBER)
                        || !structure.hasInNumericColumns(row, FieldKind.TEXT))) {
            throw HeaderDetector.createAmbiguousHeaderError(sample, row);
        }
        checkContainsNoData(row);
        if (isLast) {
            new DecimalCommaAmbiguity(sample, structure.dataRows()).checkBelow(row);
        }
        if (structure.isSingleField(row) || !isLast) {
            return;
        }
        if (row.has(FieldKind.NUMBER) && sample.separator() != RowTokenizer.SPACES) {
            throw createRowWidthError(row);
        }
        if (sample.separator() == RowTokenizer.SPACES) {
            sample.file().printNotice("skipped line " + row.line() + " as a title: " + sample.formatExcerpt(row));
        } else if (sample.mayHaveHeader()) {
            throw createHeaderWidthError(row);
        }
    }

    /** Checks the rows above {@code header}. Rows of the table's width may be data, so a notice counts them. */
    void checkAbove(SampleRow header) {
        List<SampleRow> skipped = sample.rows().subList(0, sample.rows().indexOf(header));
        skipped.forEach(this::checkContainsNoData);
        List<SampleRow> fullRows = skipped.stream()
                .filter(row -> row.usedWidth() > 1 && row.usedWidth() == structure.usedWidth())
                .toList();
        if (!fullRows.isEmpty() && sample.separator() != RowTokenizer.SPACES) {
            sample.file()
                    .printNotice("skipped " + Excerpt.formatCount(fullRows.size(), "row")
                            + " of the table's width above the header on line " + header.line() + ", starting with "
                            + sample.formatExcerpt(fullRows.getFirst()));
        }
    }

    /** In a table of only text, a row of several fields directly above {@code first} is a header or data, not a title. */
    void checkAboveText(SampleRow first) {
        int index = sample.rows().indexOf(first);
        if (index > 0) {
            SampleRow previous = sample.rows().get(index - 1);
            if (previous.usedWidth() > 1 && previous.line() == first.line() - 1) {
                throw createHeaderWidthError(previous);
            }
        }
    }

    QuadrilleException createHeaderWidthError(SampleRow header) {
        return sample.file()
                .createFormatError("the header on line " + header.line() + " has "
                        + Excerpt.formatCount(header.usedWidth(), "name")
                        + ", but the rows below have " + structure.usedWidth() + " fields; give csv().skipRows("
                        + header.line() + ") to read them without it");
    }

    void checkContainsNoData(SampleRow row) {
        if (row.has(FieldKind.NUMBER) && !row.has(FieldKind.TEXT)) {
            throw createRowWidthError(row);
        }
    }

    private QuadrilleException createRowWidthError(SampleRow row) {
        return sample.file()
                .createFormatError("line " + row.line() + " has " + row.width() + " fields, but the rows below have "
                        + structure.width() + "; if it is not data, give csv().skipRows(" + row.line() + ")");
    }
}
