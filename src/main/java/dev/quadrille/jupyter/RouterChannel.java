package dev.quadrille.jupyter;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.dflib.jjava.jupyter.channels.JupyterSocket;
import org.dflib.jjava.jupyter.kernel.KernelConnectionProperties;
import org.dflib.jjava.jupyter.messages.HMACGenerator;
import org.dflib.jjava.jupyter.messages.Header;
import org.dflib.jjava.jupyter.messages.KernelTimestamp;
import org.dflib.jjava.jupyter.messages.Message;
import org.dflib.jjava.jupyter.messages.MessageType;
import org.dflib.jjava.jupyter.messages.adapters.HeaderAdapter;
import org.dflib.jjava.jupyter.messages.adapters.KernelTimestampAdapter;
import org.dflib.jjava.jupyter.messages.adapters.MessageTypeAdapter;
import org.slf4j.helpers.NOPLogger;
import org.zeromq.SocketType;
import org.zeromq.ZMQ;

/**
 * The shell, control or stdin channel. It is not thread-safe, and must not be interrupted.
 *
 * <p>It replaces the library's {@code ShellChannel}, whose loop sleeps 50 ms between requests and ends at the first
 * invalid message, and {@code StdinChannel}, which has no timeout.
 */
final class RouterChannel extends JupyterSocket {
    private static final int NO_TIMEOUT = -1;

    /** The offsets of two frames from the content, which is the last frame that {@link #readMessage} reads. */
    private static final int HEADER_OFFSET = -3;

    private static final int DELIMITER_OFFSET = -5;

    private static final Gson HEADER_GSON = new GsonBuilder()
            .registerTypeAdapter(Header.class, HeaderAdapter.INSTANCE)
            .registerTypeAdapter(KernelTimestamp.class, KernelTimestampAdapter.INSTANCE)
            .registerTypeAdapter(MessageType.class, MessageTypeAdapter.INSTANCE)
            .create();

    private final int port;

    /** The frames of the message that is being decoded. */
    private List<byte[]> frames = List.of();

    private int readFrameCount;

    RouterChannel(ZMQ.Context context, HMACGenerator hmacGenerator, int port) {
        super(context, SocketType.ROUTER, hmacGenerator, NOPLogger.NOP_LOGGER);
        this.port = port;
        // A client that reconnects under its previous identity replaces its previous connection.
        setRouterHandover(true);
    }

    @Override
    public void bind(KernelConnectionProperties properties) {
        bind(formatAddress(properties.getTransport(), properties.getIp(), port));
    }

    /** Blocks until a valid message arrives. */
    ClientMessage receiveMessage() {
        return receiveMessage(NO_TIMEOUT).orElseThrow();
    }

    /** Returns the next valid message, or empty if none arrives within {@code timeout}. */
    Optional<ClientMessage> receiveMessage(Duration timeout) {
        return receiveMessage(Math.clamp(timeout.toMillis(), 0, Integer.MAX_VALUE));
    }

    private Optional<ClientMessage> receiveMessage(int timeoutMillis) {
        setReceiveTimeOut(timeoutMillis);
        for (byte[] first = super.recv(0); first != null; first = super.recv(0)) {
            frames = new ArrayList<>(List.of(first));
            readFrameCount = 0;
            while (hasReceiveMore()) {
                frames.add(super.recv(0));
            }
            try {
                return Optional.of(decodeFrames());
            } catch (RuntimeException invalid) {
                CellStreams.SERVER_LOG.println("quadrille: dropped a message: " + invalid);
            }
        }
        return Optional.empty();
    }

    /** Supplies {@link #readMessage} with the frames of one message; on the socket it would read past a short one. */
    @Override
    public byte[] recv(int flags) {
        return frames.get(readFrameCount++);
    }

    private ClientMessage decodeFrames() {
        Message<?> message;
        try {
            message = readMessage();
        } catch (SecurityException | IndexOutOfBoundsException unauthenticated) {
            throw unauthenticated;
        } catch (RuntimeException parseFailure) {
            message = createInvalidMessage(parseFailure);
        }
        Set<String> fieldNames = parseContent().entrySet().stream()
                .filter(field -> !field.getValue().isJsonNull())
                .map(Map.Entry::getKey)
                .collect(Collectors.toUnmodifiableSet());
        return new ClientMessage(message, fieldNames);
    }

    /** Returns a message whose content is an exception, so that the client gets an error reply. */
    @SuppressWarnings("unchecked") // ClientMessage.getContent checks the class of the content.
    private Message<?> createInvalidMessage(RuntimeException parseFailure) {
        int contentIndex = readFrameCount - 1;
        Header<Object> header =
                HEADER_GSON.fromJson(new String(frames.get(contentIndex + HEADER_OFFSET), UTF_8), Header.class);
        String description = header.getType().getName() + " has invalid content: " + parseContent();
        return new Message<>(
                frames.subList(0, contentIndex + DELIMITER_OFFSET),
                header,
                new IllegalArgumentException(description, parseFailure));
    }

    private JsonObject parseContent() {
        return JsonParser.parseString(new String(frames.get(readFrameCount - 1), UTF_8))
                .getAsJsonObject();
    }
}
