package dev.quadrille.io.csv;

import java.util.List;

/** Detects the ambiguity of rows such as {@code 1,5}: two columns of integers, or one column with decimal commas. */
record DecimalCommaAmbiguity(CsvSample sample, List<SampleRow> dataRows) {
    private static final String TWO_COLUMNS_OR_ONE =
            " contain either two columns or one with decimal commas; give csv().separator(',') or csv().decimal(',')";
    /** Among this many integers one usually ends in 0, whereas spreadsheets write fractions without trailing zeros. */
    private static final int MIN_ROWS_FOR_TRAILING_ZERO = 10;

    /** A single name above such rows may be the header of one column, or a title above two. */
    void checkBelow(SampleRow name) {
        if (name.width() == 1 && isAmbiguous()) {
            throw sample.file().createFormatError("the rows below " + sample.formatExcerpt(name) + TWO_COLUMNS_OR_ONE);
        }
    }

    /** Without a header, only the digits after the comma distinguish fractions from a second column of integers. */
    void checkWithoutHeader() {
        if (!isAmbiguous()) {
            return;
        }
        for (SampleRow row : dataRows) {
            if (row.field(0).equals("-0") || row.field(1).matches("0[0-9]+")) {
                throw sample.file()
                        .createFormatError("rows such as " + sample.formatExcerpt(row) + " on line " + row.line()
                                + TWO_COLUMNS_OR_ONE);
            }
        }
        if (dataRows.size() >= MIN_ROWS_FOR_TRAILING_ZERO
                && dataRows.stream().noneMatch(row -> row.field(1).endsWith("0"))) {
            sample.file()
                    .printNotice("read as two columns, but rows such as " + sample.formatExcerpt(dataRows.getFirst())
                            + TWO_COLUMNS_OR_ONE);
        }
    }

    private boolean isAmbiguous() {
        return sample.options().separator == null
                && sample.options().decimal == null
                && dataRows.stream().allMatch(row -> sample.getLine(row.line()).matches("-?[0-9]+,[0-9]+"));
    }
}
