package a2g.sidecar.protocol.upstream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import a2g.sidecar.protocol.wire.Secrets;
import a2g.sidecar.support.time.Time;
import a2g.sidecar.testing.ScriptedServer;
import a2g.sidecar.testing.ScriptedServer.Scripted;
import a2g.sidecar.testing.StillTime;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import reactor.netty.http.client.HttpClient;

class GameSocketTest implements Upstream.SocketListener {

    @AutoClose
    private final ScriptedServer server = new ScriptedServer();

    private final CompletableFuture<Long> waitAtClose = new CompletableFuture<>();
    private final List<String> frames = new ArrayList<>();
    private long wait;

    @Test
    void aRefusedUpgradesRetryAfterComesBeforeTheClose() {
        server.next("/ws", new Scripted(429, "", "Retry-After", "47"));

        new GameSocket(this, new WireLog(new Secrets()), Runnable::run, new StillTime())
                .open(HttpClient.newConnection(), URI.create("ws://127.0.0.1:" + server.port() + "/ws"));

        assertThat(waitAtClose).succeedsWithin(Duration.ofSeconds(30)).isEqualTo(47 * Time.SECOND);
    }

    @Test
    void aFrameThatCannotBeHandedOnEndsTheSocketAndNothingAfterItComes() throws InterruptedException {
        BlockingQueue<Runnable> tasks = new LinkedBlockingQueue<>();
        server.socket.hello = "{'poison':true}";
        new GameSocket(this, new WireLog(new Secrets()), tasks::add, new StillTime())
                .open(HttpClient.newConnection(), URI.create("ws://127.0.0.1:" + server.port() + "/ws"));
        await().until(() -> !tasks.isEmpty());
        int firstReads = tasks.size();
        server.socket.sendText("later");
        await().until(() -> tasks.size() > firstReads);

        while (!waitAtClose.isDone() || !tasks.isEmpty()) {
            tasks.poll(30, TimeUnit.SECONDS).run();
        }

        assertThat(frames).singleElement().asString().contains("poison");
    }

    @Override
    public void frame(byte[] bytes, long at) {
        frames.add(new String(bytes, StandardCharsets.UTF_8));
        throw new IllegalStateException("a fault in the listener");
    }

    @Override
    public void heard(long at) {}

    @Override
    public void askedToWait(long nanos) {
        wait = nanos;
    }

    @Override
    public void closed(String why, boolean oversized) {
        waitAtClose.complete(wait);
    }
}
