package a2g.sidecar.boot;

import a2g.sidecar.config.SettingException;
import a2g.sidecar.config.Settings;
import a2g.sidecar.gamespec.GameSpec;
import a2g.sidecar.history.HistoryReader;
import a2g.sidecar.history.HistoryWriter;
import a2g.sidecar.identity.ChallengePolicy;
import a2g.sidecar.identity.Identity;
import a2g.sidecar.metrics.EventLogLines;
import a2g.sidecar.metrics.Meters;
import a2g.sidecar.net.Threads;
import a2g.sidecar.practice.PracticeHouse;
import a2g.sidecar.runtime.RuntimeLoop;
import a2g.sidecar.runtime.Setup;
import a2g.sidecar.runtime.Sidecar;
import a2g.sidecar.runtime.Wiring;
import a2g.sidecar.store.StateDirectory;
import a2g.sidecar.time.Time;
import a2g.sidecar.upstream.Clients;
import a2g.sidecar.upstream.NettyUpstream;
import a2g.sidecar.wire.Secrets;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Clock;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import javax.net.ssl.SSLException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.ssl.NoSuchSslBundleException;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.core.NestedExceptionUtils;

/** Builds the parts from the settings, and closes them in the reverse order. */
final class Assembly implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Assembly.class);

    private final Deque<AutoCloseable> opened = new ArrayDeque<>();

    record Parts(Threads threads, Meters meters, Sidecar sidecar, Identity identity, HistoryReader history) {}

    Parts build(Settings settings, SslBundles bundles) {
        URI configured = settings.server().base();
        // Play money stays out of a real wallet's resume state and audit trail.
        Path directory = configured == null
                ? settings.state().path().resolve("practice")
                : settings.state().path();
        URI server = configured == null ? startPracticeHouse(settings) : configured;
        Identity identity = identity(settings, server, configured == null);
        if (Boolean.getBoolean(HeapTrim.PROPERTY)) {
            keep(new HeapTrim());
        }
        StateDirectory files = keep(StateDirectory.open(directory));
        Threads threads = keep(new Threads());
        Time time = Time.system();
        Meters meters = new Meters();
        Secrets secrets = new Secrets();
        RuntimeLoop loop = new RuntimeLoop(time);
        NettyUpstream upstream = new NettyUpstream(
                clients(settings, server, bundles, threads), identity, secrets, time, loop, meters::upstreamCall);
        Setup setup = new Setup(
                server.toString(),
                identity.address(),
                configured == null,
                settings.limits(),
                settings.server().idleTimeout(),
                settings.shutdown().drainTimeout());
        try {
            Path historyDirectory = directory.resolve("history");
            HistoryWriter history = keep(new HistoryWriter(
                    historyDirectory, settings.history().maxSize().toBytes(), identity.address(), time));
            if (configured == null) {
                files.forgetResume();
            }
            Wiring wiring = new Wiring(
                    time,
                    new SecureRandom(),
                    upstream,
                    secrets,
                    files,
                    history,
                    List.of(history, meters, new EventLogLines(time)),
                    GameSpec::parse,
                    loop,
                    threads.workers());
            Sidecar sidecar = new Sidecar(setup, wiring, loop, threads.io(), meters);
            opened.push(sidecar::stop);
            LOG.info("a2g-sidecar {} plays on {} as {}", Version.current(), server, identity.address());
            return new Parts(threads, meters, sidecar, identity, new HistoryReader(historyDirectory));
        } catch (IOException e) {
            throw StateDirectory.unwritable(directory, e);
        }
    }

    @Override
    public void close() {
        while (!opened.isEmpty()) {
            try {
                opened.pop().close();
            } catch (Exception e) {
                LOG.warn("Could not close a part cleanly: {}", e.toString());
            }
        }
    }

    private URI startPracticeHouse(Settings settings) {
        PracticeHouse house = keep(PracticeCommand.start(settings.practice(), "127.0.0.1", 0));
        LOG.info("A2G_SERVER_URL is not set, so this is the practice house: play money, in this process,"
                + " with a throwaway key in place of any wallet that is set");
        return URI.create(house.url());
    }

    private static Identity identity(Settings settings, URI server, boolean practice) {
        ChallengePolicy policy = new ChallengePolicy(
                server,
                settings.auth().expectedDomain(),
                Boolean.TRUE.equals(settings.auth().allowBareChallenge()));
        return practice
                ? Identity.ofKey(Identity.randomKey(), policy, Clock.systemUTC())
                : Identity.of(settings.wallet(), policy, Clock.systemUTC());
    }

    private static Clients clients(Settings settings, URI server, SslBundles bundles, Threads threads) {
        String name = settings.server().sslBundle();
        try {
            return Clients.of(server, name == null ? null : bundles.getBundle(name), threads);
        } catch (NoSuchSslBundleException e) {
            throw new SettingException(
                    "A2G_SERVER_SSL_BUNDLE names no bundle. Define it under spring.ssl.bundle, with a lower-case name.");
        } catch (SSLException | IllegalStateException e) {
            throw new SettingException("The bundle that A2G_SERVER_SSL_BUNDLE names cannot be loaded: "
                    + NestedExceptionUtils.getMostSpecificCause(e).getMessage());
        }
    }

    private <T extends AutoCloseable> T keep(T part) {
        opened.push(part);
        return part;
    }
}
