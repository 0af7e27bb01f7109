package dev.quadrille.jupyter;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.dflib.jjava.jupyter.messages.ContentType;
import org.dflib.jjava.jupyter.messages.Header;
import org.dflib.jjava.jupyter.messages.KernelTimestamp;
import org.dflib.jjava.jupyter.messages.Message;
import org.dflib.jjava.jupyter.messages.MessageType;

/**
 * A message that a client sent, and the factory of the messages that have it as their parent.
 *
 * <p>It replaces the library's {@code ReplyEnvironment}, whose headers have the client's session id and a timestamp
 * without seconds.
 *
 * @param fieldNames the content's non-null fields; the library reads an absent field as false, 0 or null
 */
record ClientMessage(Message<?> message, Set<String> fieldNames) {
    /** The parent of messages that answer no request. */
    static final ClientMessage NO_PARENT =
            new ClientMessage(new Message<>(new Header<>(MessageType.UNKNOWN), Map.of()), Set.of());

    private static final Gson GSON = new Gson();

    /** Identifies this process, so that a client can detect a restart. */
    private static final String SESSION_ID = UUID.randomUUID().toString();

    Header<?> getHeader() {
        return message.getHeader();
    }

    MessageType<?> getType() {
        return getHeader().getType();
    }

    /** Returns an instance of the library's class for this message type, or throws if the content did not parse. */
    Object getContent() {
        if (message.getContent() instanceof IllegalArgumentException parseFailure) {
            throw parseFailure;
        }
        return message.getContent();
    }

    /** Returns {@code value}, which the library parsed from {@code fieldName}, or throws if that field is absent. */
    <T> T requireField(String fieldName, T value) {
        if (!fieldNames.contains(fieldName)) {
            throw new IllegalArgumentException(getType().getName() + " lacks the field " + fieldName);
        }
        return value;
    }

    /** Returns {@code value}, which the library parsed from {@code fieldName}, or the default if that is absent. */
    <T> T getOrDefault(String fieldName, T value, T defaultValue) {
        return fieldNames.contains(fieldName) ? value : defaultValue;
    }

    /** Whether this message names {@code other} as its parent, or names no parent. */
    boolean mayBeReplyTo(Message<?> other) {
        return !message.hasParentHeader()
                || message.getParentHeader().getId().equals(other.getHeader().getId());
    }

    /** Creates a message that has this one as its parent, addressed to the same client. */
    <T extends ContentType<T>> Message<T> createChild(T content) {
        return createChild(message.getIdentities(), content.getType(), content);
    }

    /** Creates a message for the IOPub channel that has this one as its parent, and its own type as the topic. */
    <T extends ContentType<T>> Message<T> createBroadcast(T content) {
        byte[] topic = content.getType().getName().getBytes(UTF_8);
        return createChild(List.of(topic), content.getType(), content);
    }

    /** Creates the reply to this request, with {@code status=ok} unless {@code content} has a status. */
    @SuppressWarnings("unchecked") // Only the name of the message type is serialized.
    Message<JsonObject> createReply(Object content) {
        var type = (MessageType<JsonObject>)
                MessageType.getType(getType().getName().replace("_request", "_reply"));
        return createChild(message.getIdentities(), type, serializeWithStatus(content));
    }

    /** Adds {@code status=ok} where {@code content} has no status, as in five of the library's reply classes. */
    static JsonObject serializeWithStatus(Object content) {
        JsonObject json = GSON.toJsonTree(content).getAsJsonObject();
        if (!json.has("status")) {
            json.addProperty("status", "ok");
        }
        return json;
    }

    private <T> Message<T> createChild(List<byte[]> identities, MessageType<T> type, T content) {
        var timestamp =
                new KernelTimestamp(Instant.now().truncatedTo(ChronoUnit.MICROS).toString());
        var header = new Header<>(
                UUID.randomUUID().toString(),
                Header.KERNEL_USERNAME,
                SESSION_ID,
                timestamp,
                type,
                Header.PROTOCOL_VERISON);
        return new Message<>(identities, header, equals(NO_PARENT) ? null : getHeader(), null, content, null);
    }
}
