package dev.quadrille.jupyter;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.jupyter.JupyterClient.KernelResponse;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.testing.TestCommand;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KernelIT {
    private static final String TEXT = "text/plain";

    private static JupyterClient jupyter;

    @BeforeAll
    static void startKernel(@TempDir Path directory) throws IOException {
        jupyter = new JupyterClient(JupyterClient.createQuadrilleCommand(directory), directory);
    }

    @AfterAll
    static void stopKernel() throws IOException {
        if (jupyter != null) {
            jupyter.close();
        }
    }

    @Test
    void onlyLastExpressionIsDisplayed() {
        assertThat(jupyter.execute("int answer = 42").outputs()).isEmpty();
        assertThat(jupyter.execute("new int[] {answer, 1}").getDisplayData(TEXT))
                .isEqualTo("[42, 1]");
    }

    @Test
    void everyLineFromAnotherThreadArrivesInOrderBeforeTheCellEnds() {
        KernelResponse response = jupyter.execute("""
                Thread.ofPlatform().start(() -> IntStream.range(0, 20_000).forEach(i -> IO.println("行 " + i))).join();
                """);
        assertThat(response.getPrintedText().lines().toList())
                .isEqualTo(IntStream.range(0, 20_000).mapToObj(i -> "行 " + i).toList());
    }

    @Test
    void errorReportsLineAndAbortsQueuedCells() {
        String failing = jupyter.submit("int step = 1; Thread.sleep(500);\nthrow new IllegalStateException(\"错误\");");
        String queued = jupyter.submit("step = 2");
        KernelResponse failure = jupyter.awaitResponse(failing);
        assertThat(failure.getOutputTypes()).containsExactly("error");
        assertThat(failure.reply().get("traceback").toString())
                .containsPattern("In\\[\\d+]:2: IllegalStateException: 错误")
                .doesNotContain("dev.quadrille", "jshell");
        assertThat(jupyter.awaitResponse(queued).getStatus()).isEqualTo("aborted");
        assertThat(jupyter.execute("step").getDisplayData(TEXT)).isEqualTo("1");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "while (true) {}",
                "Thread.sleep(1_000_000);",
                "IO.readln();",
                "for (var x = rand(500, 500); ; x = x.sin().eval()) {}"
            })
    void interruptEndsCellAndKeepsVariables(String infiniteLoop) {
        String cell = jupyter.submit("int kept = 7; { IO.println(\"started\"); " + infiniteLoop + " }");
        jupyter.call("interrupt_after_output", cell);
        assertThat(jupyter.awaitResponse(cell).reply().get("ename").getAsString())
                .isEqualTo("Interrupted");
        assertThat(jupyter.execute("kept").getDisplayData(TEXT)).isEqualTo("7");
    }

    @Test
    void matrixIsHtmlAndPlotIsPngInOutputOrder() {
        KernelResponse response =
                jupyter.execute("IO.println(1); plot(column(1, 4, 9)).show(); matrix(\"1 2; 3 4\").add(0.5)");
        assertThat(response.getOutputTypes()).containsExactly("stream", "display_data", "execute_result");
        assertThat(response.outputs()
                        .get(1)
                        .getAsJsonObject("data")
                        .get("image/png")
                        .getAsString())
                .startsWith("iVBOR");
        assertThat(response.getDisplayData("text/html")).contains("<tr><th>1</th><td>3.5</td><td>4.5</td></tr>");
    }

    @Test
    void declarationLaunchesNoKernel() {
        KernelResponse response = jupyter.execute("""
                long before = session().stats().launches();
                var small = rand(3, 3).exp();
                var huge = rand(30_000, 30_000).exp();
                session().stats().launches() - before
                """);
        assertThat(response.getDisplayData(TEXT)).isEqualTo("0");
    }

    @Test
    void failedRedeclarationKeepsTheValueOrLeavesNoVariable() {
        assertThat(jupyter.execute("Matrix d = matrix(\"1 2\"); Matrix d = matrx(\"1 2\");")
                        .getStatus())
                .isEqualTo("error");
        assertThat(jupyter.execute("d.sum().item()").getDisplayData(TEXT)).isEqualTo("3.0");
        jupyter.execute("var absent = load(\"absent.csv\")");
        assertThat(jupyter.execute("absent").reply().toString()).contains("cannot find symbol");
    }

    @Test
    void variableKeepsValueWhenInitializerDependencyChangesType() {
        KernelResponse response = jupyter.execute("""
                save(matrix("1 2; 3 4"), "data.csv");
                var data = load("data.csv"); var stats = data.describe(); var data = readTable("data.csv");
                stats.max().item()
                """);
        assertThat(response.getDisplayData(TEXT)).isEqualTo("4.0");
    }

    @Test
    void shapeErrorInDeclarationChainQuotesItsLine() {
        KernelResponse response = jupyter.execute("var chain = ones(2, 3)\n.add(1)\n.matmul(ones(2, 3))\n.sum()");
        assertThat(response.reply().get("traceback").toString())
                .containsPattern("In\\[\\d+]:3: .*\\.matmul\\(ones")
                .doesNotContain("do_it");
    }

    @Test
    void helpShowsEachOverloadWithItsOwnJavadoc() {
        assertThat(inspect("ones(2, 2).mean("))
                .containsPattern("Matrix mean\\(\\)\n    The mean of all")
                .containsPattern("Matrix mean\\(int axis\\)\n    The mean of each");
        assertThat(inspect("ones(2, 2).matmul(")).startsWith("Matrix matmul(Matrix other)\n    The matrix product");
        assertThat(inspect("svd(ones(2, 2)).u(")).startsWith("Matrix u()\n    ");
        assertThat(inspect("Matrix")).startsWith("Matrix\n    ");
    }

    @Test
    void helpCoversEveryMatrixMethod() {
        Map<String, List<Method>> overloadsByName = Stream.of(Matrix.class.getMethods())
                .filter(method -> method.getDeclaringClass() != Object.class)
                .filter(method -> !Modifier.isStatic(method.getModifiers()))
                .collect(Collectors.groupingBy(Method::getName));
        overloadsByName.forEach((name, overloads) -> {
            String help = inspect("((Matrix) null)." + name + "(");
            for (Method method : overloads) {
                String parameters = Stream.of(method.getParameters())
                        .map(parameter -> "[^\\n]* " + parameter.getName())
                        .collect(Collectors.joining(","));
                assertThat(help).as("%s", method).containsPattern(" " + name + "\\(" + parameters + "\\)\n    \\S");
            }
        });
    }

    private static String inspect(String code) {
        return jupyter.sendRequest("inspect_request", Map.of("code", code, "cursor_pos", code.length()))
                .reply()
                .getAsJsonObject("data")
                .get(TEXT)
                .getAsString();
    }

    @Test
    void helpShowsTheSignatureAndItsJavadoc() {
        KernelResponse response = jupyter.sendRequest("inspect_request", Map.of("code", "use(", "cursor_pos", 4));
        assertThat(response.reply().get("data").toString()).contains("void use(String device)", "new matrices on");
        assertThat(jupyter.execute("use?").getPrintedText()).startsWith("void use(String device)");
    }

    @Test
    void userMethodThatShadowsFunctionGetsHint() {
        assertThat(jupyter.execute("int eye(String s) { return 0; }\neye(3)")
                        .reply()
                        .toString())
                .contains("Workbench.eye(...)");
        assertThat(jupyter.execute("int solve(int n) { return n; }\nsolve(ones(1, 1), ones(1, 1))")
                        .reply()
                        .toString())
                .contains("Workbench.solve(...)");
    }

    @Test
    void mavenResolvesDependenciesOnlineAndOffline(@TempDir Path directory) throws IOException {
        String code = """
                %maven org.junit.jupiter:junit-jupiter-api:6.1.3
                IO.println(new org.opentest4j.AssertionFailedError("found").getMessage())
                """;
        assertThat(jupyter.execute(code).getPrintedText()).isEqualTo("found\n");

        TestCommand.writeScript(directory.resolve("mvn"), "PATH=${PATH#*:}; exec mvn --offline \"$@\"");
        assertThat(TestCommand.quadrille(directory, "run", "-")
                        .withFirstOnPath(directory)
                        .runSuccessfully(code)
                        .out())
                .isEqualTo("found\n");
    }

    @Test
    void previousCellResultsAreNotRetained() {
        jupyter.execute(
                "long budget = session().memoryBudget(); session().memoryBudget(session().reclaim() + (32 << 20))");
        for (int cell = 0; cell < 10; cell++) {
            assertThat(jupyter.execute("ones(1024, 1024).eval()").getDisplayData(TEXT))
                    .startsWith("1024 x 1024");
        }
        assertThat(jupyter.execute("rand(8192, 8192).eval()").reply().toString())
                .contains("out of memory", "requested", "limit");
        assertThat(jupyter.execute("session().memoryBudget(budget)").getStatus())
                .isEqualTo("ok");
    }

    @Test
    void progressBarIsRemovedAfterCellCompletes() {
        KernelResponse response = jupyter.execute("""
                for (long i : progress("<b>", range(9))) { if (i == 1) { break; } Thread.sleep(150); }
                """);
        assertThat(response.getOutputTypes()).containsExactly("display_data", "update_display_data");
        assertThat(response.outputs().getFirst().toString()).contains("&lt;b&gt; <progress", "1/9");
        assertThat(response.getDisplayData(TEXT)).isEmpty();
    }

    @Test
    void completionCountsCodePoints() {
        KernelResponse response =
                jupyter.sendRequest("complete_request", Map.of("code", "/*😀*/ Math.sq", "cursor_pos", 13));
        assertThat(response.reply().get("matches").toString()).isEqualTo("[\"sqrt(\"]");
        assertThat(response.reply().get("cursor_start").getAsInt()).isEqualTo(11);
        assertThat(response.reply().get("cursor_end").getAsInt()).isEqualTo(13);
    }

    @Test
    void isCompleteRequestDetectsIncompleteCode() {
        assertThat(jupyter.sendRequest("is_complete_request", Map.of("code", "if (true) {"))
                        .getStatus())
                .isEqualTo("incomplete");
        assertThat(jupyter.sendRequest("is_complete_request", Map.of("code", "1 + 1"))
                        .getStatus())
                .isEqualTo("complete");
    }

    @Test
    void kernelContinuesAfterExitCallAndOversizedArray() {
        assertThat(jupyter.execute("System.exit(3)").reply().toString()).contains("would end the kernel");
        assertThat(jupyter.execute("new long[Integer.MAX_VALUE]").reply().toString())
                .contains("OutOfMemoryError");
        assertThat(jupyter.execute("1 + 1").getDisplayData(TEXT)).isEqualTo("2");
    }

    @Test
    void messageWithInvalidSignatureIsDropped() {
        jupyter.execute("boolean ran = false");
        jupyter.call("send", "execute_request", Map.of("code", "ran = true"), false);
        assertThat(jupyter.execute("ran").getDisplayData(TEXT)).isEqualTo("false");
    }

    @Test
    void recoversFromAFullHeapThenRestartsReadsInputAndShutsDownWhileBusy(@TempDir Path directory)
            throws IOException, InterruptedException {
        TestCommand smallHeap =
                JupyterClient.createQuadrilleCommand(directory).withEnvironment("JDK_JAVA_OPTIONS", "-Xmx256m");
        try (var client = new JupyterClient(smallHeap, directory)) {
            client.execute("var arrays = new ArrayList<long[]>()");
            assertThat(client.execute("while (true) { arrays.add(new long[1000]); }")
                            .reply()
                            .toString())
                    .contains("OutOfMemoryError", "Set large variables to null");
            assertThat(client.execute("arrays = null").getStatus()).isEqualTo("ok");

            client.call("restart");
            // An idle kernel warms up the runtime, of which no count may remain.
            Thread.sleep(1500);
            assertThat(client.execute("session().stats().launches()").getDisplayData(TEXT))
                    .isIn("0", "1");
            assertThat(client.execute("arrays").reply().toString()).contains("cannot find symbol");

            String cell = client.submit("IO.readln()");
            client.call("reply_to_prompt", "été");
            assertThat(client.awaitResponse(cell).getDisplayData(TEXT)).isEqualTo("été");
            client.submit("while (true) {}");
            assertThat(client.call("shut_down").toString()).isEqualTo("[\"shutdown_reply\",0]");
        }
    }
}
