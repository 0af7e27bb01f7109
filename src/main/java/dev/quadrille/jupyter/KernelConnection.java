package dev.quadrille.jupyter;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.function.Consumer;
import org.dflib.jjava.jupyter.channels.IOPubChannel;
import org.dflib.jjava.jupyter.kernel.KernelConnectionProperties;
import org.jspecify.annotations.Nullable;
import org.zeromq.SocketType;
import org.zeromq.ZMQ;

/**
 * The channels that a connection file describes.
 *
 * <p>It replaces the library's {@code JupyterConnection}, which accepts no other channel classes and has no
 * {@code ipc} transport that Jupyter can reach.
 */
record KernelConnection(RouterChannel shell, RouterChannel control, RouterChannel stdin, IOPubChannel iopub) {
    /** ZeroMQ's high-water mark, above which it drops messages. A burst of displays exceeds the default of 1,000. */
    private static final int MAX_QUEUED_MESSAGES = 1_000_000;

    /** Binds the channels, and starts the heartbeat thread. */
    static KernelConnection open(Path connectionFile) throws IOException, GeneralSecurityException {
        var properties = KernelConnectionProperties.parse(Files.readString(connectionFile));
        checkProperties(properties);
        ZMQ.Context context = ZMQ.context(1);
        startHeartbeat(context, properties);
        var iopub = new IOPubChannel(context, properties.createHMACGenerator());
        bindSocket(iopub, properties, properties.getIopubPort(), iopub::bind);
        return new KernelConnection(
                openRouter(context, properties, properties.getShellPort()),
                openRouter(context, properties, properties.getControlPort()),
                openRouter(context, properties, properties.getStdinPort()),
                iopub);
    }

    /** Replaces the library's {@code HeartbeatChannel}, whose polling thread ends when a cell fills the heap. */
    private static void startHeartbeat(ZMQ.Context context, KernelConnectionProperties properties) throws IOException {
        ZMQ.Socket socket = context.socket(SocketType.ROUTER);
        int port = properties.getHbPort();
        bindSocket(socket, properties, port, _ -> socket.bind("tcp://" + properties.getIp() + ":" + port));
        Thread.ofPlatform().name("jupyter-heartbeat").daemon().start(() -> ZMQ.proxy(socket, socket, null));
    }

    private static RouterChannel openRouter(ZMQ.Context context, KernelConnectionProperties properties, int port)
            throws IOException, GeneralSecurityException {
        var channel = new RouterChannel(context, properties.createHMACGenerator(), port);
        bindSocket(channel, properties, port, channel::bind);
        return channel;
    }

    private static void bindSocket(
            ZMQ.Socket socket,
            KernelConnectionProperties properties,
            int port,
            Consumer<KernelConnectionProperties> bindTcp)
            throws IOException {
        socket.setSndHWM(MAX_QUEUED_MESSAGES);
        switch (properties.getTransport()) {
            case "tcp" -> {
                socket.setIPv6(properties.getIp().contains(":"));
                bindTcp.accept(properties);
            }
            case "ipc" -> IpcRelay.bind(socket, Path.of(properties.getIp() + "-" + port));
            default ->
                throw new IOException(
                        "the connection file has transport=" + properties.getTransport() + "; use tcp or ipc");
        }
    }

    /** The library would disable signatures for an absent key, and bind a random port for an absent port. */
    private static void checkProperties(KernelConnectionProperties properties) throws IOException {
        requireField("transport", properties.getTransport());
        requireField("ip", properties.getIp());
        requireField("key", properties.getKey());
        if (!properties.getKey().isEmpty()) {
            requireField("signature_scheme", properties.getSignatureScheme());
        }
        requirePort("hb_port", properties.getHbPort());
        requirePort("shell_port", properties.getShellPort());
        requirePort("control_port", properties.getControlPort());
        requirePort("stdin_port", properties.getStdinPort());
        requirePort("iopub_port", properties.getIopubPort());
    }

    private static void requirePort(String fieldName, int port) throws IOException {
        requireField(fieldName, port == 0 ? null : port);
    }

    private static void requireField(String fieldName, @Nullable Object value) throws IOException {
        if (value == null) {
            throw new IOException("the connection file lacks the field " + fieldName);
        }
    }
}
