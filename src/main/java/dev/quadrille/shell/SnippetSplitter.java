package dev.quadrille.shell;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jdk.jshell.SourceCodeAnalysis;
import jdk.jshell.SourceCodeAnalysis.CompletionInfo;

/**
 * Splits a source into snippets.
 *
 * <p>As at jshell's prompt, a complete line needs no semicolon. The splitter also looks ahead one line, so that a call
 * chain may continue with a leading dot and an {@code else} may start a line.
 */
final class SnippetSplitter {
    /** A command is one line, or with {@code %%} a block that ends before {@code %%end} or at the end of the source. */
    static final Pattern COMMAND =
            Pattern.compile("[ \t]*(?:%%(?!end\\b)[a-z](?s:.*?)(?=\\n[ \t]*%%end\\b|\\z)|(?:/|%%?)[a-z].*)");

    private static final Pattern BLOCK_START = Pattern.compile("\\s*%%(?!end\\b)[a-z]");
    private static final Pattern BLOCK_END = Pattern.compile("(?m)^[ \t]*%%end\\s*$");

    private static final Pattern CONTINUATION = Pattern.compile("""
            (?: \\s++ | //.*+ | /\\*(?s:.*?)\\*/ )*+
            (?: \\.(?!\\d) | [*&|^?:<>=,] | [+-](?![+-]) | [/%]\\s | (?:else|catch|finally|instanceof)\\b )""", Pattern.COMMENTS);

    private final SourceCodeAnalysis analysis;
    private final ScriptSource source;
    private final String text;
    private final List<SourceFragment> fragments = new ArrayList<>();
    private int consumedLength;

    private SnippetSplitter(SourceCodeAnalysis analysis, ScriptSource source) {
        this.analysis = analysis;
        this.source = source;
        this.text = source.text();
    }

    /**
     * Returns the snippets and commands in order. Incomplete trailing text is the last fragment, so javac reports it.
     */
    static List<SourceFragment> split(SourceCodeAnalysis analysis, ScriptSource source) {
        return new SnippetSplitter(analysis, source).split();
    }

    static boolean startsWithBlockCommand(String text) {
        return BLOCK_START.matcher(text).lookingAt();
    }

    static boolean hasEndCommand(String text) {
        return BLOCK_END.matcher(text).find();
    }

    private List<SourceFragment> split() {
        int end = 0;
        while (end < text.length()) {
            Matcher command = COMMAND.matcher(text).region(consumedLength, text.length());
            int lineBreak = text.indexOf('\n', end);
            end = lineBreak < 0 ? text.length() : lineBreak + 1;
            if (command.lookingAt()) {
                end = Math.max(end, command.end());
                addFragment(command.group(), end);
            } else if (!CONTINUATION.matcher(text).region(end, text.length()).lookingAt()) {
                addCompleteSnippets(end);
            }
        }
        if (consumedLength < text.length()) {
            addFragment(text.substring(consumedLength), text.length());
        }
        fragments.removeIf(fragment -> BLOCK_END.matcher(fragment.text()).matches());
        return fragments;
    }

    private void addCompleteSnippets(int end) {
        while (consumedLength < end) {
            CompletionInfo next = analysis.analyzeCompletion(text.substring(consumedLength, end));
            switch (next.completeness()) {
                case EMPTY -> consumedLength = end;
                case COMPLETE, COMPLETE_WITH_SEMI, UNKNOWN ->
                    addFragment(next.source(), end - next.remaining().length());
                case CONSIDERED_INCOMPLETE, DEFINITELY_INCOMPLETE -> {
                    return;
                }
            }
        }
    }

    private void addFragment(String snippet, int end) {
        fragments.add(new SourceFragment(source, consumedLength, snippet));
        consumedLength = end;
    }
}
