package dev.quadrille.shell;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import jdk.jshell.ErroneousSnippet;
import jdk.jshell.Snippet;
import jdk.jshell.SourceCodeAnalysis;
import jdk.jshell.VarSnippet;

/**
 * Splits a declaration that changes a variable's type, so that its initializer can read the previous value.
 *
 * <p>JShell replaces the variable before it compiles the initializer, so {@code double n = n / 2.0} would read 0. Each
 * declarator is therefore evaluated under a temporary name of the same length, which keeps the positions of errors.
 */
final class RetypingDeclaration {
    /** A currency sign may start an identifier, and users' names do not have one. */
    private static final char TEMPORARY_MARK = '€';

    private static final Pattern DECLARATOR =
            Pattern.compile("[\\p{L}\\w$>\\],]\\s*?(?<![\\p{L}\\w$])([\\p{L}\\w$]+)[\\s\\[\\]]*=(?!=)");

    private static final Pattern VAR_DECLARATION =
            Pattern.compile("(?:\\s|//.*|/\\*(?s:.*?)\\*/|final\\s)*+var\\s+([\\p{L}\\w$]+)\\s*=");

    /** A declaration of {@code temporaryName}, whose value is then moved to {@code name}. */
    record Declarator(String name, String temporaryName, SourceFragment fragment) {}

    private RetypingDeclaration() {}

    /** Returns the declarators of {@code fragment}, or an empty list if JShell can evaluate it as it is. */
    static List<Declarator> split(SourceFragment fragment, SnippetEvaluator evaluator, SourceCodeAnalysis analysis) {
        String text = fragment.text();
        // This test is cheap, whereas finding the declared types needs the compiler.
        boolean mayReadItself = DECLARATOR
                .matcher(text)
                .results()
                .anyMatch(match -> evaluator.findVariable(match.group(1)) != null
                        && evaluator.mayRead(text.substring(match.end()), match.group(1)));
        List<MatchResult> matches = mayReadItself ? findDeclarators(text, evaluator, analysis) : List.of();
        if (matches.isEmpty()) {
            return List.of();
        }
        List<String> names = matches.stream().map(match -> match.group(1)).toList();
        int typeEnd = matches.getFirst().start(1);
        return IntStream.range(0, names.size())
                .mapToObj(i -> {
                    int start = matches.get(i).start(1);
                    int end = i + 1 < names.size() ? matches.get(i + 1).start() : text.length();
                    String declaration = text.substring(0, typeEnd)
                            + text.substring(typeEnd, start).replaceAll("[^\\n]", " ")
                            + TEMPORARY_MARK
                            + text.substring(start + 1, end)
                            + (end < text.length() ? ";" : "");
                    return new Declarator(
                            names.get(i),
                            TEMPORARY_MARK + names.get(i).substring(1),
                            new SourceFragment(fragment.source(), fragment.start(), declaration));
                })
                .toList();
    }

    /** Returns a match for each declarator, whose first group is the name; none if no variable changes its type. */
    private static List<MatchResult> findDeclarators(
            String text, SnippetEvaluator evaluator, SourceCodeAnalysis analysis) {
        List<Snippet> snippets = analysis.sourceToSnippets(text);
        Matcher inferred = VAR_DECLARATION.matcher(text);
        if (snippets.stream().anyMatch(ErroneousSnippet.class::isInstance)) {
            // javac rejects "var x = x.t()" as self-referencing, even if the type is unchanged.
            return inferred.lookingAt() ? List.of(inferred.toMatchResult()) : List.of();
        }
        boolean changesType = snippets.stream()
                .anyMatch(snippet -> snippet instanceof VarSnippet declared
                        && evaluator.hasOtherType(declared.name(), declared.typeName()));
        List<MatchResult> matches = new ArrayList<>();
        for (Snippet snippet : changesType ? snippets : List.<Snippet>of()) {
            int from = matches.isEmpty() ? 0 : matches.getLast().end();
            Optional<MatchResult> match = findDeclarator(text, ((VarSnippet) snippet).name(), from, analysis);
            if (match.isEmpty()) {
                return List.of();
            }
            matches.add(match.get());
        }
        return matches;
    }

    /** A declarator after the first follows a comma at which the declaration would be complete. */
    private static Optional<MatchResult> findDeclarator(
            String text, String name, int from, SourceCodeAnalysis analysis) {
        String separator = from == 0 ? "(?<![\\p{L}\\w$.])" : ",\\s*";
        return Pattern.compile(separator + "(" + Pattern.quote(name) + ")(?=[\\s\\[\\]]*[=,;])")
                .matcher(text)
                .region(from, text.length())
                .results()
                .filter(match -> from == 0
                        || analysis.analyzeCompletion(text.substring(0, match.start()) + ";")
                                        .completeness()
                                == SourceCodeAnalysis.Completeness.COMPLETE)
                .findFirst();
    }
}
