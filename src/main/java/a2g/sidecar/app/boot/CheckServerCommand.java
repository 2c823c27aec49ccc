package a2g.sidecar.app.boot;

import a2g.sidecar.protocol.identity.Identity;
import a2g.sidecar.protocol.servercheck.ServerCheck;
import a2g.sidecar.protocol.upstream.Clients;
import a2g.sidecar.protocol.upstream.NettyUpstream;
import a2g.sidecar.protocol.upstream.Upstream;
import a2g.sidecar.protocol.wire.Secrets;
import a2g.sidecar.support.config.LimitSettings;
import a2g.sidecar.support.config.SidecarProperties;
import a2g.sidecar.support.net.Threads;
import a2g.sidecar.support.time.Time;
import java.io.PrintStream;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.ssl.SslAutoConfiguration;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Import;

/** Runs {@link ServerCheck} with the sidecar's own settings. It opens no port and no state directory. */
@EnableConfigurationProperties(SidecarProperties.class)
@ImportAutoConfiguration(SslAutoConfiguration.class)
@Import({UpstreamConfiguration.class, Threads.class})
public final class CheckServerCommand {

    CheckServerCommand() {}

    /** Gives the exit code. */
    public static int run(PrintStream out, String... args) throws InterruptedException {
        SpringApplication application = new SpringApplication(CheckServerCommand.class);
        application.setWebApplicationType(WebApplicationType.NONE);
        try (ConfigurableApplicationContext context = application.run(args)) {
            Time time = Time.system();
            Secrets secrets = new Secrets();
            Clients clients = context.getBean(Clients.class);
            Identity identity = context.getBean(Identity.class);
            out.println("Checking %s as %s.".formatted(clients.base(), identity.address()));
            Upstream upstream =
                    new NettyUpstream(clients, identity, secrets, time, Runnable::run, (call, status, nanos) -> {});
            LimitSettings limits = context.getBean(SidecarProperties.class).limits();
            return new ServerCheck(upstream, secrets, time, out).run(limits.limitsLoss()) ? 0 : 1;
        }
    }
}
