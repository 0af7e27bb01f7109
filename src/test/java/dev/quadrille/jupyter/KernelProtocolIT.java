package dev.quadrille.jupyter;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.quadrille.jupyter.JupyterClient.KernelResponse;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Request options, output batching and input, over the {@code ipc} transport. {@link KernelIT} uses {@code tcp}. */
class KernelProtocolIT {
    private static final String TEXT = "text/plain";

    /** The number of outputs that JupyterLab shows for a cell. */
    private static final int VISIBLE_OUTPUT_COUNT = 50;

    private static JupyterClient jupyter;

    @BeforeAll
    static void startKernel(@TempDir Path directory) throws IOException {
        jupyter = new JupyterClient(JupyterClient.createQuadrilleCommand(directory, "ipc"), directory);
    }

    @AfterAll
    static void stopKernel() throws IOException {
        if (jupyter != null) {
            jupyter.close();
        }
    }

    @Test
    void runAllAbortsCellsThatArriveAfterAFastFailure() {
        List<String> cells = List.of("int step = 1", "%unknown", "step = 3", "step = 4", "step = 5");
        jupyter.execute(cells.getFirst());
        List<String> statuses = jupyter.call("send_spaced", cells, 0.03).getAsJsonArray().asList().stream()
                .map(request -> jupyter.awaitResponse(request.getAsString()).getStatus())
                .toList();
        assertThat(statuses).containsExactly("ok", "error", "aborted", "aborted", "aborted");
        assertThat(jupyter.execute("step").getDisplayData(TEXT)).isEqualTo("1");
    }

    @Test
    void cellCreatedBeforeTheFailureIsAbortedEvenIfItArrivesAfterTheReply() {
        String failing =
                jupyter.call("prepare_cell", "Thread.sleep(300); missing").getAsString();
        String delayed = jupyter.call("prepare_cell", "1").getAsString();
        jupyter.call("send_prepared_cell");
        assertThat(jupyter.awaitResponse(failing).getStatus()).isEqualTo("error");
        jupyter.call("send_prepared_cell");
        assertThat(jupyter.awaitResponse(delayed).getStatus()).isEqualTo("aborted");
        assertThat(jupyter.execute("2").getDisplayData(TEXT)).isEqualTo("2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"print(i)", "display(\"\" + i)", "IO.print(i + \"\\n\")"})
    void textFromALoopArrivesCompleteInFewMessagesBeforeTheError(String statement) {
        KernelResponse response =
                jupyter.execute("for (int i = 0; i < 5000; i++) { " + statement + "; } throw new Error();");
        assertThat(response.getPrintedText().lines().map(Integer::valueOf).toList())
                .isEqualTo(IntStream.range(0, 5000).boxed().toList());
        assertThat(response.getOutputTypes())
                .hasSizeLessThan(500)
                .endsWith("error")
                .containsOnly("stream", "error");
    }

    @Test
    void manyMatricesBecomeTextSoThatTheErrorStaysVisible() {
        KernelResponse response =
                jupyter.execute("for (long i : range(100)) { print(scalar(i + 0.5)); } throw new Error();");
        assertThat(response.getOutputTypes()).endsWith("stream", "error");
        assertThat(response.getOutputTypes().lastIndexOf("display_data")).isBetween(1, VISIBLE_OUTPUT_COUNT - 3);
        assertThat(response.getPrintedText()).contains("50.5", "99.5");
    }

    @ParameterizedTest
    @ValueSource(strings = {"plot(row(i)).size(200, 150).show()", "updateDisplay(\"n\" + i, i); System.err.print(i)"})
    void errorAfterManyOutputsIsCopiedToTheLastVisibleOne(String statement) {
        List<JsonObject> outputs = jupyter.execute(
                        "for (long i : range(52)) { " + statement + "; } throw new Error(\"late\");")
                .outputs();
        JsonObject update = outputs.get(outputs.size() - 2);
        assertThat(update.get("type").getAsString()).isEqualTo("update_display_data");
        assertThat(update.get("data").toString()).contains("Error: late");
        assertThat(outputs.get(VISIBLE_OUTPUT_COUNT - 1).get("transient")).isEqualTo(update.get("transient"));
    }

    @Test
    void characterSplitAcrossBatchesStaysIntact() {
        KernelResponse response = jupyter.execute("""
                for (byte b : "行".getBytes(StandardCharsets.UTF_8)) { System.out.write(b); Thread.sleep(80); }
                """);
        assertThat(response.getPrintedText()).isEqualTo("行");
    }

    @Test
    void displayUpdatesAreThrottledAndEndOnTheLastValue() {
        KernelResponse first = jupyter.execute("for (long i : range(5000)) { updateDisplay(\"step\", i); }");
        assertThat(first.getOutputTypes()).hasSizeLessThan(500).startsWith("display_data", "update_display_data");
        assertThat(first.getDisplayData(TEXT)).isEqualTo("4999");
        assertThat(collectDisplayIds(first)).hasSize(1);

        KernelResponse second = jupyter.execute("updateDisplay(\"step\", 1)");
        assertThat(second.getOutputTypes()).containsExactly("display_data");
        assertThat(collectDisplayIds(second)).doesNotContainAnyElementsOf(collectDisplayIds(first));
    }

    @Test
    void longInputLineIsReadWhole() {
        String line = "é".repeat(9000);
        String cell = jupyter.submit("IO.readln()");
        jupyter.call("reply_to_prompt", line);
        assertThat(jupyter.awaitResponse(cell).getDisplayData(TEXT)).isEqualTo(line);
    }

    @Test
    void inputThatArrivesAfterAnInterruptIsDropped() {
        String interrupted = jupyter.submit("IO.readln()");
        jupyter.call("interrupt_after_prompt");
        assertThat(jupyter.awaitResponse(interrupted).reply().get("ename").getAsString())
                .isEqualTo("Interrupted");
        jupyter.call("send_input", "stale");
        String cell = jupyter.submit("IO.readln()");
        jupyter.call("reply_to_prompt", "fresh");
        assertThat(jupyter.awaitResponse(cell).getDisplayData(TEXT)).isEqualTo("fresh");
    }

    @Test
    void readingWithoutAllowStdinIsAnError() {
        KernelResponse response =
                jupyter.sendRequest("execute_request", Map.of("code", "IO.readln()", "allow_stdin", false));
        assertThat(response.reply().get("evalue").getAsString()).contains("allow_stdin=false");
    }

    @Test
    void onlyStoredCellsAreCountedAndEnterTheHistory() {
        int count = getExecutionCount(jupyter.execute("\"stored\""));
        KernelResponse unstored =
                jupyter.sendRequest("execute_request", Map.of("code", "\"unstored\"", "store_history", false));
        assertThat(unstored.getDisplayData(TEXT)).isEqualTo("unstored");
        assertThat(getExecutionCount(unstored)).isEqualTo(count);
        String expected = "[[1,%d,\"\\\"stored\\\"\"]]".formatted(count);
        List<Map<String, ?>> queries = List.of(
                Map.of("hist_access_type", "tail", "n", 1),
                Map.of("hist_access_type", "range", "start", count, "stop", count + 1),
                Map.of("hist_access_type", "search", "pattern", "*stor?d*"));
        for (Map<String, ?> query : queries) {
            assertThat(jupyter.sendRequest("history_request", query).reply().get("history"))
                    .hasToString(expected);
        }
        assertThat(getExecutionCount(jupyter.execute("1"))).isEqualTo(count + 1);
    }

    @Test
    void silentRequestRunsWithoutOutput() {
        int count = getExecutionCount(jupyter.execute("int silentRuns = 0"));
        KernelResponse response = jupyter.sendRequest(
                "execute_request",
                Map.of("code", "print(++silentRuns); print(eye(2)); updateDisplay(\"a\", 1); missing", "silent", true));
        assertThat(response.getStatus()).isEqualTo("error");
        assertThat(response.outputs()).isEmpty();
        assertThat(getExecutionCount(response)).isEqualTo(count);
        KernelResponse next = jupyter.execute("silentRuns");
        assertThat(next.getOutputTypes()).containsExactly("execute_result");
        assertThat(next.getDisplayData(TEXT)).isEqualTo("1");
    }

    @Test
    void userExpressionsAreEvaluatedAfterTheCodeAndFailIndependently() {
        Map<String, String> expressions = Map.of("valid", "base + 1", "invalid", "1 / (base - 4)");
        KernelResponse response =
                jupyter.sendRequest("execute_request", Map.of("code", "int base = 4", "user_expressions", expressions));
        JsonObject results = response.reply().getAsJsonObject("user_expressions");
        assertThat(response.getStatus()).isEqualTo("ok");
        assertThat(results.get("valid").toString()).contains("\"status\":\"ok\"", "\"text/plain\":\"5\"");
        assertThat(results.get("invalid").toString()).contains("\"status\":\"error\"", "ArithmeticException");
    }

    @ParameterizedTest
    @ValueSource(strings = {"kernel_info_request", "comm_info_request"})
    void infoReplyHasAStatus(String type) {
        assertThat(jupyter.sendRequest(type, Map.of()).getStatus()).isEqualTo("ok");
    }

    @ParameterizedTest
    @ValueSource(strings = {"execute_request", "is_complete_request", "complete_request", "inspect_request"})
    void requestWithoutCodeGetsAnErrorReply(String type) {
        assertThat(jupyter.sendRequest(type, Map.of()).reply().get("evalue").getAsString())
                .isEqualTo(type + " lacks the field code");
    }

    @Test
    void requestWithUnparsableContentGetsAnErrorReply() {
        KernelResponse response = jupyter.sendRequest("history_request", Map.of("hist_access_type", "latest"));
        assertThat(response.reply().get("evalue").getAsString())
                .isEqualTo("history_request has invalid content: {\"hist_access_type\":\"latest\"}");
    }

    @Test
    void truncatedMessageIsDroppedAndTheNextIsServed() {
        jupyter.call("send_frames", List.of("<IDS|MSG>", "", "{}"));
        assertThat(jupyter.execute("1 + 1").getDisplayData(TEXT)).isEqualTo("2");
    }

    @Test
    void replyHeaderHasTheKernelSessionAndAParsableTimestamp() {
        assertThat(jupyter.call("describe_reply_header"))
                .hasToString("{\"is_client_session\":false,\"date_type\":\"datetime\"}");
    }

    @Test
    void commWithUnknownTargetIsClosed() {
        JsonElement request = jupyter.call("send", "comm_open", Map.of("comm_id", "a", "target_name", "unknown"));
        assertThat(jupyter.call("collect_outputs", request).toString()).contains("comm_close", "\"comm_id\":\"a\"");
    }

    @Test
    void heartbeatIsAnswered() {
        assertThat(jupyter.call("is_heartbeat_answered").getAsBoolean()).isTrue();
    }

    private static int getExecutionCount(KernelResponse response) {
        return response.reply().get("execution_count").getAsInt();
    }

    private static List<String> collectDisplayIds(KernelResponse response) {
        return response.outputs().stream()
                .map(output ->
                        output.getAsJsonObject("transient").get("display_id").getAsString())
                .distinct()
                .toList();
    }
}
