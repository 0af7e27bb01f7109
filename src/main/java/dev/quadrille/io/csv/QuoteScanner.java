package dev.quadrille.io.csv;

/** Locates the quoted fields in {@code text}, which consists of complete lines. */
record QuoteScanner(String text, char separator) {
    /** Returns the index of the next quote that opens a field, from {@code start} on, or -1. */
    int findOpeningQuote(int start) {
        int open = text.indexOf('"', start);
        while (open >= 0 && findFieldBoundary(open, -1) < 0) {
            open = text.indexOf('"', open + 1);
        }
        return open;
    }

    /** Returns the index of the first quote after {@code open} that is not doubled, or -1. */
    int findClosingQuote(int open) {
        int close = text.indexOf('"', open + 1);
        while (close >= 0 && text.charAt(close + 1) == '"') {
            close = text.indexOf('"', close + 2);
        }
        return close;
    }

    /**
     * Returns the index of the field's first character ({@code direction} -1) or last character (1), or -1 if anything
     * but white space lies between that and {@code quote}.
     */
    int findFieldBoundary(int quote, int direction) {
        int index = quote + direction;
        for (; index >= 0 && !isDelimiter(text.charAt(index)); index += direction) {
            if (text.charAt(index) > ' ') {
                return -1;
            }
        }
        return index - direction;
    }

    /**
     * Rewrites the fields that RFC 4180 forbids. White space around quotes is removed, and a field that continues
     * after its closing quote is taken literally.
     */
    String normalizeQuotes() {
        StringBuilder output = new StringBuilder();
        int copiedEnd = 0;
        for (int open = findOpeningQuote(0); open >= 0; ) {
            int close = findClosingQuote(open);
            if (close < 0) {
                break;
            }
            int first = findFieldBoundary(open, -1);
            int last = findFieldBoundary(close, 1);
            if (first != open || last != close) {
                output.append(text, copiedEnd, first);
                if (last >= 0) {
                    output.append(text, open, close + 1);
                } else {
                    last = close;
                    while (!isDelimiter(text.charAt(last + 1))) {
                        last++;
                    }
                    output.append(FormulaEscaping.quote(text.substring(open, last + 1)));
                }
                copiedEnd = last + 1;
            }
            open = findOpeningQuote(last + 1);
        }
        return copiedEnd == 0
                ? text
                : output.append(text, copiedEnd, text.length()).toString();
    }

    private boolean isDelimiter(char character) {
        return character == separator || character == '\n' || (separator == RowTokenizer.SPACES && character == '\t');
    }
}
