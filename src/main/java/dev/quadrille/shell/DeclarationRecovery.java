package dev.quadrille.shell;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jdk.jshell.JShell;
import jdk.jshell.PersistentSnippet;
import jdk.jshell.Snippet;
import jdk.jshell.Snippet.Status;
import jdk.jshell.SnippetEvent;
import jdk.jshell.SourceCodeAnalysis.SnippetWrapper;
import jdk.jshell.TypeDeclSnippet;
import jdk.jshell.VarSnippet;
import org.jspecify.annotations.Nullable;

/**
 * Restores the declarations and values that JShell discards.
 *
 * <p>JShell overwrites a declaration before it compiles or runs the replacement. It also recompiles each variable's
 * initializer when a name in it changes, and loses the variable if that fails or yields a new wrapper class.
 */
final class DeclarationRecovery {
    /** The field is the first member of a variable's wrapper class. Its type is denotable, unlike {@code typeName()}. */
    private static final Pattern FIELD_TYPE = Pattern.compile("\\{\\s+public static\\s+(.+?)\\s+\\S+;", Pattern.DOTALL);

    private static final String ANONYMOUS_CLASS_PREFIX = "$JShell$anonymous$";

    private record Variable(VarSnippet snippet, String typeName, String holderClass) {}

    private final JShell jshell;
    private final VariableStore storage;
    private final BiConsumer<String, String> warnings;
    private final Map<String, Variable> variables = new LinkedHashMap<>();

    /** The methods, types and imports that were active after the previous snippet. */
    private List<Snippet> definitions = List.of();

    /** {@code warnings} receives a variable's name and a message when the variable cannot be fully restored. */
    DeclarationRecovery(JShell jshell, VariableStore storage, BiConsumer<String, String> warnings) {
        this.jshell = jshell;
        this.storage = storage;
        this.warnings = warnings;
    }

    /** Must be called for each event that has no cause snippet. It may evaluate further snippets. */
    void recoverAfter(SnippetEvent event) {
        boolean isRejected = event.status() == Status.REJECTED;
        if (event.snippet() instanceof VarSnippet declared && event.status() != Status.DROPPED) {
            commitOrRollBack(declared, event);
        } else if (isRejected) {
            definitions.stream()
                    .filter(definition -> jshell.status(definition) == Status.OVERWRITTEN)
                    .forEach(definition -> jshell.eval(definition.source()));
        }
        restoreDependentVariables(event.snippet() instanceof TypeDeclSnippet && !isRejected);

        definitions = jshell.snippets()
                .filter(snippet -> snippet instanceof PersistentSnippet && !(snippet instanceof VarSnippet))
                .filter(snippet -> jshell.status(snippet).isActive())
                .toList();
        Map<String, String> holderClasses = new LinkedHashMap<>();
        variables.forEach((name, variable) -> holderClasses.put(name, variable.holderClass()));
        storage.setHolderClasses(holderClasses);
    }

    /** Returns the type of the variable {@code name} as source text, or null if there is no such variable. */
    @Nullable
    String findTypeName(String name) {
        Variable variable = variables.get(name);
        return variable == null ? null : variable.typeName();
    }

    private void commitOrRollBack(VarSnippet declared, SnippetEvent event) {
        Variable previous = variables.get(declared.name());
        if (event.status() == Status.VALID && event.exception() == null) {
            recordVariable(declared);
        } else if (previous == null) {
            if (event.exception() != null) {
                jshell.drop(declared);
            }
        } else if (holdsValue(declared, previous) && findTypeName(declared).equals(previous.typeName())) {
            recordVariable(declared);
        } else {
            restoreVariable(previous, false);
        }
    }

    /** In order of declaration, since restoring one variable can make the initializers of later ones valid again. */
    private void restoreDependentVariables(boolean isTypeRedefined) {
        variables.values().removeIf(variable -> jshell.status(variable.snippet()) == Status.DROPPED);
        for (Variable variable : List.copyOf(variables.values())) {
            if (jshell.status(variable.snippet()).isActive() && !holdsValue(variable.snippet(), variable)) {
                restoreVariable(variable, isTypeRedefined);
            }
        }
        // A variable that was declared before its class becomes valid without an event of its own.
        jshell.variables()
                .filter(snippet -> !variables.containsKey(snippet.name()))
                .toList()
                .forEach(this::recordVariable);
    }

    private void restoreVariable(Variable variable, boolean isTypeRedefined) {
        String name = variable.snippet().name();
        if (redeclareWithValue(variable, variable.typeName())) {
            return;
        }
        // After a redefinition the user assigns instances of the new class, so the variable must follow that class.
        List<String> fallbackTypes =
                isTypeRedefined ? List.of() : storage.findFallbackTypeNames(variable.holderClass(), name);
        for (String typeName : fallbackTypes) {
            if (redeclareWithValue(variable, typeName)) {
                warnings.accept(
                        name,
                        "The class of the variable " + name
                                + " was recompiled. The variable keeps its value, with the type "
                                + WrapperClasses.removeWrapperNames(typeName) + ".");
                return;
            }
        }
        variables.remove(name);
        jshell.eval(variable.typeName() + " " + name + ";");
        warnings.accept(name, "The variable " + name + " is now null, because its class was declared again.");
    }

    private boolean redeclareWithValue(Variable variable, String typeName) {
        String declaration = "%1$s %2$s = (%1$s) Class.forName(\"%3$s\").getField(\"%2$s\").get(null);"
                .formatted(typeName, variable.snippet().name(), variable.holderClass());
        SnippetEvent event = jshell.eval(declaration).getFirst();
        if (event.status() != Status.VALID || event.exception() != null) {
            return false;
        }
        recordVariable((VarSnippet) event.snippet());
        return true;
    }

    private boolean holdsValue(VarSnippet snippet, Variable variable) {
        return jshell.status(snippet) == Status.VALID
                && findHolderClass(snippet).equals(variable.holderClass());
    }

    private void recordVariable(VarSnippet snippet) {
        if (jshell.status(snippet) == Status.VALID && !snippet.name().isEmpty()) {
            variables.remove(snippet.name());
            variables.put(snippet.name(), new Variable(snippet, findTypeName(snippet), findHolderClass(snippet)));
        }
    }

    private String findHolderClass(VarSnippet snippet) {
        return storage.findHolderClass(
                jshell.sourceCodeAnalysis().wrapper(snippet).fullClassName());
    }

    private String findTypeName(VarSnippet snippet) {
        SnippetWrapper wrapper = jshell.sourceCodeAnalysis().wrapper(snippet);
        Matcher field = FIELD_TYPE.matcher(wrapper.wrapped());
        String typeName = field.find() ? field.group(1) : snippet.typeName();
        return typeName.startsWith(ANONYMOUS_CLASS_PREFIX) ? wrapper.fullClassName() + "." + typeName : typeName;
    }
}
