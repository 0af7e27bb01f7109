package dev.quadrille.help;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.help.JavadocIndex.DocumentedMethod;
import dev.quadrille.help.JavadocIndex.DocumentedType;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Answers {@code help(query)} from the Javadoc of the public API. All methods are thread-safe. */
public final class ApiHelp {
    private static final List<String> ROOT_TYPES = List.of("Workbench", "Matrix", "Tables", "TablePlotFunctions");
    private static final int MAX_SEARCH_RESULTS = 30;
    private static final int LINE_WIDTH = 100;
    private static final Pattern CALLED_NAME = Pattern.compile("(\\w+)\\(");
    private static final Pattern FIRST_SENTENCE = Pattern.compile("(?s).*?(?:\\.(?=\\s)|(?=\\nExample)|$)");

    private static final Path SOURCE_PATH = Path.of("src", "main", "java");
    private static final JavadocIndex INDEX = new JavadocIndex(findSourceDirectory());

    private static @Nullable List<DocumentedType> apiTypes;

    private ApiHelp() {}

    /** The sources are in the installation directory, which contains the jar or the class files. */
    private static Path findSourceDirectory() {
        String home = System.getProperty("quadrille.home");
        if (home != null) {
            return Path.of(home).resolve(SOURCE_PATH);
        }
        Path classes = Path.of(URI.create(ApiHelp.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toString()));
        return Stream.iterate(classes, Objects::nonNull, Path::getParent)
                .map(directory -> directory.resolve(SOURCE_PATH))
                .filter(sources -> Files.isDirectory(sources.resolve("dev").resolve("quadrille")))
                .findFirst()
                .orElse(classes.resolve(SOURCE_PATH));
    }

    /** Returns the entry for a method, constant or type in JShell's notation; empty if it is not Quadrille's. */
    public static synchronized Optional<JavadocIndex.Entry> findEntry(String signature) {
        return INDEX.findEntry(signature);
    }

    /** Returns the root types, their supertypes, and the types that their public methods return. */
    static synchronized List<DocumentedType> listTypes() {
        if (apiTypes == null) {
            apiTypes = INDEX.findApiTypes(ROOT_TYPES);
        }
        if (apiTypes.isEmpty()) {
            throw new QuadrilleException(
                    ErrorCode.CANNOT_OPEN,
                    "help",
                    "Quadrille's sources were not found; set the system property quadrille.home to its directory");
        }
        return apiTypes;
    }

    public static String formatTopics() {
        var text = new StringBuilder("""
                help("svd") or svd? documents a name, also one of NumPy or MATLAB, and help("eigen") searches.
                Tab completes names, and %magic lists the commands. help("TOPIC") lists the names of a topic:
                """);
        listTypes().stream()
                .filter(type -> !type.methods().isEmpty()
                        && (isGroup(type) || type.name().matches("Plot|Tables|Session")))
                .sorted(Comparator.comparing(ApiHelp::getTopic))
                .forEach(type -> text.append(formatRow(getTopic(type), type.comment())));
        return text.toString().stripTrailing();
    }

    private static boolean isGroup(DocumentedType type) {
        return type.ownerName().matches("Workbench|Matrix") && type.name().matches(".+(Functions|Ops)");
    }

    /** {@code LinalgFunctions} is "linalg functions", {@code NanReductionOps} "nan reduction methods". */
    private static String getTopic(DocumentedType type) {
        return isGroup(type)
                ? type.name()
                        .replaceFirst("Ops$", "Methods")
                        .replaceAll("(?<=.)(?=[A-Z])", " ")
                        .toLowerCase(Locale.ROOT)
                : type.name();
    }

    /** Returns the documentation of a name or topic, or else the results of a keyword search. */
    public static String describe(String query) {
        String text = query.strip().replaceFirst("\\(\\)$", "");
        if (text.isEmpty()) {
            return formatTopics();
        }
        String name = text.substring(text.lastIndexOf('.') + 1);
        return findDocumentation(name).or(() -> describeTopics(text)).orElseGet(() -> search(name));
    }

    /** Returns the documentation of a function or method, or of the equivalent of another library's function. */
    public static Optional<String> findDocumentation(String name) {
        Optional<String> methods = describeMethods(name::equals);
        // A method of a result type must not hide the equivalent: transpose is m.t(), whatever else has that name.
        boolean isFunction = methods.filter(text -> text.startsWith("Function")).isPresent();
        return NameSuggester.findEquivalent(name)
                .filter(_ -> !isFunction)
                .map(call -> (describeEquivalent(name, call) + "\n\n" + methods.orElse("")).strip())
                .or(() -> methods)
                .or(() -> listTypes().stream().anyMatch(type -> type.name().equals(name))
                        ? Optional.empty()
                        : describeMethods(
                                each -> NameSuggester.normalizeName(each).equals(NameSuggester.normalizeName(name))));
    }

    private static String describeEquivalent(String name, String call) {
        Set<String> calledNames =
                CALLED_NAME.matcher(call).results().map(match -> match.group(1)).collect(Collectors.toSet());
        return "For " + name + ", write " + call + "\n\n"
                + describeMethods(calledNames::contains).orElse("");
    }

    private static Optional<String> describeMethods(Predicate<String> nameFilter) {
        var text = new StringJoiner("\n");
        for (DocumentedType type : listTypes()) {
            String entries = type.methods().stream()
                    .filter(method -> nameFilter.test(method.name()))
                    .map(method -> method.entry().format())
                    .collect(Collectors.joining());
            if (!entries.isEmpty()) {
                text.add((isFunctionGroup(type) ? "Function" : "Method of " + type.ownerName()) + ":\n" + entries);
            }
        }
        return Optional.of(text.toString().strip()).filter(result -> !result.isEmpty());
    }

    private static boolean isFunctionGroup(DocumentedType type) {
        return type.ownerName().matches("Workbench|Tables|TablePlotFunctions");
    }

    private static Optional<String> describeTopics(String query) {
        String topicPattern = Pattern.quote(query) + "( functions| methods)?";
        String text = listTypes().stream()
                .filter(type ->
                        getTopic(type).matches(topicPattern) || type.ownerName().equals(query))
                .map(type -> type.comment() + "\n"
                        + formatRows(type.methods().stream().map(method -> Map.entry(type, method))))
                .collect(Collectors.joining("\n"));
        return Optional.of(text.strip()).filter(result -> !result.isEmpty());
    }

    /** A method matches if each keyword starts a word of its name or documentation. */
    private static String search(String query) {
        List<Predicate<String>> keywords = Stream.of(query.split("\\s+"))
                .map(word -> Pattern.compile("(?:\\b|(?=\\p{Lu}))(?iu:" + Pattern.quote(word) + ")")
                        .asPredicate())
                .toList();
        Predicate<String> hasKeywords = text -> keywords.stream().allMatch(keyword -> keyword.test(text));
        List<String> rows = formatRows(listTypes().stream()
                        .flatMap(type -> type.methods().stream().map(method -> Map.entry(type, method)))
                        .filter(match -> hasKeywords.test(match.getValue().name() + " "
                                + match.getValue().entry().comment()))
                        .sorted(Comparator.comparing(
                                match -> !hasKeywords.test(match.getValue().name()))))
                .lines()
                .toList();
        if (rows.isEmpty()) {
            Stream<String> names = listTypes().stream()
                    .flatMap(type -> type.methods().stream())
                    .map(DocumentedMethod::name);
            return "Nothing is named or mentions " + query
                    + NameSuggester.findMisspelling(query, names)
                            .map(name -> "; did you mean " + name + "?")
                            .orElse(".");
        }
        return "Nothing is named " + query + ". These mention it:\n"
                + String.join("\n", rows.subList(0, Math.min(rows.size(), MAX_SEARCH_RESULTS)))
                + (rows.size() > MAX_SEARCH_RESULTS ? "\n  and " + (rows.size() - MAX_SEARCH_RESULTS) + " more" : "");
    }

    /** Formats one row for each name, from its first overload. */
    private static String formatRows(Stream<Map.Entry<DocumentedType, DocumentedMethod>> methods) {
        Map<String, String> commentsByName = new LinkedHashMap<>();
        methods.forEach(method -> commentsByName.putIfAbsent(
                (isFunctionGroup(method.getKey()) ? "" : method.getKey().ownerName() + ".")
                        + method.getValue().name(),
                method.getValue().entry().comment()));
        return commentsByName.entrySet().stream()
                .map(row -> formatRow(row.getKey(), row.getValue()))
                .collect(Collectors.joining());
    }

    private static String formatRow(String name, String comment) {
        Matcher sentence = FIRST_SENTENCE.matcher(comment);
        String row = "  %-24s %s"
                .formatted(name, sentence.lookingAt() ? sentence.group().replace('\n', ' ') : "");
        return (row.length() > LINE_WIDTH ? row.substring(0, row.lastIndexOf(' ', LINE_WIDTH)) + " ..." : row) + "\n";
    }
}
