package a2g.sidecar.endtoend;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A TCP proxy on loopback whose link can be cut and restored. */
public final class CuttableProxy implements AutoCloseable {
    private final InetSocketAddress target;
    private final ServerSocket listener = new ServerSocket(0, 128, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Set<Socket> clients = new HashSet<>();
    private boolean cut;

    public CuttableProxy(InetSocketAddress target) throws IOException {
        this.target = target;
        threads.submit(() -> {
            while (true) { // Until closing the listener makes accept throw.
                Socket client = listener.accept();
                threads.execute(() -> serve(client));
            }
        });
    }

    public int port() {
        return listener.getLocalPort();
    }

    /** Drops every connection, and each new one until {@link #restore}. */
    public synchronized void cut() {
        cut = true;
        for (Socket client : clients) {
            try {
                client.close();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    public synchronized void restore() {
        cut = false;
    }

    @Override
    public void close() throws IOException {
        listener.close();
        cut();
        threads.shutdown();
    }

    private void serve(Socket client) {
        try (client;
                Socket server = new Socket()) {
            if (admit(client)) {
                server.connect(target);
                threads.execute(() -> copy(server, client));
                copy(client, server);
            }
        } catch (IOException targetIsDown) {
            // The client sees its connection close, as it would without the proxy.
        } finally {
            forget(client);
        }
    }

    private synchronized boolean admit(Socket client) {
        return !cut && clients.add(client);
    }

    private synchronized void forget(Socket client) {
        clients.remove(client);
    }

    private static void copy(Socket from, Socket to) {
        try (to) {
            to.setTcpNoDelay(true);
            from.getInputStream().transferTo(to.getOutputStream());
        } catch (IOException ended) {
            // Closing the other side passes the end on.
        }
    }
}
