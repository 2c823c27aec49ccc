package a2g.sidecar.boot;

import a2g.sidecar.boot.Assembly.Parts;
import a2g.sidecar.config.SettingException;
import a2g.sidecar.config.Settings;
import a2g.sidecar.history.HistoryReader;
import a2g.sidecar.identity.Identity;
import a2g.sidecar.net.Threads;
import a2g.sidecar.runtime.Sidecar;
import a2g.sidecar.web.LargeReplies;
import a2g.sidecar.web.WebConfiguration;
import a2g.sidecar.web.connection.ConnectionLimits;
import a2g.sidecar.web.mcp.McpRoutes;
import java.net.InetAddress;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.context.LifecycleAutoConfiguration;
import org.springframework.boot.autoconfigure.ssl.SslAutoConfiguration;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.reactor.netty.autoconfigure.NettyReactiveWebServerAutoConfiguration;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.boot.webflux.autoconfigure.HttpHandlerAutoConfiguration;
import org.springframework.boot.webflux.autoconfigure.WebFluxAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.Environment;
import org.springframework.http.client.ReactorResourceFactory;
import org.springframework.web.reactive.function.server.RouterFunction;
import org.springframework.web.reactive.function.server.ServerResponse;
import reactor.netty.resources.ConnectionProvider;

/** The Spring application. It names the auto-configurations that it needs, since trying them all slows the start. */
@SpringBootConfiguration(proxyBeanMethods = false)
@ImportAutoConfiguration({
    NettyReactiveWebServerAutoConfiguration.class,
    HttpHandlerAutoConfiguration.class,
    WebFluxAutoConfiguration.class,
    SslAutoConfiguration.class,
    LifecycleAutoConfiguration.class
})
@Import(WebConfiguration.class)
public final class SidecarApplication {
    SidecarApplication() {}

    public static ConfigurableApplicationContext run(String... args) {
        return SpringApplication.run(SidecarApplication.class, args);
    }

    @Bean
    static Settings settings(Environment environment) {
        Settings settings = Settings.from(environment);
        InetAddress address = Binder.get(environment)
                .bind("server.address", InetAddress.class)
                .orElse(null);
        if ((address == null || !address.isLoopbackAddress()) && settings.api().token() == null) {
            throw new SettingException("SERVER_ADDRESS is not loopback, so anyone who can reach it could spend. Set"
                    + " A2G_API_TOKEN to a long random value, or use 127.0.0.1.");
        }
        return settings;
    }

    @Bean
    static Assembly assembly() {
        return new Assembly();
    }

    @Bean
    static Parts parts(Assembly assembly, Settings settings, SslBundles bundles) {
        return assembly.build(settings, bundles);
    }

    @Bean
    static Sidecar sidecar(Parts parts) {
        return parts.sidecar();
    }

    @Bean
    static Identity identity(Parts parts) {
        return parts.identity();
    }

    @Bean
    static HistoryReader historyReader(Parts parts) {
        return parts.history();
    }

    /** The assembly closes them, in their turn. */
    @Bean(destroyMethod = "")
    static Threads threads(Parts parts) {
        return parts.threads();
    }

    @Bean
    static RouterFunction<ServerResponse> mcpRouter(LargeReplies large, Sidecar sidecar, Threads threads) {
        return McpRoutes.router(sidecar, large, threads.workers(), Version.current());
    }

    @Bean
    static ReactorResourceFactory oneEventLoop(Parts parts) {
        ReactorResourceFactory resources = new ReactorResourceFactory();
        resources.setUseGlobalResources(false);
        resources.setLoopResources(parts.threads().loops());
        resources.setConnectionProvider(ConnectionProvider.newConnection());
        return resources;
    }

    @Bean
    static Running running(Parts parts, ConnectionLimits limits, Settings settings, Environment environment) {
        return new Running(parts, limits, settings.shutdown().drainTimeout(), environment);
    }
}
