package dev.quadrille.shell;

import dev.quadrille.functions.SharedCalculator;
import dev.quadrille.help.ApiHelp;
import dev.quadrille.help.JavadocIndex;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jdk.jshell.SourceCodeAnalysis;
import jdk.jshell.SourceCodeAnalysis.Completeness;
import jdk.jshell.SourceCodeAnalysis.Documentation;
import jdk.jshell.SourceCodeAnalysis.Suggestion;
import org.jspecify.annotations.Nullable;

/** Completion, documentation and completeness checks for unevaluated code. Cursors are UTF-16 offsets. */
public final class CodeAssistant {
    /** A help query in IPython's syntax: {@code svd?} or {@code ?svd}. */
    private static final Pattern HELP_QUERY =
            Pattern.compile("\\s*(?:\\?{1,2}%{0,2}[\\w.]*|%{0,2}[\\w.]+\\?{1,2})\\s*");

    /** The package and function-group prefixes, which users do not type. */
    private static final String QUALIFIERS = "dev\\.quadrille\\.(functions\\.\\w+Functions\\.|([a-z]+\\.)*)";

    // These match the code before the cursor.
    private static final Pattern MAGIC_NAME = Pattern.compile("(?m)^[ \\t]*(%{1,2}[a-z]*)\\z");
    private static final Pattern IN_FORMULA = Pattern.compile(
            "(?m)^[ \\t]*%%calc\\s(?!(?s:.*)^[ \\t]*%%end\\b)|(?:^[ \\t]*%calc\\s.*|\\bcalc\\(\"[^\"\\n]*)\\z");
    private static final Pattern QUALIFIED_NAME = Pattern.compile("(?<![\\w.])((?:\\w*\\.)*)(\\w*)\\z");

    /** Everything that is not Java: a formula block, a command's line, or only the name of a timing command. */
    private static final Pattern NON_JAVA =
            Pattern.compile("(?m)^[ \\t]*(?:%%calc\\s(?s:.*?)^[ \\t]*%%end\\b|%{1,2}time(?:it)?\\b|%{1,2}[a-z].*)");

    private final SourceCodeAnalysis analysis;
    private final Consumer<String> preparer;
    private final Map<String, @Nullable Object> variables;

    /** {@code preparer} declares the variables that the code that it receives may refer to. */
    CodeAssistant(SourceCodeAnalysis analysis, Map<String, @Nullable Object> variables, Consumer<String> preparer) {
        this.preparer = preparer;
        this.analysis = analysis;
        this.variables = variables;
    }

    static boolean isHelpQuery(String code) {
        return HELP_QUERY.matcher(code).matches();
    }

    /** Whether the end of {@code code} is in a formula, or in the name of a command. */
    static boolean isOutsideJava(String code) {
        return MAGIC_NAME.matcher(code).find() || IN_FORMULA.matcher(code).find();
    }

    /** Returns the completions at {@code cursor}, those of the expected type first. */
    public Completions findCompletions(String code, int cursor) {
        preparer.accept(code);
        String before = code.substring(0, cursor);
        Matcher magic = MAGIC_NAME.matcher(before);
        if (magic.find()) {
            return filterCompletions(magic.group(1), cursor, MagicCommands.DESCRIPTIONS.keySet().stream());
        }
        Matcher name = QUALIFIED_NAME.matcher(before);
        if (IN_FORMULA.matcher(before).find() && name.find()) {
            Stream<String> names = SharedCalculator.INSTANCE.listNames(name.group(1)).stream();
            if (name.group(1).isEmpty()) {
                Stream<String> assignedNames = Pattern.compile("(?m)^\\s*(?:def +)?(\\w+)(?: *=|\\()")
                        .matcher(code)
                        .results()
                        .map(match -> match.group(1));
                names = Stream.of(variables.keySet().stream(), assignedNames, names)
                        .flatMap(each -> each);
            }
            return filterCompletions(name.group(2), cursor, names);
        }
        int[] start = {cursor};
        List<String> candidates = analysis.completionSuggestions(blankNonJava(code), cursor, start).stream()
                .sorted(Comparator.comparing(suggestion -> !suggestion.matchesType()))
                .map(Suggestion::continuation)
                .distinct()
                .toList();
        return new Completions(candidates.isEmpty() ? cursor : start[0], candidates);
    }

    private static Completions filterCompletions(String prefix, int cursor, Stream<String> names) {
        return new Completions(
                cursor - prefix.length(),
                names.filter(name -> name.startsWith(prefix)).distinct().toList());
    }

    private static String blankNonJava(String code) {
        return NON_JAVA.matcher(code).replaceAll(match -> match.group().replaceAll("[^\\n]", " "));
    }

    /** Returns the help for a query such as {@code svd?}, {@code m.slice?} or {@code %timeit?}. */
    String answerQuery(String query) {
        String name = query.strip().replace("?", "");
        if (name.isEmpty()) {
            return ApiHelp.formatTopics();
        }
        String text = name.startsWith("np.") ? describeFormulaName(name) : describeAt(name, name.length());
        return text.isEmpty() ? ApiHelp.describe(name) : text;
    }

    /** Returns the documentation of the name or call at {@code cursor}, or an empty string if there is none. */
    public String describeAt(String code, int cursor) {
        preparer.accept(code);
        int end = findNameEnd(code, cursor);
        Matcher magic = MAGIC_NAME.matcher(code.substring(0, end));
        if (magic.find()) {
            return MagicCommands.DESCRIPTIONS.getOrDefault(magic.group(1), "");
        }
        if (IN_FORMULA.matcher(code.substring(0, end)).find()) {
            Matcher name = QUALIFIED_NAME.matcher(code.substring(0, end).replaceFirst("\\([^()]*(?<!\\w)\\z", ""));
            return name.find() ? describeFormulaName(name.group()) : "";
        }
        return findSignatures(blankNonJava(code), cursor).stream()
                .map(signature -> ApiHelp.findEntry(signature)
                        .orElseGet(() -> new JavadocIndex.Entry(signature.replaceAll(QUALIFIERS, ""), "")))
                .distinct()
                .map(JavadocIndex.Entry::format)
                .collect(Collectors.joining())
                .strip();
    }

    private static String describeFormulaName(String path) {
        return SharedCalculator.INSTANCE
                .findNumPySignature(path)
                .map(signature -> signature + "\n    NumPy's function, with these parameters.")
                .or(() -> ApiHelp.findDocumentation(path.substring(path.lastIndexOf('.') + 1)))
                .orElse("");
    }

    private static int findNameEnd(String code, int cursor) {
        int end = cursor;
        while (end < code.length() && Character.isJavaIdentifierPart(code.charAt(end))) {
            end++;
        }
        return end;
    }

    /** Returns the signatures of the call that encloses {@code cursor}, or of the name at {@code cursor}. */
    List<String> findSignatures(String code, int cursor) {
        int end = findNameEnd(code, cursor);
        String codeThroughName = code.substring(0, end);
        boolean endsInName = end > 0 && Character.isJavaIdentifierPart(code.charAt(end - 1));
        List<String> callSignatures = endsInName ? findSignaturesAtEnd(codeThroughName + "(") : List.of();
        return callSignatures.isEmpty() ? findSignaturesAtEnd(codeThroughName) : callSignatures;
    }

    private List<String> findSignaturesAtEnd(String code) {
        return analysis.documentation(code, code.length(), false).stream()
                .map(Documentation::signature)
                .distinct()
                .toList();
    }

    /** Whether {@code code} ends in an incomplete snippet, so that a console should read another line. */
    public boolean isIncomplete(String code) {
        List<SourceFragment> fragments = SnippetSplitter.split(analysis, new ScriptSource("", code));
        if (fragments.isEmpty() || fragments.getLast().isCommand() || isHelpQuery(code)) {
            return false;
        }
        Completeness lastCompleteness =
                analysis.analyzeCompletion(fragments.getLast().text()).completeness();
        return lastCompleteness == Completeness.CONSIDERED_INCOMPLETE
                || lastCompleteness == Completeness.DEFINITELY_INCOMPLETE;
    }
}
