package dev.quadrille.shell;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.ImportTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.Plugin;
import com.sun.source.util.TaskEvent;
import com.sun.source.util.TaskListener;
import com.sun.source.util.TreeScanner;
import java.lang.reflect.Member;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A javac plugin that removes the imports that a snippet cannot use.
 *
 * <p>JShell compiles a snippet up to five times, each time below all imports and one for each variable and method.
 * Resolving those takes longer than compiling the snippet. Completion needs them all, so it runs without pruning.
 */
public final class ImportPruner implements Plugin, TaskListener {
    private static final String WRAPPER_PACKAGE = "REPL";

    /** {@code java.base} exports no type with a shorter name outside {@code java.lang}. */
    private static final int MIN_TYPE_NAME_LENGTH = 3;

    private static final ScopedValue<Boolean> IS_ENABLED = ScopedValue.newInstance();
    private static final Map<String, Set<String>> MEMBERS_BY_CLASS = new ConcurrentHashMap<>();

    static boolean isEnabled() {
        return IS_ENABLED.isBound();
    }

    /** Runs {@code task}, and prunes the snippets that it compiles on this thread. */
    static void runWithPruning(Runnable task) {
        if (JdkInternals.isAccessible()) {
            ScopedValue.where(IS_ENABLED, true).run(task);
        } else {
            task.run();
        }
    }

    @Override
    public String getName() {
        return "ImportPruner";
    }

    @Override
    public boolean autoStart() {
        return true;
    }

    @Override
    public void init(JavacTask task, String... arguments) {
        task.addTaskListener(this);
    }

    @Override
    public void finished(TaskEvent event) {
        CompilationUnitTree unit = event.getCompilationUnit();
        if (event.getKind() == TaskEvent.Kind.PARSE && isWrapper(unit)) {
            pruneImports(unit);
        }
    }

    /** The unit of an import snippet declares no class, and must report an invalid import. */
    private static boolean isWrapper(CompilationUnitTree unit) {
        return unit.getPackageName() instanceof IdentifierTree name
                && name.getName().contentEquals(WRAPPER_PACKAGE)
                && unit.getTypeDecls().stream().anyMatch(declaration -> declaration.getKind() == Tree.Kind.CLASS);
    }

    private static void pruneImports(CompilationUnitTree unit) {
        Set<String> identifiers = collectIdentifiers(unit.getTypeDecls());
        Set<String> unresolvedTypes = new HashSet<>(identifiers);
        for (ImportTree declaration : unit.getImports()) {
            if (!declaration.isStatic()
                    && !declaration.isModule()
                    && declaration.getQualifiedIdentifier() instanceof MemberSelectTree name) {
                unresolvedTypes.remove(name.getIdentifier().toString());
            }
        }
        Object definitions = JdkInternals.readField(unit, "defs");
        List<Object> retained = new ArrayList<>();
        for (Object definition : (List<?>) definitions) {
            if (!(definition instanceof ImportTree declaration)
                    || mayBeUsed(declaration, identifiers, unresolvedTypes)) {
                retained.add(definition);
            }
        }
        JdkInternals.writeField(unit, "defs", JdkInternals.invokeMethod(definitions.getClass(), "from", retained));
    }

    private static Set<String> collectIdentifiers(List<? extends Tree> trees) {
        Set<String> identifiers = new HashSet<>();
        new TreeScanner<@Nullable Void, @Nullable Void>() {
            @Override
            public @Nullable Void visitIdentifier(IdentifierTree identifier, @Nullable Void unused) {
                identifiers.add(identifier.getName().toString());
                return null;
            }
        }.scan(trees, null);
        return identifiers;
    }

    private static boolean mayBeUsed(ImportTree declaration, Set<String> identifiers, Set<String> unresolvedTypes) {
        if (!(declaration.getQualifiedIdentifier() instanceof MemberSelectTree name)) {
            return true;
        }
        if (declaration.isModule()) {
            return !formatName(name).equals("java.base")
                    || unresolvedTypes.stream().anyMatch(ImportPruner::mayBeBaseType);
        }
        if (!name.getIdentifier().contentEquals("*")) {
            return identifiers.contains(name.getIdentifier().toString());
        }
        Class<?> owner = declaration.isStatic() ? findFunctionClass(formatName(name.getExpression())) : null;
        return owner == null
                || !Collections.disjoint(
                        MEMBERS_BY_CLASS.computeIfAbsent(owner.getName(), _ -> listMemberNames(owner)), identifiers);
    }

    private static String formatName(Tree name) {
        return name instanceof MemberSelectTree select
                ? formatName(select.getExpression()) + "." + select.getIdentifier()
                : name instanceof IdentifierTree identifier
                        ? identifier.getName().toString()
                        : "";
    }

    private static boolean mayBeBaseType(String identifier) {
        if (identifier.length() < MIN_TYPE_NAME_LENGTH || !Character.isUpperCase(identifier.charAt(0))) {
            return false;
        }
        Class<?> implicitlyImported = Class.forName(Object.class.getModule(), "java.lang." + identifier);
        return implicitlyImported == null || !Modifier.isPublic(implicitlyImported.getModifiers());
    }

    /** Returns null unless {@code name} is Quadrille's, since reflection would not see a user's class as javac does. */
    private static @Nullable Class<?> findFunctionClass(String name) {
        return name.startsWith("dev.quadrille.") ? Class.forName(ImportPruner.class.getModule(), name) : null;
    }

    private static Set<String> listMemberNames(Class<?> owner) {
        Set<String> names = new HashSet<>();
        for (Member[] members : List.<Member[]>of(owner.getMethods(), owner.getFields())) {
            for (Member member : members) {
                names.add(member.getName());
            }
        }
        for (Class<?> nested : owner.getClasses()) {
            names.add(nested.getSimpleName());
        }
        return names;
    }
}
