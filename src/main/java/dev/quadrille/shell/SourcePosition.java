package dev.quadrille.shell;

/** A character's position in a source. It prints as {@code name:line}. */
record SourcePosition(ScriptSource source, int offset) {
    /** Returns the text of the line that contains this position. */
    String getLineText() {
        return source.text().substring(findLineStart()).lines().findFirst().orElse("");
    }

    /** Returns carets to print below {@link #getLineText()}, from this position for at most {@code length} characters. */
    String formatUnderline(long length) {
        String before = source.text().substring(findLineStart(), offset);
        int restOfLine = Math.max(1, getLineText().length() - before.length());
        return before.replaceAll("[^\t]", " ") + "^".repeat(Math.clamp(length, 1, restOfLine));
    }

    /** Returns the position of the first non-blank character of this line. */
    SourcePosition findFirstNonBlankOfLine() {
        String line = getLineText();
        int indentation = line.length() - line.stripLeading().length();
        return new SourcePosition(source, Math.min(offset, findLineStart() + indentation));
    }

    private int findLineStart() {
        return source.text().lastIndexOf('\n', offset - 1) + 1;
    }

    @Override
    public String toString() {
        long lineBreakCount =
                source.text().chars().limit(offset).filter(c -> c == '\n').count();
        return source.name() + ":" + (lineBreakCount + 1);
    }
}
