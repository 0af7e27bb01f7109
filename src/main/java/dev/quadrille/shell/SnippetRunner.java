package dev.quadrille.shell;

import dev.quadrille.display.PlainText;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.plot.Plot;
import dev.quadrille.session.Output;
import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import jdk.jshell.execution.DirectExecutionControl;
import jdk.jshell.spi.ExecutionControl;
import jdk.jshell.spi.ExecutionControlProvider;
import jdk.jshell.spi.ExecutionEnv;
import org.jspecify.annotations.Nullable;

/**
 * A JShell execution engine that runs snippets on the calling thread and keeps each result as an object.
 *
 * <p>JShell's own engines call {@code toString()} on every declaration, which would evaluate lazy matrices.
 */
final class SnippetRunner extends DirectExecutionControl implements ExecutionControlProvider {
    private final VariableStore variables = new VariableStore(this::findClass);
    private final SnippetInstrumenter instrumenter = new SnippetInstrumenter(variables);
    private final LoadedClasses loadedClasses = new LoadedClasses();
    private final HeapReserve reserve;
    private SnippetInvoker invoker;

    /** Whether a snippet's value is returned as text, for the jshell tool to print. */
    private boolean echoesValues;

    private boolean isRunningStartup;
    private @Nullable Object result;
    private @Nullable Thread userThread;

    SnippetRunner(SnippetInvoker invoker, boolean echoesValues, HeapReserve reserve) {
        this.reserve = reserve;
        this.invoker = invoker;
        this.echoesValues = echoesValues;
    }

    VariableStore getVariables() {
        return variables;
    }

    /** Runs {@code task}, whose snippets are called by {@code taskInvoker} and are not echoed. */
    void runWithInvoker(SnippetInvoker taskInvoker, Runnable task) {
        SnippetInvoker previousInvoker = invoker;
        boolean echoedValues = echoesValues;
        invoker = taskInvoker;
        echoesValues = false;
        try {
            task.run();
        } finally {
            invoker = previousInvoker;
            echoesValues = echoedValues;
        }
    }

    /** Returns and clears the value of the last snippet. */
    @Nullable
    Object takeResult() {
        Object value = result;
        result = null;
        return value;
    }

    @Override
    public void load(ClassBytecodes[] compiled)
            throws ClassInstallException, NotImplementedException, EngineTerminationException {
        List<ClassModel> classes = parseClasses(compiled);
        classes.forEach(variables::register);
        ClassBytecodes[] instrumented = new ClassBytecodes[compiled.length];
        for (int i = 0; i < instrumented.length; i++) {
            instrumented[i] = new ClassBytecodes(compiled[i].name(), instrumenter.instrument(classes.get(i), classes));
            loadedClasses.add(ClassFile.of().parse(instrumented[i].bytecodes()));
        }
        super.load(instrumented);
        for (ClassModel loaded : classes) {
            if (WrapperClasses.isWrapper(loaded.thisClass())) {
                defineMethods(WrapperClasses.getBinaryName(loaded));
            }
        }
    }

    private static List<ClassModel> parseClasses(ClassBytecodes[] compiled) {
        return Stream.of(compiled)
                .map(each -> ClassFile.of().parse(each.bytecodes()))
                .toList();
    }

    /** Succeeds if the loaded classes already have this code. Otherwise JShell loads it under new names. */
    @Override
    public void redefine(ClassBytecodes[] compiled) throws NotImplementedException {
        List<ClassModel> classes = parseClasses(compiled);
        List<ClassModel> instrumented = classes.stream()
                .map(each -> ClassFile.of().parse(instrumenter.instrument(each, classes)))
                .toList();
        if (!loadedClasses.acceptRecompiled(instrumented)) {
            throw new NotImplementedException("cannot change the code of a loaded class");
        }
    }

    @Override
    protected String throwConvertedInvocationException(Throwable thrown) throws RunException, InternalException {
        Throwable reported = thrown;
        if (thrown instanceof QuadrilleException failure && failure.getCause() instanceof IOException) {
            // The message names the user's file and the reason, whereas the cause may name a temporary file.
            reported = new QuadrilleException(failure.code(), failure.operation(), failure.detail());
            reported.setStackTrace(failure.getStackTrace());
        }
        StackTraces.correctFrames(reported, loadedClasses::adjustLineNumber);
        return super.throwConvertedInvocationException(reported);
    }

    /** Makes the methods of a loaded wrapper class the targets of all calls. */
    void defineMethods(String wrapper) {
        try {
            MethodTable.defineMethods(findClass(wrapper));
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("cannot link the methods of " + wrapper, e);
        }
    }

    @Override
    protected String invoke(Method snippet) throws ReflectiveOperationException {
        Thread.currentThread().setContextClassLoader(snippet.getDeclaringClass().getClassLoader());
        Optional<String> uninitialized =
                variables.findUninitializedRead(snippet.getDeclaringClass().getName());
        if (uninitialized.isPresent()) {
            var failure = new IllegalStateException("cannot change the type of " + uninitialized.get()
                    + " in a declaration whose initializer reads it; give the new variable another name");
            failure.setStackTrace(new StackTraceElement[0]);
            throw new InvocationTargetException(failure);
        }
        reserve.allocateIfReleased();
        try {
            finishWarmup();
            result = invoker.invokeSnippet(snippet);
        } catch (InterruptedException interruption) {
            throw new InvocationTargetException(interruption);
        } catch (InvocationTargetException thrown) {
            reserve.releaseIfOutOfMemory(thrown);
            throw thrown;
        } catch (OutOfMemoryError unwrappedError) {
            reserve.releaseIfOutOfMemory(unwrappedError);
            throw new InvocationTargetException(unwrappedError);
        }
        return echoesValues ? echoValue(result) : "";
    }

    /** Marks the start-up file of a session, whose snippets must not prevent the later {@link RuntimeWarmup}. */
    void setRunningStartup(boolean isRunning) {
        isRunningStartup = isRunning;
    }

    /** Must precede any of the user's code. */
    void finishWarmup() throws InterruptedException {
        DisplayWarmup.awaitCompletion();
        if (!isRunningStartup) {
            RuntimeWarmup.stop();
        }
    }

    /** A plot is shown as a side effect. */
    private static String echoValue(@Nullable Object value) throws InvocationTargetException {
        try {
            if (value instanceof Plot plot && Output.current() instanceof TerminalOutput terminal) {
                terminal.tryShowPlot(plot);
            }
            return formatValue(value);
        } catch (RuntimeException | Error failure) {
            // JShell treats any other exception as an engine failure, and does not report it.
            throw new InvocationTargetException(failure);
        } finally {
            Output.current().hideProgress();
        }
    }

    private static String formatValue(@Nullable Object value) {
        return PlainText.formatPreview(value).orElseGet(() -> valueString(value));
    }

    @Override
    public String varValue(String className, String variableName) {
        return formatValue(variables.getValue(variableName));
    }

    /** Releases the variables, since the snippet classes stay loaded. */
    @Override
    public void close() {
        variables.setHolderClasses(Map.of());
        result = null;
    }

    /** Stops snippets at their next stop check, and interrupts one that sleeps or waits for a device. */
    @Override
    public synchronized void stop() {
        SnippetHooks.setStopRequested(true);
        if (userThread != null) {
            userThread.interrupt();
        }
    }

    /**
     * The thread is interrupted only between this call and {@link #clientCodeLeave}, since an interrupt breaks javac.
     */
    @Override
    protected synchronized void clientCodeEnter() {
        userThread = Thread.currentThread();
    }

    @Override
    protected synchronized void clientCodeLeave() {
        userThread = null;
        Thread.interrupted();
    }

    @Override
    public String name() {
        return "quadrille";
    }

    @Override
    public ExecutionControl generate(ExecutionEnv environment, Map<String, String> parameters) {
        return this;
    }
}
