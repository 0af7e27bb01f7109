package dev.quadrille.jupyter;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CodingErrorAction;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SequencedMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import org.dflib.jjava.jupyter.channels.IOPubChannel;
import org.dflib.jjava.jupyter.kernel.display.DisplayData;
import org.dflib.jjava.jupyter.messages.ContentType;
import org.dflib.jjava.jupyter.messages.Message;
import org.dflib.jjava.jupyter.messages.publish.PublishDisplayData;
import org.dflib.jjava.jupyter.messages.publish.PublishError;
import org.dflib.jjava.jupyter.messages.publish.PublishStream;
import org.dflib.jjava.jupyter.messages.publish.PublishStream.StreamType;
import org.dflib.jjava.jupyter.messages.publish.PublishUpdateDisplayData;
import org.jspecify.annotations.Nullable;

/**
 * Publishes on the IOPub channel, for any thread.
 *
 * <p>Jupyter's server discards output above 1,000 messages a second. So text is sent in batches, and of a display's
 * updates only the latest, once per {@code FLUSH_PERIOD}.
 */
final class OutputPublisher {
    private static final Duration FLUSH_PERIOD = Duration.ofMillis(50);
    private static final int MAX_UPDATES_PER_PERIOD = 16;
    private static final int MAX_BATCH_BYTES = 1 << 20;

    /** JupyterLab hides a cell's outputs after this many. */
    private static final int VISIBLE_OUTPUT_COUNT = 50;

    private final IOPubChannel iopub;

    /** Snippet threads get interrupted, which would close the socket's internal channels. */
    private final Executor socketThread = Executors.newSingleThreadExecutor(
            Thread.ofPlatform().name("jupyter-iopub").daemon().factory());

    /** By stream, in the order of the first write. */
    private final SequencedMap<StreamType, ByteArrayOutputStream> pendingText = new LinkedHashMap<>();

    private final SequencedMap<String, Message<PublishUpdateDisplayData>> pendingUpdatesByDisplayId =
            new LinkedHashMap<>();
    private ClientMessage currentRequest = ClientMessage.NO_PARENT;
    private int outputCount;

    /** The id of the empty display that is the cell's last visible output, or null if the cell has fewer outputs. */
    private @Nullable String errorDisplayId;

    /** The stream of the last output, or null. A front end merges consecutive text of one stream into one output. */
    private @Nullable StreamType lastStreamType;

    OutputPublisher(IOPubChannel iopub) {
        this.iopub = iopub;
        Thread.ofPlatform().name("jupyter-output").daemon().start(this::flushPeriodically);
    }

    /** Makes {@code request} the parent of all text from now on. */
    synchronized void startCell(ClientMessage request) {
        flush();
        currentRequest = request;
        outputCount = 0;
        errorDisplayId = null;
        lastStreamType = null;
    }

    /** Returns the number of outputs that the current cell has, as a front end counts them. */
    synchronized int getOutputCount() {
        return outputCount;
    }

    /** Sends a message that is not part of a cell's output area. */
    <T extends ContentType<T>> void publish(ClientMessage parent, T content) {
        sendMessage(parent.createBroadcast(content));
    }

    private void sendMessage(Message<?> message) {
        CompletableFuture.runAsync(() -> iopub.sendMessage(message), socketThread)
                .join();
    }

    /** Sends a display, result or error, after the text that was written before it. */
    synchronized <T extends ContentType<T>> void publishOutput(ClientMessage parent, T content) {
        flushText();
        if (!(content instanceof PublishError error)) {
            reserveErrorDisplay();
        } else if (errorDisplayId != null) {
            var data = new DisplayData(String.join("\n", error.getStacktrace()));
            data.setDisplayId(errorDisplayId);
            publish(parent, new PublishUpdateDisplayData(data));
        }
        publish(parent, content);
        outputCount++;
        lastStreamType = null;
    }

    /** Keeps the last visible output free for a copy of the cell's error, which would otherwise be hidden. */
    private void reserveErrorDisplay() {
        if (outputCount == VISIBLE_OUTPUT_COUNT - 1) {
            errorDisplayId = UUID.randomUUID().toString();
            var data = new DisplayData("");
            data.setDisplayId(errorDisplayId);
            publish(currentRequest, new PublishDisplayData(data));
            outputCount++;
        }
    }

    /** Queues {@code update}, replacing any unsent update of the same display. */
    synchronized void queueUpdate(ClientMessage parent, PublishUpdateDisplayData update) {
        pendingUpdatesByDisplayId.put(update.getDisplayId(), parent.createBroadcast(update));
    }

    /** Queues UTF-8 text for {@code stdout} or {@code stderr}. */
    synchronized void queueText(StreamType streamType, byte[] bytes, int offset, int length) {
        ByteArrayOutputStream batch = pendingText.computeIfAbsent(streamType, _ -> new ByteArrayOutputStream());
        batch.write(bytes, offset, length);
        if (batch.size() >= MAX_BATCH_BYTES) {
            flushText();
        }
    }

    /** Sends all queued text and updates. */
    synchronized void flush() {
        flush(Integer.MAX_VALUE);
    }

    private synchronized void flush(int maxUpdateCount) {
        flushText();
        for (int count = 0; count < maxUpdateCount && !pendingUpdatesByDisplayId.isEmpty(); count++) {
            sendMessage(pendingUpdatesByDisplayId.pollFirstEntry().getValue());
        }
    }

    private void flushText() {
        // A stream that is queued again below goes to the end, past this count.
        for (int remaining = pendingText.size(); remaining > 0; remaining--) {
            Map.Entry<StreamType, ByteArrayOutputStream> batch = pendingText.pollFirstEntry();
            StreamType streamType = batch.getKey();
            ByteBuffer bytes = ByteBuffer.wrap(batch.getValue().toByteArray());
            CharBuffer text = CharBuffer.allocate(bytes.remaining());
            UTF_8.newDecoder().onMalformedInput(CodingErrorAction.REPLACE).decode(bytes, text, false);
            if (bytes.hasRemaining()) {
                // The start of a multi-byte character waits for its remaining bytes.
                queueText(streamType, bytes.array(), bytes.position(), bytes.remaining());
            }
            if (text.position() > 0) {
                if (streamType != lastStreamType) {
                    reserveErrorDisplay();
                }
                publish(
                        currentRequest,
                        new PublishStream(streamType, text.flip().toString()));
                outputCount += streamType == lastStreamType ? 0 : 1;
                lastStreamType = streamType;
            }
        }
    }

    private void flushPeriodically() {
        while (true) {
            LockSupport.parkNanos(FLUSH_PERIOD.toNanos());
            try {
                flush(MAX_UPDATES_PER_PERIOD);
            } catch (OutOfMemoryError | CompletionException outOfMemory) {
                // The cell that filled the heap reports it, and later cells still need this thread.
                continue;
            }
        }
    }
}
