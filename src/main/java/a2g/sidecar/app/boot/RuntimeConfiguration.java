package a2g.sidecar.app.boot;

import a2g.sidecar.api.notify.Watch;
import a2g.sidecar.api.observe.EventLogger;
import a2g.sidecar.api.observe.Meters;
import a2g.sidecar.api.web.RouteGroup;
import a2g.sidecar.api.web.mcp.McpRoutes;
import a2g.sidecar.api.web.reply.LargeReplies;
import a2g.sidecar.app.boot.UpstreamConfiguration.GameServer;
import a2g.sidecar.arena.Arenas;
import a2g.sidecar.games.GameCatalog;
import a2g.sidecar.gamespec.GameSpec;
import a2g.sidecar.house.server.House;
import a2g.sidecar.play.runtime.RuntimeLoop;
import a2g.sidecar.play.runtime.Setup;
import a2g.sidecar.play.runtime.Sidecar;
import a2g.sidecar.play.runtime.Wiring;
import a2g.sidecar.protocol.identity.Identity;
import a2g.sidecar.protocol.upstream.Clients;
import a2g.sidecar.protocol.upstream.NettyUpstream;
import a2g.sidecar.protocol.wire.Secrets;
import a2g.sidecar.record.books.Books;
import a2g.sidecar.record.books.file.BooksSetup;
import a2g.sidecar.record.history.HistoryCopier;
import a2g.sidecar.record.history.HistoryLines;
import a2g.sidecar.record.history.HistoryReader;
import a2g.sidecar.record.history.HistoryWriter;
import a2g.sidecar.record.store.Flag;
import a2g.sidecar.record.store.StateDirectory;
import a2g.sidecar.support.config.Control;
import a2g.sidecar.support.config.ControlFileWatcher;
import a2g.sidecar.support.config.SidecarProperties;
import a2g.sidecar.support.net.Threads;
import a2g.sidecar.support.time.Time;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.DependsOn;
import org.springframework.core.env.Environment;
import org.springframework.util.unit.DataSize;

/**
 * The runtime and its files. Spring closes a bean before those that it depends on: first the books and the runtime, then the history,
 * the threads, the state directory and the practice house.
 */
@Configuration(proxyBeanMethods = false)
class RuntimeConfiguration {
    private static final Logger LOG = LoggerFactory.getLogger(RuntimeConfiguration.class);
    private static final DataSize THROWAWAY_HISTORY = DataSize.ofMegabytes(256);

    private final Time time = Time.system();
    private final SidecarProperties properties;
    private final GameServer server;
    private final Identity identity;
    private final Path directory;
    private final Control control;

    RuntimeConfiguration(SidecarProperties properties, GameServer server, Identity identity) {
        this.properties = properties;
        this.server = server;
        this.identity = identity;
        this.control = properties.control().read();
        Path state = properties.state().path();
        // Play money stays out of a real wallet's resume state and audit trail.
        this.directory = server.isPractice() ? state.resolve("practice") : state;
    }

    @Bean
    StateDirectory stateDirectory() {
        return StateDirectory.open(directory);
    }

    @Bean
    @DependsOn("stateDirectory")
    Threads threads() {
        return new Threads();
    }

    @Bean
    @DependsOn("threads")
    HistoryWriter historyWriter(StateDirectory files) {
        try {
            return new HistoryWriter(
                    directory.resolve("history"),
                    historyCap(files),
                    identity.address(),
                    server.url().toString(),
                    time);
        } catch (IOException e) {
            throw StateDirectory.unwritable(directory, e);
        }
    }

    /** A throwaway key that is started in a real wallet's directory must not delete that wallet's history. */
    private long historyCap(StateDirectory files) throws IOException {
        if (!server.isPractice() && !properties.wallet().throwaway()) {
            files.set(Flag.REAL_WALLET, true);
        }
        DataSize given = properties.history().maxSize();
        if (given != null) {
            return given.toBytes();
        }
        return files.has(Flag.REAL_WALLET) ? HistoryWriter.NO_CAP : THROWAWAY_HISTORY.toBytes();
    }

    @Bean
    @Nullable
    HistoryCopier historyCopier(HistoryWriter history) {
        if (!properties.history().stdout()) {
            return null;
        }
        HistoryCopier copier = new HistoryCopier(
                new HistoryLines(directory.resolve("history")),
                history::end,
                directory.resolve("stdout.position"),
                new FileOutputStream(FileDescriptor.out));
        try {
            copier.start();
        } catch (IOException e) {
            throw StateDirectory.unwritable(directory, e);
        }
        return copier;
    }

    @Bean
    HistoryReader historyReader() {
        return new HistoryReader(directory.resolve("history"));
    }

    @Bean(destroyMethod = "stop")
    @DependsOn("historyCopier")
    Sidecar sidecar(
            StateDirectory files, HistoryWriter history, Clients clients, Threads threads, Meters meters, Watch watch) {
        Setup setup = new Setup(
                server.url().toString(),
                identity.address(),
                server.isPractice(),
                properties.limits(),
                !Objects.requireNonNullElse(
                        properties.playWithoutLossLimit(),
                        server.isPractice() || properties.wallet().throwaway()),
                control,
                properties.server().idleTimeout(),
                properties.shutdown().drainTimeout());
        Secrets secrets = new Secrets();
        RuntimeLoop loop = new RuntimeLoop(time);
        Wiring wiring = new Wiring(
                time,
                new SecureRandom(),
                new NettyUpstream(clients, identity, secrets, time, loop, meters::upstreamCall),
                secrets,
                files,
                history,
                List.of(history, meters, new EventLogger(time), watch),
                GameSpec::parse,
                loop,
                threads.workers());
        try {
            Sidecar sidecar = new Sidecar(setup, wiring, loop, threads.io(), meters);
            LOG.info("a2g-sidecar {} plays on {} as {}", Version.current(), server.url(), identity.address());
            return sidecar;
        } catch (IOException e) {
            throw StateDirectory.unwritable(directory, e);
        }
    }

    @Bean
    ControlFileWatcher controlFileWatcher(Sidecar sidecar) {
        ControlFileWatcher watcher = new ControlFileWatcher(
                properties.control(), control, sidecar::controlFileChanged, sidecar::controlFileBroke);
        if (properties.control().file() != null) {
            watcher.start();
        }
        return watcher;
    }

    @Bean
    Books books(Sidecar sidecar, HistoryWriter history) {
        BooksSetup setup = new BooksSetup(
                directory.resolve("books"),
                server.url().toString(),
                identity.address(),
                server.isPractice(),
                time.wallMillis(),
                properties.limits().totalLossSinceMillis());
        return new Books(setup, new HistoryLines(directory.resolve("history")), history, sidecar.forBooks(), time);
    }

    @Bean
    Arenas arenas(Sidecar sidecar, GameCatalog games) {
        return new Arenas(
                games,
                () -> server.isPractice() || House.SERVER_ID.equals(sidecar.serverId()),
                Runtime.getRuntime().maxMemory() / 8 * 3,
                time);
    }

    @Bean
    SidecarLifecycle sidecarLifecycle(Sidecar sidecar, Books books, Environment environment) {
        return new SidecarLifecycle(sidecar, books, properties.shutdown().drainTimeout(), environment);
    }

    @Bean
    RouteGroup mcpRouter(LargeReplies large, Sidecar sidecar, Books books, Threads threads) {
        return routes -> routes.add(McpRoutes.router(sidecar, books, large, threads.workers(), Version.current()));
    }
}
