package dev.adaptivequery.storage.s3;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.time.Duration;
import javax.net.SocketFactory;
import org.jspecify.annotations.Nullable;

/**
 * Creates buffered sockets with TCP_NODELAY and a read timeout. OkHttp writes 8 KiB at a time, so Nagle's algorithm
 * would delay the end of each upload by about 40 ms. It also reads 8 KiB at a time, which the buffer serves with fewer
 * system calls.
 */
final class BufferedSocketFactory extends SocketFactory {
    private static final int BUFFER_BYTES = 64 << 10;

    private final int readTimeoutMillis;

    BufferedSocketFactory(Duration readTimeout) {
        readTimeoutMillis = Math.toIntExact(readTimeout.toMillis());
    }

    @Override
    public Socket createSocket() throws IOException {
        Socket socket = new Socket() {
            private @Nullable InputStream input;
            private @Nullable OutputStream output;

            @Override
            public synchronized void setSoTimeout(int millis) throws SocketException {
                super.setSoTimeout(millis == 0 ? readTimeoutMillis : millis);
            }

            @Override
            public synchronized InputStream getInputStream() throws IOException {
                if (input == null) {
                    input = new BufferedInputStream(super.getInputStream(), BUFFER_BYTES);
                }
                return input;
            }

            @Override
            public synchronized OutputStream getOutputStream() throws IOException {
                if (output == null) {
                    output = new BufferedOutputStream(super.getOutputStream(), BUFFER_BYTES);
                }
                return output;
            }
        };
        socket.setSoTimeout(readTimeoutMillis);
        socket.setTcpNoDelay(true);
        return socket;
    }

    @Override
    public Socket createSocket(String host, int port) {
        throw createUnsupportedException();
    }

    @Override
    public Socket createSocket(InetAddress host, int port) {
        throw createUnsupportedException();
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress localHost, int localPort) {
        throw createUnsupportedException();
    }

    @Override
    public Socket createSocket(InetAddress host, int port, InetAddress localHost, int localPort) {
        throw createUnsupportedException();
    }

    private static UnsupportedOperationException createUnsupportedException() {
        return new UnsupportedOperationException("OkHttp creates only unconnected sockets");
    }
}
