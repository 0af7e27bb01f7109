package dev.quadrille.jupyter;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.quadrille.testing.OlderJdk;
import dev.quadrille.testing.Prerequisites;
import dev.quadrille.testing.TestCommand;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A kernel, driven by Jupyter's own Python client. */
final class JupyterClient implements AutoCloseable {
    static final Path CLIENT_SCRIPT = TestCommand.PROJECT.resolve("src/test/resources/dev/quadrille/jupyter/client.py");

    /** The installation prefix, one for each concurrent test JVM. */
    private static final Path PREFIX = TestCommand.PROJECT.resolve(
            "target/environment " + ProcessHandle.current().pid());

    private static boolean isInstalled;

    /** The reply to one request, and the messages published before the kernel became idle. */
    record KernelResponse(JsonObject reply, List<JsonObject> outputs) {
        String getStatus() {
            return reply.get("status").getAsString();
        }

        List<String> getOutputTypes() {
            return outputs.stream()
                    .map(output -> output.get("type").getAsString())
                    .toList();
        }

        String getPrintedText() {
            return outputs.stream()
                    .filter(output -> output.has("text"))
                    .map(output -> output.get("text").getAsString())
                    .collect(Collectors.joining());
        }

        /** Returns the {@code mimeType} representation of the last output. */
        String getDisplayData(String mimeType) {
            assertThat(getStatus()).as("%s", reply).isEqualTo("ok");
            return outputs.getLast().getAsJsonObject("data").get(mimeType).getAsString();
        }
    }

    private final Process clientProcess;
    private final Path log;

    /** {@code client} must run client.py in {@code directory}. */
    JupyterClient(TestCommand client, Path directory) throws IOException {
        clientProcess = client.start();
        log = directory.resolve("started.err");
    }

    /** Returns the client command for Quadrille's kernel, in an environment whose default JDK is too old. */
    static TestCommand createQuadrilleCommand(Path directory) {
        return createQuadrilleCommand(directory, "tcp");
    }

    static TestCommand createQuadrilleCommand(Path directory, String transport) {
        return OlderJdk.installAsDefault(
                createPythonCommand(directory, CLIENT_SCRIPT, "quadrille", transport), directory);
    }

    /** Returns a command that executes {@code notebook} in its directory and prints it with its outputs. */
    static TestCommand createNbconvertCommand(Path notebook) {
        return createPythonCommand(
                notebook.getParent(), "-m", "jupyter", "nbconvert", "--execute", "--to=notebook", "--stdout", notebook);
    }

    /** Returns a Python command, with the kernel installed under a prefix that contains a space. */
    private static TestCommand createPythonCommand(Path directory, Object... arguments) {
        String python = Prerequisites.requirePython("jupyter_client", "nbconvert");
        return TestCommand.of(directory, prepend(python, arguments))
                .withEnvironment("JUPYTER_PATH", installKernelOnce(directory));
    }

    private static synchronized Path installKernelOnce(Path directory) {
        if (!isInstalled) {
            TestCommand.quadrille(directory, "install-kernel", "--prefix", PREFIX)
                    .runSuccessfully("");
            isInstalled = true;
        }
        return PREFIX.resolve("share/jupyter");
    }

    KernelResponse execute(String code) {
        return awaitResponse(submit(code));
    }

    KernelResponse sendRequest(String type, Map<String, ?> content) {
        return awaitResponse(call("send", type, content).getAsString());
    }

    /** Sends a cell without waiting for it, and returns the request's id. */
    String submit(String code) {
        return call("send", "execute_request", Map.of("code", code, "allow_stdin", true, "stop_on_error", true))
                .getAsString();
    }

    KernelResponse awaitResponse(String request) {
        return new Gson().fromJson(call("await_response", request), KernelResponse.class);
    }

    /** Calls a function of client.py. */
    JsonElement call(String function, Object... arguments) {
        try {
            clientProcess
                    .outputWriter(StandardCharsets.UTF_8)
                    .append(new Gson().toJson(prepend(function, arguments)) + "\n")
                    .flush();
            String line = clientProcess.inputReader().readLine();
            assertThat(line).as("the client ended: %s", Files.readString(log)).isNotNull();
            return JsonParser.parseString(line);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() throws IOException {
        clientProcess.getOutputStream().close();
        clientProcess.onExit().join();
    }

    private static Object[] prepend(Object first, Object[] rest) {
        return Stream.concat(Stream.of(first), Stream.of(rest)).toArray();
    }
}
