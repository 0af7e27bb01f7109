package dev.quadrille.jupyter;

import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.ArrayDeque;
import java.util.Optional;
import java.util.Queue;
import org.dflib.jjava.jupyter.messages.KernelTimestamp;
import org.dflib.jjava.jupyter.messages.MessageType;
import org.jspecify.annotations.Nullable;

/**
 * Takes requests from the shell channel, and marks the executions that a failed cell aborts.
 *
 * <p>Those are the ones that a client sent before it could know of the failure. "Run All" sends its cells one by one,
 * so some may still be in transit when an early one fails.
 */
final class ShellRequestQueue {
    /** The reply to a failed cell is withheld until its client has sent no cell for this long. */
    private static final Duration QUIET_PERIOD = Duration.ofMillis(200);

    /** Limits the effect of a client whose timestamps are wrong. */
    private static final Duration MAX_TRANSIT_TIME = Duration.ofSeconds(10);

    record Request(ClientMessage message, boolean isAborted) {}

    /**
     * @param elapsed from receiving the request to replying; a lower bound on that interval on the client's clock
     * @param replyNanos {@link System#nanoTime} at the reply
     */
    private record Failure(ClientMessage request, Duration elapsed, long replyNanos) {
        /** Compares only timestamps of one client, so that its clock need not agree with the kernel's. */
        boolean wasUnknownToSenderOf(ClientMessage other) {
            return isExecutionInSameSession(other, request)
                    && System.nanoTime() - replyNanos < MAX_TRANSIT_TIME.toNanos()
                    && parseTimestamp(request)
                            .flatMap(start -> parseTimestamp(other).map(end -> Duration.between(start, end)))
                            .filter(interval -> !interval.isNegative() && interval.compareTo(elapsed) < 0)
                            .isPresent();
        }
    }

    private final RouterChannel shell;
    private final Queue<ClientMessage> receivedBeforeFailureReply = new ArrayDeque<>();
    private Optional<ClientMessage> peeked = Optional.empty();
    private long lastReceiveNanos;
    private @Nullable Failure lastFailure;

    ShellRequestQueue(RouterChannel shell) {
        this.shell = shell;
    }

    /** Returns whether there is a request, or one arrives within {@code timeout}. */
    boolean awaitRequest(Duration timeout) {
        if (peeked.isEmpty() && receivedBeforeFailureReply.isEmpty()) {
            peeked = shell.receiveMessage(timeout);
            return peeked.isPresent();
        }
        return true;
    }

    /** Blocks until there is a request. */
    Request take() {
        ClientMessage queued = receivedBeforeFailureReply.poll();
        if (queued != null) {
            return new Request(queued, isExecution(queued));
        }
        ClientMessage message = peeked.orElseGet(shell::receiveMessage);
        peeked = Optional.empty();
        lastReceiveNanos = System.nanoTime();
        return new Request(message, lastFailure != null && lastFailure.wasUnknownToSenderOf(message));
    }

    /** Marks the executions that follow {@code failed}, the last request taken. Call it before replying to that. */
    void abortFollowingExecutions(ClientMessage failed) {
        long deadline = System.nanoTime() + QUIET_PERIOD.toNanos();
        Optional<ClientMessage> next;
        while ((next = shell.receiveMessage(Duration.ofNanos(deadline - System.nanoTime()))).isPresent()) {
            receivedBeforeFailureReply.add(next.get());
            if (isExecutionInSameSession(next.get(), failed)) {
                deadline = System.nanoTime() + QUIET_PERIOD.toNanos();
            }
        }
        long now = System.nanoTime();
        // JavaScript's timestamps are truncated to milliseconds.
        lastFailure =
                new Failure(failed, Duration.ofNanos(now - lastReceiveNanos).minusMillis(1), now);
    }

    private static boolean isExecution(ClientMessage message) {
        return message.getType().equals(MessageType.EXECUTE_REQUEST);
    }

    private static boolean isExecutionInSameSession(ClientMessage message, ClientMessage other) {
        return isExecution(message)
                && message.getHeader().getSessionId().equals(other.getHeader().getSessionId());
    }

    /** Returns empty unless the timestamp has a fraction of a second; whole seconds cannot order these events. */
    private static Optional<Instant> parseTimestamp(ClientMessage message) {
        KernelTimestamp timestamp = message.getHeader().getTimestamp();
        // KernelTimestamp.getDate accepts no seconds.
        String date = timestamp == null ? "" : timestamp.getDateString();
        try {
            return Optional.of(OffsetDateTime.parse(date).toInstant()).filter(_ -> date.contains("."));
        } catch (DateTimeParseException invalid) {
            return Optional.empty();
        }
    }
}
