package dev.quadrille.jupyter;

import com.google.gson.JsonObject;
import dev.quadrille.session.Output;
import dev.quadrille.shell.Completions;
import dev.quadrille.shell.DisplayWarmup;
import dev.quadrille.shell.RuntimeWarmup;
import dev.quadrille.shell.ScriptSource;
import dev.quadrille.shell.SnippetEvaluator;
import dev.quadrille.shell.SnippetException;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Function;
import java.util.stream.Stream;
import org.dflib.jjava.jupyter.kernel.LanguageInfo;
import org.dflib.jjava.jupyter.kernel.display.DisplayData;
import org.dflib.jjava.jupyter.messages.Header;
import org.dflib.jjava.jupyter.messages.MessageType;
import org.dflib.jjava.jupyter.messages.comm.CommCloseCommand;
import org.dflib.jjava.jupyter.messages.comm.CommOpenCommand;
import org.dflib.jjava.jupyter.messages.publish.PublishStatus;
import org.dflib.jjava.jupyter.messages.reply.CommInfoReply;
import org.dflib.jjava.jupyter.messages.reply.CompleteReply;
import org.dflib.jjava.jupyter.messages.reply.ErrorReply;
import org.dflib.jjava.jupyter.messages.reply.InspectReply;
import org.dflib.jjava.jupyter.messages.reply.InterruptReply;
import org.dflib.jjava.jupyter.messages.reply.IsCompleteReply;
import org.dflib.jjava.jupyter.messages.reply.KernelInfoReply;
import org.dflib.jjava.jupyter.messages.reply.ShutdownReply;
import org.dflib.jjava.jupyter.messages.request.CommInfoRequest;
import org.dflib.jjava.jupyter.messages.request.CompleteRequest;
import org.dflib.jjava.jupyter.messages.request.ExecuteRequest;
import org.dflib.jjava.jupyter.messages.request.HistoryRequest;
import org.dflib.jjava.jupyter.messages.request.InspectRequest;
import org.dflib.jjava.jupyter.messages.request.InterruptRequest;
import org.dflib.jjava.jupyter.messages.request.IsCompleteRequest;
import org.dflib.jjava.jupyter.messages.request.KernelInfoRequest;
import org.dflib.jjava.jupyter.messages.request.ShutdownRequest;
import org.jspecify.annotations.Nullable;

/**
 * Handles Jupyter's requests with an {@link SnippetEvaluator}.
 *
 * <p>It replaces the library's {@code BaseKernel}, which needs a {@code JupyterConnection} and cannot abort cells.
 */
public final class JupyterKernel {
    /** The delay before exit that lets ZeroMQ's I/O thread send the reply to a shutdown request. */
    private static final Duration SHUTDOWN_REPLY_DELAY = Duration.ofMillis(100);

    /** Snippets run on the shell channel's thread, which gets the stack size of a main thread. */
    private static final long STACK_BYTES = 8L << 20;

    /** The first completion reads the classes of all imports, so it is run once while no request is waiting. */
    private static final Duration IDLE_TIME_BEFORE_WARMUP = Duration.ofMillis(800);

    private static final String CONTINUATION_INDENT = "    ";
    private static final LanguageInfo LANGUAGE_INFO = new LanguageInfo.Builder("java")
            .version(Runtime.version().toString())
            .mimetype("text/x-java")
            .fileExtension(".jsh")
            .pygments("java")
            .codemirror("java")
            .build();

    /** Completes when the startup file has run. */
    private final CompletableFuture<SnippetEvaluator> evaluatorFuture = new CompletableFuture<>();

    private final CountDownLatch shutdown = new CountDownLatch(1);
    private final InputHistory history = new InputHistory();
    private final String version;

    private final KernelConnection connection;
    private final OutputPublisher publisher;
    private final CellStreams streams;
    private final ShellRequestQueue requests;
    private final CellExecutor executor;
    private boolean hasLoadedCompletions;

    private JupyterKernel(String version, KernelConnection connection) {
        this.version = version;

        this.connection = connection;
        publisher = new OutputPublisher(connection.iopub());
        streams = new CellStreams(publisher, connection.stdin());
        requests = new ShellRequestQueue(connection.shell());
        executor = new CellExecutor(publisher, streams, requests, history);
    }

    /** Serves the client that wrote {@code connectionFile}, until it requests a shutdown. */
    public static void serve(Path connectionFile, String version, ScriptSource startup)
            throws IOException, GeneralSecurityException, InterruptedException, SnippetException {
        DisplayWarmup.start();
        // Jupyter's handshake runs concurrently with the start of javac.
        var startupTask = new FutureTask<>(() -> createEvaluator(startup));
        Thread.ofPlatform().name("startup").daemon().start(startupTask);
        var kernel = new JupyterKernel(version, KernelConnection.open(connectionFile));
        kernel.publisher.publish(ClientMessage.NO_PARENT, PublishStatus.STARTING);
        kernel.startRequestLoop("jupyter-control", kernel::serveControlRequest);
        kernel.startRequestLoop("main", kernel::serveShellRequest);
        exitOnParentExit();

        SnippetEvaluator evaluator;
        try {
            evaluator = startupTask.get();
        } catch (ExecutionException failure) {
            if (failure.getCause() instanceof SnippetException startupError) {
                throw startupError;
            }
            throw new IllegalStateException("cannot start the evaluator", failure);
        }
        DisplayWarmup.awaitCompletion();
        kernel.streams.install();
        Output.install(new NotebookOutput(ClientMessage.NO_PARENT, kernel.publisher, kernel.streams));
        kernel.evaluatorFuture.complete(evaluator);
        kernel.shutdown.await();
        Thread.sleep(SHUTDOWN_REPLY_DELAY);
    }

    private static SnippetEvaluator createEvaluator(ScriptSource startup) throws SnippetException {
        var evaluator = new SnippetEvaluator();
        evaluator.disableExit();
        evaluator.evaluateStartup(startup);
        return evaluator;
    }

    /** Exits when the parent Jupyter process ends, since a killed Jupyter sends no shutdown request. */
    private static void exitOnParentExit() {
        String parentPid = System.getenv("JPY_PARENT_PID");
        // On Windows the variable holds a handle, which may equal the id of an unrelated process.
        Stream.iterate(
                        ProcessHandle.current().parent(),
                        Optional::isPresent,
                        child -> child.flatMap(ProcessHandle::parent))
                .flatMap(Optional::stream)
                .filter(ancestor -> Long.toString(ancestor.pid()).equals(parentPid))
                .findFirst()
                .ifPresent(jupyter -> {
                    var _ = jupyter.onExit().thenRun(() -> System.exit(1));
                });
    }

    private void startRequestLoop(String threadName, Runnable serveRequest) {
        Thread.ofPlatform().name(threadName).stackSize(STACK_BYTES).start(() -> {
            while (shutdown.getCount() > 0) {
                try {
                    serveRequest.run();
                } catch (RuntimeException | Error failure) {
                    CellStreams.SERVER_LOG.println("quadrille: dropped a request: " + failure);
                }
            }
        });
    }

    private void serveControlRequest() {
        respond(connection.control(), connection.control().receiveMessage(), this::handleControlRequest);
    }

    private void serveShellRequest() {
        if (!hasLoadedCompletions && !requests.awaitRequest(IDLE_TIME_BEFORE_WARMUP)) {
            if (evaluatorFuture.isDone()) {
                hasLoadedCompletions = true;
                evaluatorFuture.join().createAssistant().findCompletions("x", 1);
                RuntimeWarmup.start();
            }
            return;
        }
        ShellRequestQueue.Request next = requests.take();
        respond(
                connection.shell(),
                next.message(),
                next.isAborted()
                        ? _ -> Map.of("status", "aborted", "execution_count", history.getExecutionCount())
                        : this::handleShellRequest);
    }

    /** The handler returns the content of the reply, or null for none. A client waits for a reply even if it throws. */
    private void respond(
            RouterChannel channel, ClientMessage request, Function<ClientMessage, @Nullable Object> handler) {
        publisher.publish(request, PublishStatus.BUSY);
        try {
            Object content = handler.apply(request);
            if (content != null) {
                channel.sendMessage(request.createReply(content));
            }
        } catch (RuntimeException | Error failure) {
            if (!request.getType().getName().endsWith("_request")) {
                throw failure;
            }
            ErrorReply error = CellExecutor.describeError(failure);
            error.setExecutionCount(history.getExecutionCount());
            channel.sendMessage(request.createReply(error));
        } finally {
            publisher.publish(request, PublishStatus.IDLE);
        }
        if (request.getType().equals(MessageType.SHUTDOWN_REQUEST)) {
            shutdown.countDown();
        }
    }

    private @Nullable Object handleShellRequest(ClientMessage request) {
        return switch (request.getContent()) {
            case ExecuteRequest content -> executor.execute(request, content, evaluatorFuture.join());
            case CompleteRequest content -> completeCode(request, content);
            case InspectRequest content -> inspectCode(request, content);
            case IsCompleteRequest content ->
                evaluatorFuture.join().createAssistant().isIncomplete(request.requireField("code", content.getCode()))
                        ? IsCompleteReply.getIncompleteReplyWithIndent(CONTINUATION_INDENT)
                        : IsCompleteReply.VALID_CODE;
            case HistoryRequest content -> Map.of("history", history.findEntries(request, content));
            case CommInfoRequest _ -> new CommInfoReply(Map.of());
            case CommOpenCommand content -> {
                // The kernel has no comm targets, and the protocol closes a comm whose target is unknown.
                String commId = request.requireField("comm_id", content.getCommID());
                publisher.publish(request, new CommCloseCommand(commId, new JsonObject()));
                yield null;
            }
            default -> handleControlRequest(request);
        };
    }

    /** Clients send these requests on either channel. The protocol ignores message types that it does not know. */
    private @Nullable Object handleControlRequest(ClientMessage request) {
        return switch (request.getContent()) {
            case KernelInfoRequest _ -> describeKernel();
            case ShutdownRequest content ->
                content.isRestart() ? ShutdownReply.SHUTDOWN_AND_RESTART : ShutdownReply.SHUTDOWN;
            case InterruptRequest _ -> {
                evaluatorFuture.join().interrupt();
                yield new InterruptReply();
            }
            default -> null;
        };
    }

    private KernelInfoReply describeKernel() {
        String banner = "Quadrille " + version + " on Java " + Runtime.version();
        return new KernelInfoReply(Header.PROTOCOL_VERISON, "Quadrille", version, LANGUAGE_INFO, banner, List.of());
    }

    private CompleteReply completeCode(ClientMessage request, CompleteRequest content) {
        String code = request.requireField("code", content.getCode());
        int cursor = getCursorOffset(request, code, content.getCursorPos());
        Completions completions = evaluatorFuture.join().createAssistant().findCompletions(code, cursor);
        return new CompleteReply(
                completions.candidates(),
                code.codePointCount(0, completions.start()),
                code.codePointCount(0, cursor),
                Map.of());
    }

    private InspectReply inspectCode(ClientMessage request, InspectRequest content) {
        String code = request.requireField("code", content.getCode());
        String text = evaluatorFuture
                .join()
                .createAssistant()
                .describeAt(code, getCursorOffset(request, code, content.getCursorPos()));
        return new InspectReply(!text.isEmpty(), text.isEmpty() ? new DisplayData() : new DisplayData(text));
    }

    /** Converts {@code cursor_pos} from code points to UTF-16 units. Its default is the end of {@code code}. */
    private static int getCursorOffset(ClientMessage request, String code, int cursorPosition) {
        int length = code.codePointCount(0, code.length());
        return code.offsetByCodePoints(
                0, Math.clamp(request.getOrDefault("cursor_pos", cursorPosition, length), 0, length));
    }
}
