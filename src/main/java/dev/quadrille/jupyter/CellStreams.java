package dev.quadrille.jupyter;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.OutputStream;
import java.io.PrintStream;
import org.dflib.jjava.jupyter.messages.publish.PublishStream.StreamType;
import org.jspecify.annotations.Nullable;

/**
 * Standard input, output and error of every thread, connected to the cell that ran last.
 *
 * <p>It replaces the library's {@code JupyterIO}, which sends a message for each flush.
 */
final class CellStreams {
    /** The process's own standard error, which Jupyter shows in its log. */
    static final PrintStream SERVER_LOG = System.err;

    private final OutputPublisher publisher;
    private final CellInput input;
    private volatile @Nullable Thread mutedThread;

    CellStreams(OutputPublisher publisher, RouterChannel stdin) {
        this.publisher = publisher;
        this.input = new CellInput(stdin, publisher::flush);
    }

    /** Replaces the JVM's standard streams permanently. */
    void install() {
        System.setOut(createPrintStream(StreamType.OUT));
        System.setErr(createPrintStream(StreamType.ERR));
        System.setIn(input);
    }

    /** Sends the prompts of later reads to the client that sent {@code request}. */
    void attachInput(ClientMessage request) {
        input.attach(request);
    }

    /** Sets whether the calling thread's output is discarded. Background threads keep writing to the last cell. */
    void setMuted(boolean muted) {
        mutedThread = muted ? Thread.currentThread() : null;
    }

    boolean isMuted() {
        return Thread.currentThread().equals(mutedThread);
    }

    /** The stream ignores {@code flush}, which {@code IO.print} calls every time. */
    private PrintStream createPrintStream(StreamType streamType) {
        var sink = new OutputStream() {
            @Override
            public void write(int value) {
                write(new byte[] {(byte) value}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) {
                if (!isMuted()) {
                    publisher.queueText(streamType, bytes, offset, length);
                }
            }
        };
        return new PrintStream(sink, false, UTF_8) {
            /** A try-with-resources over a wrapper of {@code System.out} must not disable output in later cells. */
            @Override
            public void close() {}
        };
    }
}
