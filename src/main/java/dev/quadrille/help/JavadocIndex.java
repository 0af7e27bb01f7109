package dev.quadrille.help;

import static java.util.stream.Collectors.joining;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import javax.lang.model.element.Modifier;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.jspecify.annotations.Nullable;

/**
 * Finds the declarations and Javadoc of Quadrille's API in its sources, since JShell looks only in the JDK's.
 *
 * <p>Overloads are matched by parameter types, because JShell's signatures often lack the parameter names.
 */
public final class JavadocIndex {
    /** Matches a class name in a JShell signature without type arguments. JShell appends a record's components. */
    private static final String OWNER = "([\\w.]+)(?:\\([^()]*\\))?";

    private static final Pattern METHOD = Pattern.compile("\\S+ " + OWNER + "\\.(\\w+)\\(([^()]*)\\)(?: throws .*)?");
    private static final Pattern FIELD = Pattern.compile(OWNER + "\\.([A-Z]\\w*)(?::.*)?");
    private static final Pattern TYPE = Pattern.compile(OWNER);
    private static final Pattern INNERMOST_TYPE_ARGUMENTS = Pattern.compile("<[^<>]*>");

    /** The key of a type's own entry among those of its members. */
    private static final String TYPE_KEY = "";

    /** A signature as users would write it, and its Javadoc as plain text, which is empty if there is none. */
    public record Entry(String signature, String comment) {
        /** Returns the signature, and the comment indented below it. */
        public String format() {
            return signature + "\n" + comment.indent(4);
        }
    }

    /**
     * A type with its public methods, in the order of the source.
     *
     * @param ownerName the type through which users call the methods, such as {@code Matrix} for its interfaces
     */
    record DocumentedType(String name, String ownerName, String comment, List<DocumentedMethod> methods) {}

    record DocumentedMethod(String name, String returnType, Entry entry) {}

    private record TypeEntries(
            Map<String, Entry> entriesByKey,
            List<String> supertypeNames,
            List<DocumentedMethod> publicMethods,
            boolean isRecord) {}

    /** The directories of the implementation, whose types are not API even where a public method returns them. */
    private static final Pattern INTERNAL_DIRECTORY = Pattern.compile("compiler|device|graph|runtime|formula|shell");

    private static final Pattern SNIPPET =
            Pattern.compile("(?s)\\s*\\{@snippet[^:]*:\\h*\\n(.*?)\\n ?}(?=\\s*(?:$|@|<p>|\\{@snippet))");

    private final Path sourceDirectory;
    private @Nullable Map<String, Path> filesByClassName;
    private final Set<String> parsedFileNames = new HashSet<>();
    private final Map<String, TypeEntries> typesBySimpleName = new HashMap<>();

    JavadocIndex(Path sourceDirectory) {
        this.sourceDirectory = sourceDirectory;
    }

    /** Returns the entry for a method, constant or type in JShell's notation; empty if it is not Quadrille's. */
    Optional<Entry> findEntry(String signature) {
        String erased = eraseTypeArguments(signature);
        Matcher method = METHOD.matcher(erased);
        if (method.matches()) {
            Stream<String> types = Stream.of(method.group(3).split(", "))
                    .map(parameter -> parameter.split(" ")[0]);
            return findEntry(method.group(1), createMethodKey(method.group(2), types));
        }
        Matcher field = FIELD.matcher(erased);
        Matcher type = TYPE.matcher(erased);
        return (field.matches() ? findEntry(field.group(1), field.group(2)) : Optional.<Entry>empty())
                .or(() -> type.matches() ? findEntry(type.group(1), TYPE_KEY) : Optional.empty());
    }

    private Optional<Entry> findEntry(String ownerName, String key) {
        boolean hasPackage = Character.isLowerCase(ownerName.charAt(0));
        if (hasPackage && !ownerName.startsWith("dev.quadrille.")) {
            return Optional.empty();
        }
        return findType(ownerName)
                .map(owner -> owner.entriesByKey().get(key))
                .map(entry ->
                        new Entry(entry.signature(), findComment(ownerName, key).orElse("")));
    }

    /** An override without a comment inherits that of the overridden method. */
    private Optional<String> findComment(String typeName, String key) {
        return findType(typeName)
                .flatMap(type -> Optional.ofNullable(type.entriesByKey().get(key))
                        .map(Entry::comment)
                        .filter(comment -> !comment.isEmpty())
                        .or(() -> List.copyOf(type.supertypeNames()).stream()
                                .flatMap(supertype -> findComment(supertype, key).stream())
                                .findFirst()));
    }

    private Optional<TypeEntries> findType(String typeName) {
        Stream.of(typeName.split("\\.")).forEach(this::parseSourceFile);
        return Optional.ofNullable(typesBySimpleName.get(getSimpleName(typeName)));
    }

    /** Returns the types {@code rootNames}, those that their public methods return, and the supertypes of all these. */
    List<DocumentedType> findApiTypes(List<String> rootNames) {
        Map<String, DocumentedType> types = new LinkedHashMap<>();
        rootNames.forEach(name -> addWithSupertypes(name, name, types));
        List.copyOf(types.values()).stream()
                .flatMap(type -> type.methods().stream())
                .map(DocumentedMethod::returnType)
                .forEach(name -> addWithSupertypes(name, name, types));
        return List.copyOf(types.values());
    }

    private void addWithSupertypes(String name, String ownerName, Map<String, DocumentedType> types) {
        TypeEntries type = types.containsKey(name) || isInternal(name)
                ? null
                : findType(name).orElse(null);
        if (type != null) {
            List<DocumentedMethod> methods = type.publicMethods().stream()
                    .filter(method -> !isInternal(method.returnType())
                            || method.returnType().equals("DType"))
                    .toList();
            types.put(
                    name,
                    new DocumentedType(
                            name, ownerName, findComment(name, TYPE_KEY).orElse(""), methods));
            // An interface that several records share belongs to none of them.
            List.copyOf(type.supertypeNames())
                    .forEach(supertype -> addWithSupertypes(supertype, type.isRecord() ? supertype : ownerName, types));
        }
    }

    private boolean isInternal(String className) {
        Path file = getFilesByClassName().get(className);
        return file != null
                && StreamSupport.stream(sourceDirectory.relativize(file).spliterator(), false)
                        .anyMatch(directory ->
                                INTERNAL_DIRECTORY.matcher(directory.toString()).matches());
    }

    /** Class names are unique in the project. */
    private Map<String, Path> getFilesByClassName() {
        if (filesByClassName == null) {
            try (Stream<Path> files =
                    Files.isDirectory(sourceDirectory) ? Files.walk(sourceDirectory) : Stream.empty()) {
                filesByClassName = files.collect(Collectors.toMap(
                        file -> String.valueOf(file.getFileName()).replace(".java", ""),
                        file -> file,
                        (first, _) -> first));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return filesByClassName;
    }

    private void parseSourceFile(String className) {
        Path file = getFilesByClassName().get(className);
        if (file == null || !Character.isUpperCase(className.charAt(0)) || !parsedFileNames.add(className)) {
            return;
        }
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        try (StandardJavaFileManager fileManager =
                compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8)) {
            var task = (JavacTask)
                    compiler.getTask(null, fileManager, null, null, null, fileManager.getJavaFileObjects(file));
            for (CompilationUnitTree unit : task.parse()) {
                for (Tree type : unit.getTypeDecls()) {
                    indexType(new TreePath(new TreePath(unit), type), Trees.instance(task));
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void indexType(TreePath path, Trees trees) {
        var type = (ClassTree) path.getLeaf();
        String typeName = type.getSimpleName().toString();
        TypeEntries index = typesBySimpleName.computeIfAbsent(
                typeName,
                _ -> new TypeEntries(
                        new HashMap<>(), new ArrayList<>(), new ArrayList<>(), type.getKind() == Tree.Kind.RECORD));
        Stream.concat(Stream.ofNullable(type.getExtendsClause()), type.getImplementsClause().stream())
                .map(supertype -> eraseTypeArguments(supertype.toString()))
                .filter(supertype -> !getSimpleName(supertype).equals(typeName))
                .forEach(index.supertypeNames()::add);
        Map<String, Entry> entries = index.entriesByKey();
        String typeComment = readComment(path, trees);
        entries.put(TYPE_KEY, new Entry(typeName, typeComment));
        for (Tree member : type.getMembers()) {
            var memberPath = new TreePath(path, member);
            switch (member) {
                case ClassTree _ -> indexType(memberPath, trees);
                case MethodTree method -> {
                    Stream<String> types = method.getParameters().stream()
                            .map(parameter -> eraseTypeArguments(formatType(parameter.getType())));
                    String name = method.getName().toString();
                    var entry = new Entry(formatSignature(method), readComment(memberPath, trees));
                    entries.put(createMethodKey(name, types), entry);
                    Set<Modifier> modifiers = method.getModifiers().getFlags();
                    boolean isPublic = type.getKind() == Tree.Kind.INTERFACE
                            ? !modifiers.contains(Modifier.PRIVATE)
                            : modifiers.contains(Modifier.PUBLIC);
                    if (isPublic
                            && method.getReturnType() != null
                            && !entry.comment().isEmpty()
                            && !entry.signature().contains("Node ")) {
                        index.publicMethods()
                                .add(new DocumentedMethod(
                                        name, eraseTypeArguments(formatType(method.getReturnType())), entry));
                    }
                }
                case VariableTree field -> {
                    String name = field.getName().toString();
                    String declaration = formatType(field.getType()) + " " + name;
                    String comment = readComment(memberPath, trees);
                    entries.put(name, new Entry(declaration, comment.isEmpty() ? typeComment : comment));
                    if (type.getKind() == Tree.Kind.RECORD) {
                        var accessor = new Entry(declaration + "()", typeComment);
                        entries.putIfAbsent(name + "()", accessor);
                        if (!field.getModifiers().getFlags().contains(Modifier.STATIC)) {
                            index.publicMethods()
                                    .add(new DocumentedMethod(
                                            name, eraseTypeArguments(formatType(field.getType())), accessor));
                        }
                    }
                }
                default -> {}
            }
        }
    }

    private static String formatSignature(MethodTree method) {
        return method.getParameters().stream()
                .map(JavadocIndex::formatParameter)
                .collect(joining(", ", formatType(method.getReturnType()) + " " + method.getName() + "(", ")"));
    }

    /** The tree gives a variable-arity parameter an array type; only its own text has the ellipsis. */
    private static String formatParameter(VariableTree parameter) {
        String type = formatType(parameter.getType());
        boolean isVarargs = parameter.toString().contains("...");
        return (isVarargs ? type.replaceFirst("\\[]$", "...") : type) + " " + parameter.getName();
    }

    private static String formatType(Tree type) {
        return String.valueOf(type).replaceAll("@\\w+\\s*", "").replace(" []", "[]");
    }

    private static String createMethodKey(String name, Stream<String> parameterTypes) {
        return parameterTypes
                .map(type -> getSimpleName(type.replace("...", "[]")))
                .collect(joining(",", name + "(", ")"));
    }

    private static String getSimpleName(String typeName) {
        return typeName.substring(typeName.lastIndexOf('.') + 1);
    }

    private static String eraseTypeArguments(String text) {
        String erased = INNERMOST_TYPE_ARGUMENTS.matcher(text).replaceAll("");
        return erased.equals(text) ? text : eraseTypeArguments(erased);
    }

    /** Returns plain text, in which an example is indented below a line "Example:". */
    private static String readComment(TreePath declaration, Trees trees) {
        String comment = Objects.requireNonNullElse(trees.getDocComment(declaration), "");
        Matcher snippet = SNIPPET.matcher(comment);
        var examples = new StringBuilder();
        String text = snippet.replaceAll(match -> {
            boolean isRunnable = !match.group().contains("lang=text");
            examples.append(isRunnable ? "\nExample:\n" : "\nExample, which needs a device, a cluster or a file:\n")
                    .append(match.group(1).stripIndent().indent(4).stripTrailing());
            return "";
        });
        return text.replace("<p>", "")
                        .replaceAll("\\{@\\w+\\s+#?((?:[^{}]|\\{[^{}]*})*)}", "$1")
                        .replace("\n ", "\n")
                        .replaceAll("\\s*(?m:^)@param (\\S+) ", "\n$1: ")
                        .replaceAll("\\s*(?m:^)@(return|throw)s? ", "\nIt $1s ")
                        .strip()
                + examples;
    }
}
