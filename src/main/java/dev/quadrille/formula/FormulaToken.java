package dev.quadrille.formula;

/** A token and its start offset. The text of a string literal includes its prefix and quotes. */
record FormulaToken(TokenKind kind, String text, int offset) {
    enum TokenKind {
        NUMBER,
        NAME,
        STRING,
        SYMBOL,
        LINE_END,
        END
    }

    /** Whether this token is the operator, delimiter or keyword {@code symbol}. */
    boolean isSymbol(String symbol) {
        return text.equals(symbol);
    }

    String describe() {
        return switch (kind) {
            case LINE_END -> "the end of the line";
            case END -> "the end of the formula";
            case STRING -> text;
            case NUMBER, NAME, SYMBOL -> "\"" + text + "\"";
        };
    }
}
