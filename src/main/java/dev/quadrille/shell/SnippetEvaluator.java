package dev.quadrille.shell;

import dev.quadrille.classpath.RuntimeClassPath;
import dev.quadrille.functions.TopLevelVariables;
import dev.quadrille.session.Output;
import dev.quadrille.shell.RetypingDeclaration.Declarator;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.lang.model.SourceVersion;
import jdk.jshell.DeclarationSnippet;
import jdk.jshell.Diag;
import jdk.jshell.JShell;
import jdk.jshell.MethodSnippet;
import jdk.jshell.Snippet;
import jdk.jshell.Snippet.Status;
import jdk.jshell.Snippet.SubKind;
import jdk.jshell.SnippetEvent;
import jdk.jshell.VarSnippet;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates Java snippets in this JVM, for scripts, the kernel and the shell.
 *
 * <p>One thread evaluates at a time; any thread may call {@link #interrupt()}.
 */
public final class SnippetEvaluator implements AutoCloseable {
    /** Makes javac record the names of local variables, for {@link LocalVariableCapture}. */
    static final String DEBUG_INFO_OPTION = "-g";

    private static final Pattern DECLARED_TYPE_NAME = Pattern.compile(
            "(?m)^\\s*(?:import\\s+[\\w.]+\\.|(?:\\w+\\s+)*?(?:class|record|enum|interface)\\s+)(\\p{Lu}\\w*+)(?!\\.)");

    private final SnippetRunner runner;
    private final JShell jshell;
    private final boolean isInteractive;
    private final VariableStore variables;
    private final ErrorReporter errorReporter;
    private final MagicCommands magics;
    private final DeclarationRecovery recovery;

    /** Printed at the end of an input, since that input may redeclare these variables. */
    private final Map<String, String> warningsByVariable = new TreeMap<>();

    /** The variables that the running snippet has asked to declare. */
    private final Map<String, Object> pendingVariables = Collections.synchronizedMap(new LinkedHashMap<>());

    private final TopLevelVariables topLevelVariables;
    private final DeferredVariables deferred = new DeferredVariables();
    private boolean isEvaluating;

    /** How many of the jars that were added to the JVM, such as Spark's, the compiler has been given. */
    private int appendedJarCount;

    /** Work for a source fragment that runs outside JShell. */
    interface FragmentTask {
        void run() throws Exception;
    }

    /** The evaluation of one cell, script or line. */
    interface InputTask<T> {
        T run() throws SnippetException;
    }

    /** Creates an evaluator for a session that completes code, and continues after errors. */
    public SnippetEvaluator() {
        this(new SnippetRunner(SnippetInvoker.DIRECT, false, HeapReserve.createForSession()), true);
    }

    private SnippetEvaluator(SnippetRunner runner, boolean completesCode) {
        this(
                runner,
                JShell.builder()
                        .executionEngine(runner, null)
                        .fileManager(standard -> new IndexedFileManager(standard, completesCode))
                        .compilerOptions(DEBUG_INFO_OPTION)
                        .build(),
                false);
    }

    /** {@code isInteractive} is whether the jshell tool also evaluates snippets, and keeps results as {@code $1}. */
    SnippetEvaluator(SnippetRunner runner, JShell jshell, boolean isInteractive) {
        this.runner = runner;
        this.jshell = jshell;
        this.isInteractive = isInteractive;
        variables = runner.getVariables();
        errorReporter = new ErrorReporter(jshell);
        magics = new MagicCommands(this, jshell);
        recovery = new DeclarationRecovery(jshell, variables, warningsByVariable::put);
        topLevelVariables = new TopLevelVariables(deferred.overlay(variables.asMap()), pendingVariables::putAll);
    }

    /** Creates an evaluator that starts faster, but cannot complete package names or continue when the heap is full. */
    public static SnippetEvaluator createForScript() {
        return new SnippetEvaluator(
                new SnippetRunner(SnippetInvoker.DIRECT, false, HeapReserve.createForScript()), false);
    }

    /** Runs the startup file, which must precede any other code. */
    public void evaluateStartup(ScriptSource startup) throws SnippetException {
        runStartup(() -> {
            evaluate(declareStartupImports(startup));
            return true;
        });
    }

    <T> T runStartup(InputTask<T> task) throws SnippetException {
        runner.setRunningStartup(true);
        try {
            return task.run();
        } finally {
            runner.setRunningStartup(false);
        }
    }

    /** Runs the parts of the startup file that {@code script} may need. */
    public void evaluateStartup(ScriptSource startup, ScriptSource script) throws SnippetException {
        evaluate(declareStartupImports(StartupImports.removeUnused(startup, script)));
    }

    /** Returns the rest of {@code startup}. */
    ScriptSource declareStartupImports(ScriptSource startup) {
        CompilerContexts.shareContexts(jshell);
        return StartupImports.declareImports(jshell, startup);
    }

    /** Runs the snippets in order, up to the first that fails. */
    public void evaluate(ScriptSource source) throws SnippetException {
        evaluate(source, _ -> {});
    }

    /**
     * Runs the snippets in order, up to the first that fails. If the last is an expression with a non-null value, that
     * value is passed to {@code resultConsumer}, which can be interrupted and can fail like a snippet.
     */
    public void evaluate(ScriptSource source, Consumer<Object> resultConsumer) throws SnippetException {
        runInput(() -> {
            if (CodeAssistant.isHelpQuery(source.text())) {
                Output.current().print(createAssistant().answerQuery(source.text()));
            } else {
                evaluateAll(source, SnippetInvoker.DIRECT, resultConsumer);
            }
            return true;
        });
    }

    <T> T runInput(InputTask<T> task) throws SnippetException {
        SnippetHooks.setStopRequested(false);
        installVariables();
        try {
            return task.run();
        } finally {
            SnippetHooks.setStopRequested(false);
            pendingVariables.clear();
            warningsByVariable.values().forEach(System.err::println);
            warningsByVariable.clear();
        }
    }

    /** Makes {@code calc} and {@code saveWorkspace} use this evaluator's variables. */
    void installVariables() {
        TopLevelVariables.install(topLevelVariables);
    }

    /** Sets {@code String[] args}. */
    public void setArguments(List<String> arguments) {
        deferred.put("args", new TypedValue("String[]", arguments.toArray(String[]::new)));
    }

    /** Stops the running evaluation, if there is one. Variables keep their current values. */
    public void interrupt() {
        runner.stop();
    }

    /** Makes {@code System.exit} in any snippet of this JVM throw. */
    public void disableExit() {
        SnippetHooks.disableExit();
    }

    /** Returns an assistant whose completions and signatures include all current declarations. */
    public CodeAssistant createAssistant() {
        return new CodeAssistant(jshell.sourceCodeAnalysis(), getValues(), this::declareCompletions);
    }

    private void declareCompletions(String code) {
        try {
            declareMentioned(new SourceFragment(new ScriptSource("completion", code), 0, code), String::startsWith);
        } catch (SnippetException undeclarable) {
            // The first snippet that mentions the variable reports this.
            return;
        }
    }

    @Override
    public void close() {
        TopLevelVariables.uninstall(topLevelVariables);
        jshell.close();
    }

    List<SourceFragment> split(ScriptSource source) {
        return SnippetSplitter.split(jshell.sourceCodeAnalysis(), source);
    }

    /** Returns the value of the last snippet if it is to be displayed, and otherwise null. */
    @Nullable
    Object evaluateAll(ScriptSource source, SnippetInvoker invoker) throws SnippetException {
        AtomicReference<Object> lastValue = new AtomicReference<>();
        evaluateAll(source, invoker, lastValue::set);
        return lastValue.get();
    }

    private void evaluateAll(ScriptSource source, SnippetInvoker invoker, Consumer<Object> resultConsumer)
            throws SnippetException {
        List<SourceFragment> fragments = split(source);
        for (SourceFragment fragment : fragments) {
            if (fragment.getFirstWord().equals("/exit")) {
                return;
            }
            evaluateFragment(fragment, invoker, fragment.equals(fragments.getLast()) ? resultConsumer : _ -> {});
        }
    }

    void evaluateFragment(SourceFragment fragment, SnippetInvoker invoker, Consumer<Object> resultConsumer)
            throws SnippetException {
        Object value = fragment.isCommand() ? magics.execute(fragment) : evaluate(fragment, invoker);
        if (value != null) {
            runTask(fragment, () -> resultConsumer.accept(value));
        }
    }

    /** Returns the value if the snippet is an expression other than an assignment. */
    @Nullable
    Object evaluate(SourceFragment fragment, SnippetInvoker invoker) throws SnippetException {
        Object value = prepareSnippet(fragment, invoker) ? null : evaluateSnippet(fragment, invoker);
        declarePendingVariables(fragment);
        return value;
    }

    /**
     * Does what JShell needs before it evaluates {@code fragment}. Returns true if that has evaluated the fragment,
     * because it is a {@link RetypingDeclaration}.
     */
    boolean prepareSnippet(SourceFragment fragment, SnippetInvoker invoker) throws SnippetException {
        List<Path> appendedJars = RuntimeClassPath.listAppendedJars();
        for (; appendedJarCount < appendedJars.size(); appendedJarCount++) {
            jshell.addToClasspath(appendedJars.get(appendedJarCount).toString());
        }
        dropShadowedImports(fragment.text());
        declareMentioned(fragment, String::equals);
        List<Declarator> declarators = RetypingDeclaration.split(fragment, this, jshell.sourceCodeAnalysis());
        for (Declarator declarator : declarators) {
            evaluateSnippet(declarator.fragment(), invoker);
            TypedValue value = Objects.requireNonNull(findVariable(declarator.temporaryName()));
            declareVariable(declarator.name(), value, fragment);
            jshell.variables()
                    .filter(variable -> variable.name().equals(declarator.temporaryName()))
                    .toList()
                    .forEach(this::dropSnippet);
        }
        return !declarators.isEmpty();
    }

    /** A type that the user declares or imports would be ambiguous with one that the startup file imports by name. */
    private void dropShadowedImports(String text) {
        Matcher declaration = DECLARED_TYPE_NAME.matcher(text);
        if (declaration.find() && !text.substring(0, declaration.start()).contains("{")) {
            jshell.imports()
                    .filter(imported -> imported.name().equals(declaration.group(1))
                            && imported.fullname().matches("(dev\\.quadrille|tech\\.tablesaw)\\..*")
                            && !text.contains("import " + imported.fullname()))
                    .toList()
                    .forEach(this::dropSnippet);
        }
    }

    private void dropSnippet(Snippet snippet) {
        runInternally(() -> jshell.drop(snippet).stream().limit(1).forEach(recovery::recoverAfter));
    }

    private @Nullable Object evaluateSnippet(SourceFragment fragment, SnippetInvoker invoker) throws SnippetException {
        List<SnippetEvent> events = new ArrayList<>();
        runWithInvoker(invoker, () -> events.addAll(jshell.eval(fragment.text())));
        events.removeIf(event -> event.causeSnippet() != null);
        if (events.isEmpty() && fragment.text().contains("/*")) {
            // JShell treats an unclosed comment as empty input, which would silently drop the rest of the source.
            throw ErrorReporter.reportRejection(fragment, "unclosed comment");
        }
        Object value = runner.takeResult();
        try {
            checkSuccess(events, fragment);
        } finally {
            events.forEach(this::updateDeclarations);
        }
        return events.stream().anyMatch(event -> hasDisplayedValue(event.snippet())) ? value : null;
    }

    /** Whether the current JShell event comes from this evaluator, as opposed to the jshell tool. */
    boolean isEvaluating() {
        return isEvaluating;
    }

    private void runWithInvoker(SnippetInvoker invoker, Runnable task) {
        boolean wasEvaluating = isEvaluating;
        isEvaluating = true;
        try {
            ImportPruner.runWithPruning(() -> runner.runWithInvoker(invoker, task));
        } finally {
            isEvaluating = wasEvaluating;
        }
    }

    /** Runs snippets that keep the state consistent, and so must complete even after an interrupt. */
    private void runInternally(Runnable task) {
        runWithInvoker(SnippetInvoker.DIRECT, () -> SnippetHooks.runUninterruptibly(task));
        runner.takeResult();
    }

    private void checkSuccess(List<SnippetEvent> events, SourceFragment fragment) throws SnippetException {
        for (SnippetEvent event : events) {
            // A rejected snippet has the id of the declaration that stays in effect.
            if (event.status() != Status.REJECTED) {
                errorReporter.registerSnippet(event.snippet(), fragment);
            }
        }
        if (SnippetHooks.isStopRequested()) {
            throw ErrorReporter.reportInterruption(fragment);
        }
        for (SnippetEvent event : events) {
            if (event.exception() != null) {
                throw errorReporter.reportException(event.exception(), fragment);
            }
            if (isUnusable(event)) {
                throw errorReporter.reportCompileErrors(event.snippet(), fragment);
            }
        }
    }

    /** Runs {@code task} interruptibly, and reports its failure at the position of {@code fragment}. */
    void runTask(SourceFragment fragment, FragmentTask task) throws SnippetException {
        runner.clientCodeEnter();
        try {
            SnippetHooks.checkForStop();
            runner.finishWarmup();
            task.run();
        } catch (Exception | Error thrown) {
            throw SnippetHooks.isStopRequested()
                    ? ErrorReporter.reportInterruption(fragment)
                    : errorReporter.reportException(thrown, fragment);
        } finally {
            runner.clientCodeLeave();
        }
    }

    /** Returns the hints for a snippet that the jshell tool has evaluated, and reports in its own format. */
    List<String> findHints(Snippet snippet) {
        Stream<Optional<String>> hints = snippet instanceof MethodSnippet method
                        && jshell.status(snippet).isActive()
                ? Stream.of(CompileHints.findShadowingHint(method.name()))
                : jshell.diagnostics(snippet).filter(Diag::isError).map(ErrorReporter::findHint);
        return hints.flatMap(Optional::stream).toList();
    }

    /** Must be called for each event that has no cause snippet. */
    void updateDeclarations(SnippetEvent event) {
        runInternally(() -> recovery.recoverAfter(event));
        Snippet snippet = event.snippet();
        if (snippet instanceof VarSnippet variable && event.status() == Status.VALID && event.exception() == null) {
            warningsByVariable.remove(variable.name());
        }
        if (snippet.subKind() == SubKind.TEMP_VAR_EXPRESSION_SUBKIND && !isInteractive) {
            // JShell would retain the value of every expression, as $1, $2 and so on.
            dropSnippet(snippet);
        } else if (snippet instanceof MethodSnippet declared) {
            // JShell loads nothing when a definition reverts to the code of an earlier wrapper class.
            jshell.methods()
                    .filter(method -> method.name().equals(declared.name())
                            && jshell.status(method).isDefined())
                    .forEach(method -> runner.defineMethods(
                            jshell.sourceCodeAnalysis().wrapper(method).fullClassName()));
        }
    }

    Map<String, @Nullable Object> getValues() {
        return topLevelVariables.values();
    }

    @Nullable
    TypedValue findVariable(String name) {
        String typeName = recovery.findTypeName(name);
        return typeName == null ? null : new TypedValue(typeName, variables.getValue(name));
    }

    /** Whether the variable {@code name} exists, with a type other than {@code typeName}. Packages are ignored. */
    boolean hasOtherType(String name, String typeName) {
        String current = recovery.findTypeName(name);
        return current != null && !removePackages(current).equals(removePackages(typeName));
    }

    private static String removePackages(String typeName) {
        return typeName.replaceAll("\\b[a-z]\\w*\\.|\\s", "");
    }

    /** Whether {@code code}, or a method, class or lambda that it could call, mentions the variable {@code name}. */
    boolean mayRead(String code, String name) {
        Predicate<String> mentionsName = Pattern.compile("(?<![\\w$.])" + Pattern.quote(name) + "(?![\\w$])")
                .asPredicate();
        return mentionsName.test(code)
                || jshell.snippets()
                        .filter(snippet -> snippet instanceof DeclarationSnippet
                                && jshell.status(snippet).isActive())
                        .filter(snippet -> !(snippet instanceof VarSnippet)
                                || snippet.source().contains("->"))
                        .anyMatch(snippet -> mentionsName.test(snippet.source()));
    }

    /** Returns the type and value of each variable, by name. */
    Map<String, TypedValue> listVariables() {
        Map<String, TypedValue> all = new LinkedHashMap<>();
        jshell.variables()
                .forEach(
                        each -> all.put(each.name(), new TypedValue(each.typeName(), variables.getValue(each.name()))));
        all.putAll(deferred.copyAll());
        return all;
    }

    /** Sets a variable to the type and value of {@code value}. A failure is reported at {@code origin}. */
    void assignVariable(String name, Object value, SourceFragment origin) throws SnippetException {
        // The jshell tool lists and completes only the declared variables.
        if (SourceVersion.isName(name) && (isInteractive || findVariable(name) != null || mayRead("", name))) {
            declareVariable(name, TypedValue.of(value), origin);
        } else {
            deferred.put(name, TypedValue.of(value));
        }
    }

    private void declareMentioned(SourceFragment fragment, BiPredicate<String, String> matcher)
            throws SnippetException {
        for (Map.Entry<String, TypedValue> variable :
                deferred.findMentioned(fragment.text(), matcher).entrySet()) {
            declareVariable(variable.getKey(), variable.getValue(), fragment);
        }
    }

    /** Gives the variable {@code name} a type and a value. A failure is reported at {@code origin}. */
    void declareVariable(String name, TypedValue variable, SourceFragment origin) throws SnippetException {
        if (hasOtherType(name, variable.typeName()) || !variables.canStore(name, variable.value())) {
            var declaration =
                    new SourceFragment(origin.source(), origin.start(), variable.typeName() + " " + name + ";");
            runInternally(
                    () -> jshell.eval(declaration.text()).stream().limit(1).forEach(this::updateDeclarations));
            if (!variables.canStore(name, variable.value())) {
                throw ErrorReporter.reportRejection(origin, "cannot declare " + declaration.text());
            }
        }
        variables.setValue(name, variable.value());
        deferred.remove(name);
    }

    /** Declares the variables that the last snippet passed to {@link TopLevelVariables#declarer()}. */
    void declarePendingVariables(SourceFragment origin) throws SnippetException {
        Map<String, Object> pending = new LinkedHashMap<>(pendingVariables);
        pendingVariables.clear();
        for (Map.Entry<String, Object> variable : pending.entrySet()) {
            assignVariable(variable.getKey(), variable.getValue(), origin);
        }
    }

    /** A method or class may have forward references; a variable may not, since its initializer would be skipped. */
    private static boolean isUnusable(SnippetEvent event) {
        return event.status() == Status.REJECTED
                || (event.snippet() instanceof VarSnippet && event.status() != Status.VALID);
    }

    private static boolean hasDisplayedValue(Snippet snippet) {
        return switch (snippet.subKind()) {
            case TEMP_VAR_EXPRESSION_SUBKIND, VAR_VALUE_SUBKIND, OTHER_EXPRESSION_SUBKIND -> true;
            default -> false;
        };
    }
}
