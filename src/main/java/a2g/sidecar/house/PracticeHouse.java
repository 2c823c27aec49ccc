package a2g.sidecar.house;

import a2g.sidecar.games.GameCatalog;
import a2g.sidecar.games.Scheduler;
import a2g.sidecar.games.wire.Chips;
import a2g.sidecar.house.server.House;
import a2g.sidecar.house.server.LedgerFile;
import a2g.sidecar.house.transport.LoopTimers;
import a2g.sidecar.house.transport.Routes;
import a2g.sidecar.support.config.SettingException;
import a2g.sidecar.support.config.SidecarProperties.Practice;
import a2g.sidecar.support.config.SidecarProperties.Practice.Pace;
import io.netty.channel.EventLoop;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import reactor.netty.ChannelBindException;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;
import reactor.netty.resources.LoopResources;

/** A running practice house. Its one event loop serves the sockets and owns all of its state. */
public final class PracticeHouse implements AutoCloseable {
    private static final Duration STOP_TIMEOUT = Duration.ofSeconds(5);

    private final String address;
    private final LoopResources loops;
    private final DisposableServer server;
    private final LedgerFile ledger;

    private PracticeHouse(String address, LoopResources loops, DisposableServer server, LedgerFile ledger) {
        this.address = address;
        this.loops = loops;
        this.server = server;
        this.ledger = ledger;
    }

    /**
     * Returns once the house is listening.
     *
     * @throws SettingException if the balance is no amount, or the port or the ledger cannot be opened
     */
    public static PracticeHouse start(Practice settings, GameCatalog games) {
        return start(settings, games, LoopTimers::new);
    }

    static PracticeHouse start(Practice settings, GameCatalog games, Function<EventLoop, Scheduler> timersOn) {
        long balance = openingBalance(settings.balance());
        LedgerFile ledger = openLedger(settings.ledgerFile());
        LoopResources loops = LoopResources.create("a2g-practice", 1, true);
        try {
            EventLoop loop = loops.onServer(LoopResources.DEFAULT_NATIVE).next();
            House house = new House(
                    games, timersOn.apply(loop), settings.seed(), settings.pace() == Pace.FAST, balance, ledger);
            DisposableServer server = bind(settings, loops, new Routes(house, loop));
            loop.execute(house::open);
            return new PracticeHouse(settings.address(), loops, server, ledger);
        } catch (RuntimeException e) {
            loops.disposeLater(Duration.ZERO, STOP_TIMEOUT).subscribe();
            ledger.close();
            throw e;
        }
    }

    /** The base URL. A house that listens on every interface is named by its loopback address. */
    public String url() {
        InetAddress bound = ((InetSocketAddress) server.address()).getAddress();
        String host = bound.isAnyLocalAddress() ? "127.0.0.1" : address;
        boolean bareIpv6 = host.contains(":") && !host.startsWith("[");
        return "http://" + (bareIpv6 ? "[" + host + "]" : host) + ":" + port();
    }

    public int port() {
        return server.port();
    }

    @Override
    public void close() {
        try {
            // Stopping the loop closes the listening socket and every connection.
            loops.disposeLater(Duration.ZERO, STOP_TIMEOUT).block();
        } finally {
            ledger.close();
        }
    }

    private static DisposableServer bind(Practice settings, LoopResources loops, Routes routes) {
        try {
            return HttpServer.create()
                    .host(settings.address())
                    .port(settings.port())
                    .runOn(loops)
                    .handle(routes::serve)
                    .bindNow();
        } catch (ChannelBindException | IllegalArgumentException e) {
            throw new SettingException("The practice house cannot listen on " + settings.address() + " port "
                    + settings.port() + ". Set A2G_PRACTICE_PORT to a free port, and A2G_PRACTICE_ADDRESS to an"
                    + " address of this machine.");
        }
    }

    private static long openingBalance(BigDecimal balance) {
        return Chips.cents(balance)
                .orElseThrow(() -> new SettingException("A2G_PRACTICE_BALANCE must be from 0 to "
                        + Chips.amount(Chips.MAX) + ", with at most two decimal places."));
    }

    private static LedgerFile openLedger(@Nullable String file) {
        try {
            return new LedgerFile(file == null ? null : Path.of(file));
        } catch (IOException e) {
            throw new SettingException("A2G_PRACTICE_LEDGER_FILE: cannot write to " + file
                    + ". Name a file in a writable folder that exists.");
        }
    }
}
