package dev.quadrille.jupyter;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import org.dflib.jjava.jupyter.messages.Message;
import org.dflib.jjava.jupyter.messages.reply.InputReply;
import org.dflib.jjava.jupyter.messages.request.ExecuteRequest;
import org.dflib.jjava.jupyter.messages.request.InputRequest;

/**
 * Standard input in a notebook. A read from an empty buffer prompts the client for one line.
 *
 * <p>It replaces the library's {@code JupyterInputStream}, which overruns the destination on a long line and accepts
 * the reply to an interrupted prompt.
 */
final class CellInput extends InputStream {
    /** The maximum time for which a cancelled prompt occupies the socket. */
    private static final Duration POLL_TIMEOUT = Duration.ofMillis(10);

    /** The reply that a console sends for Ctrl-D. */
    private static final String END_OF_FILE = "\u0004";

    private final RouterChannel stdin;
    private final Runnable flushOutput;

    /** Snippet threads get interrupted, which would close the socket's internal channels. */
    private final Executor socketThread = Executors.newSingleThreadExecutor(
            Thread.ofPlatform().name("jupyter-stdin").daemon().factory());

    private volatile ClientMessage currentRequest = ClientMessage.NO_PARENT;
    private volatile CompletableFuture<String> pendingReply = new CompletableFuture<>();
    private volatile ByteBuffer buffer = ByteBuffer.allocate(0);

    CellInput(RouterChannel stdin, Runnable flushOutput) {
        this.stdin = stdin;
        this.flushOutput = flushOutput;
    }

    /** Starts a cell. It discards unread input, and cancels the prompt of any background thread. */
    void attach(ClientMessage request) {
        currentRequest = request;
        pendingReply.cancel(false);
        buffer = ByteBuffer.allocate(0);
    }

    @Override
    public int read() throws IOException {
        byte[] single = new byte[1];
        return read(single, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(single[0]);
    }

    @Override
    public synchronized int read(byte[] destination, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, destination.length);
        ByteBuffer source = buffer;
        if (length > 0 && !source.hasRemaining()) {
            String line = requestLine();
            if (line.equals(END_OF_FILE)) {
                return -1;
            }
            source = ByteBuffer.wrap((line + "\n").getBytes(UTF_8));
            buffer = source;
        }
        int count = Math.min(length, source.remaining());
        source.get(destination, offset, count);
        return count;
    }

    @Override
    public int available() {
        return buffer.remaining();
    }

    /** Failures are {@code IOException}s, because any other exception corrupts the buffer of a {@code Scanner}. */
    private String requestLine() throws IOException {
        ClientMessage request = currentRequest;
        if (request.getContent() instanceof ExecuteRequest content
                && !request.getOrDefault("allow_stdin", content.isStdinEnabled(), true)) {
            throw new IOException("cannot read standard input: this Jupyter client sent allow_stdin=false");
        }
        flushOutput.run();
        var replyValue = new CompletableFuture<String>();
        pendingReply = replyValue;
        Message<InputRequest> prompt = request.createChild(new InputRequest("", false));
        socketThread.execute(() -> sendPromptAndAwaitReply(prompt, replyValue));
        try {
            return replyValue.get();
        } catch (InterruptedException interrupted) {
            replyValue.cancel(false);
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted");
        } catch (ExecutionException | CancellationException failure) {
            throw new IOException("the prompt for standard input got no reply", failure);
        }
    }

    private void sendPromptAndAwaitReply(Message<InputRequest> prompt, CompletableFuture<String> replyValue) {
        try {
            discardStaleReplies();
            if (!replyValue.isDone()) {
                stdin.sendMessage(prompt);
            }
            while (!replyValue.isDone()) {
                stdin.receiveMessage(POLL_TIMEOUT)
                        .filter(reply -> reply.mayBeReplyTo(prompt))
                        .ifPresent(reply -> {
                            if (reply.getContent() instanceof InputReply content) {
                                replyValue.complete(reply.requireField("value", content.getValue()));
                            }
                        });
            }
        } catch (RuntimeException | Error failure) {
            replyValue.completeExceptionally(failure);
        }
    }

    /** A reply that arrived before the prompt belongs to a cancelled one. Not every client names its parent. */
    private void discardStaleReplies() {
        Optional<ClientMessage> stale;
        do {
            stale = stdin.receiveMessage(POLL_TIMEOUT);
        } while (stale.isPresent());
    }
}
