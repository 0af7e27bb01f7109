package dev.quadrille.jupyter;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.zeromq.ZMQ;

/**
 * Serves a ZeroMQ socket on a Unix domain socket, for Jupyter's {@code ipc} transport.
 *
 * <p>JeroMQ emulates {@code ipc://} with TCP, which libzmq clients cannot reach. So the socket binds a loopback port,
 * and each connection to the file is forwarded there. The port rejects all other connections, which leaves the file's
 * permissions in control of access.
 */
final class IpcRelay {
    private static final String LOOPBACK = "127.0.0.1";

    /** The local addresses of forwarded connections that the port has yet to accept. */
    private final Set<SocketAddress> expectedPeers = ConcurrentHashMap.newKeySet();

    private IpcRelay() {}

    static void bind(ZMQ.Socket socket, Path file) throws IOException {
        var relay = new IpcRelay();
        // The hook runs on JeroMQ's I/O thread, before that thread starts the handshake.
        socket.base().setEventHook(event -> relay.checkPeer((SocketChannel) event.arg), ZMQ.EVENT_ACCEPTED);
        socket.bind("tcp://" + LOOPBACK + ":*");
        String endpoint = socket.getLastEndpoint();
        var target = new InetSocketAddress(LOOPBACK, Integer.parseInt(endpoint.replaceFirst(".*:", "")));

        // A restarted kernel finds the socket file of its predecessor.
        if (Files.exists(file)
                && Files.readAttributes(file, BasicFileAttributes.class).isOther()) {
            Files.delete(file);
        }
        ServerSocketChannel listener =
                ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(UnixDomainSocketAddress.of(file));
        startThread(() -> relay.acceptClients(listener, target));
    }

    private void checkPeer(SocketChannel accepted) {
        try {
            if (!expectedPeers.remove(accepted.getRemoteAddress())) {
                // JeroMQ then reads the end of the stream, and closes the channel.
                accepted.shutdownInput();
            }
        } catch (IOException failure) {
            CellStreams.SERVER_LOG.println("quadrille: cannot check an ipc connection: " + failure);
        }
    }

    private void acceptClients(ServerSocketChannel listener, SocketAddress target) {
        try {
            while (true) {
                SocketChannel client = listener.accept();
                SocketChannel server = SocketChannel.open(StandardProtocolFamily.INET)
                        .setOption(StandardSocketOptions.TCP_NODELAY, true)
                        .bind(new InetSocketAddress(LOOPBACK, 0));
                expectedPeers.add(server.getLocalAddress());
                server.connect(target);
                startThread(() -> forwardBytes(client, server));
                startThread(() -> forwardBytes(server, client));
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static void forwardBytes(SocketChannel source, SocketChannel destination) {
        try (source;
                destination) {
            Channels.newInputStream(source).transferTo(Channels.newOutputStream(destination));
        } catch (IOException disconnected) {
            // Both channels are closed now, which also ends the opposite direction.
            return;
        }
    }

    private static void startThread(Runnable task) {
        Thread.ofPlatform().name("jupyter-ipc").daemon().start(task);
    }
}
