package dev.quadrille.shell;

/** One snippet or command, and its start offset in {@code source}. */
record SourceFragment(ScriptSource source, int start, String text) {
    boolean isCommand() {
        return SnippetSplitter.COMMAND.matcher(text).lookingAt();
    }

    String getFirstWord() {
        return text.strip().split("\\s", 2)[0];
    }

    SourceFragment dropFirstWord() {
        int end = text.indexOf(getFirstWord()) + getFirstWord().length();
        return new SourceFragment(source, start + end, text.substring(end));
    }

    /** Returns a source that holds only this fragment, at its original line and column. */
    ScriptSource toSource() {
        return new ScriptSource(source.name(), source.text().substring(0, start).replaceAll("[^\\n]", " ") + text);
    }

    /** Returns the source position of the character at {@code offset} in this fragment. */
    SourcePosition getPositionOfOffset(long offset) {
        int position = start + Math.clamp(offset, 0, text.stripTrailing().length());
        return new SourcePosition(source, Math.min(position, source.text().length()));
    }

    /** Returns the source position of the start of this fragment's {@code line}, which is 1-based. */
    SourcePosition getPositionOfLine(int line) {
        int offset = 0;
        for (int skipped = 1; skipped < line && text.indexOf('\n', offset) >= 0; skipped++) {
            offset = text.indexOf('\n', offset) + 1;
        }
        return getPositionOfOffset(offset);
    }

    /** Returns the position of the first non-blank character, for errors that have no position of their own. */
    SourcePosition getStartPosition() {
        return getPositionOfOffset(text.length() - text.stripLeading().length());
    }
}
