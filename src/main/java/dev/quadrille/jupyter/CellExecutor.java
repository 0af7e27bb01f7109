package dev.quadrille.jupyter;

import com.google.gson.JsonObject;
import dev.quadrille.display.MimeBundle;
import dev.quadrille.display.RichDisplay;
import dev.quadrille.session.Output;
import dev.quadrille.shell.ScriptSource;
import dev.quadrille.shell.SnippetEvaluator;
import dev.quadrille.shell.SnippetException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.dflib.jjava.jupyter.messages.publish.PublishError;
import org.dflib.jjava.jupyter.messages.publish.PublishExecuteInput;
import org.dflib.jjava.jupyter.messages.reply.ErrorReply;
import org.dflib.jjava.jupyter.messages.request.ExecuteRequest;

/**
 * Handles {@code execute_request}, with its options.
 *
 * <p>A map replaces the library's {@code ExecuteReply}, which has no {@code payload}, no status {@code aborted}, and
 * no {@code status} in its user expressions.
 */
final class CellExecutor {
    /** Errors get no colour, since red is unreadable on the red background that a dark theme gives them. */
    private static final String BOLD = "\033[1m%s\033[0m";

    private final OutputPublisher publisher;
    private final CellStreams streams;
    private final ShellRequestQueue requests;
    private final InputHistory history;

    CellExecutor(OutputPublisher publisher, CellStreams streams, ShellRequestQueue requests, InputHistory history) {
        this.publisher = publisher;
        this.streams = streams;
        this.requests = requests;
        this.history = history;
    }

    /** Runs the request's code, and returns the content of the reply. */
    Object execute(ClientMessage request, ExecuteRequest content, SnippetEvaluator evaluator) {
        String code = request.requireField("code", content.getCode());
        boolean isSilent = content.isSilent();
        if (!isSilent && request.getOrDefault("store_history", content.shouldStoreHistory(), true)) {
            history.add(code);
        }
        int count = history.getExecutionCount();
        var output = new NotebookOutput(request, publisher, streams);
        if (!isSilent) {
            publisher.startCell(request);
            publisher.publish(request, new PublishExecuteInput(code, count));
            Output.install(output);
        }
        streams.attachInput(request);
        streams.setMuted(isSilent);
        try {
            Consumer<Object> resultConsumer = isSilent ? _ -> {} : value -> output.showResult(count, value);
            try {
                evaluator.evaluate(new ScriptSource("In[" + count + "]", code), resultConsumer);
            } finally {
                output.finish();
            }
            streams.setMuted(true);
            Map<String, JsonObject> results = new LinkedHashMap<>();
            request.getOrDefault("user_expressions", content.getUserExpr(), Map.<String, String>of())
                    .forEach((name, expression) ->
                            results.put(name, evaluateUserExpression(new ScriptSource(name, expression), evaluator)));
            return Map.of("execution_count", count, "user_expressions", results, "payload", List.of());
        } catch (SnippetException | RuntimeException | Error failure) {
            ErrorReply error = describeError(failure);
            if (!isSilent) {
                publisher.publishOutput(
                        request,
                        new PublishError(error.getErrorName(), error.getErrorMessage(), error.getStacktrace()));
                if (request.getOrDefault("stop_on_error", content.shouldStopOnError(), true)) {
                    requests.abortFollowingExecutions(request);
                }
            }
            error.setExecutionCount(count);
            return error;
        } finally {
            streams.setMuted(false);
        }
    }

    static ErrorReply describeError(Throwable failure) {
        String name = failure.getClass().getSimpleName();
        String report = failure.toString();
        if (failure instanceof SnippetException snippet) {
            name = snippet.getErrorName();
            report = snippet.getReport();
        }
        List<String> traceback = report.lines()
                .map(line -> line.startsWith(" ") ? line : BOLD.formatted(line))
                .toList();
        return new ErrorReply(name, String.valueOf(failure.getMessage()), traceback);
    }

    private static JsonObject evaluateUserExpression(ScriptSource expression, SnippetEvaluator evaluator) {
        try {
            List<MimeBundle> renderings = new ArrayList<>(List.of(RichDisplay.render("null")));
            evaluator.evaluate(expression, value -> renderings.add(RichDisplay.render(value)));
            return ClientMessage.serializeWithStatus(NotebookOutput.createDisplayData(renderings.getLast()));
        } catch (SnippetException failure) {
            return ClientMessage.serializeWithStatus(describeError(failure));
        }
    }
}
