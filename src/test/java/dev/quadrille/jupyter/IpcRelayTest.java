package dev.quadrille.jupyter;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.StandardProtocolFamily;
import java.net.URI;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.zeromq.SocketType;
import org.zeromq.ZContext;
import org.zeromq.ZMQ;

@Timeout(60)
class IpcRelayTest {
    /** A ZMTP signature and major version. A peer answers these with the rest of its greeting. */
    private static final byte[] GREETING_PREFIX = {(byte) 0xFF, 0, 0, 0, 0, 0, 0, 0, 1, 0x7F, 3};

    private static final int GREETING_LENGTH = 64;

    @Test
    void socketIsReachableThroughItsFileOnly(@TempDir Path directory) throws IOException {
        var address = UnixDomainSocketAddress.of(directory.resolve("kernel-1"));
        // Leaves a stale socket file, as a kernel does before a restart.
        ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(address).close();
        try (var context = new ZContext()) {
            ZMQ.Socket socket = context.createSocket(SocketType.PUB);
            IpcRelay.bind(socket, address.getPath());
            URI endpoint = URI.create(socket.getLastEndpoint());
            assertThat(countGreetingBytes(new InetSocketAddress(endpoint.getHost(), endpoint.getPort())))
                    .isLessThan(GREETING_LENGTH);
            assertThat(countGreetingBytes(address)).isEqualTo(GREETING_LENGTH);
        }
    }

    private static int countGreetingBytes(SocketAddress address) throws IOException {
        try (SocketChannel channel = SocketChannel.open(address)) {
            try {
                channel.write(ByteBuffer.wrap(GREETING_PREFIX));
                return Channels.newInputStream(channel).readNBytes(GREETING_LENGTH).length;
            } catch (IOException connectionReset) {
                return 0;
            }
        }
    }
}
