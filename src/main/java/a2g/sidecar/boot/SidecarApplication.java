package a2g.sidecar.boot;

import a2g.sidecar.api.ActionLane;
import a2g.sidecar.api.EventRoute;
import a2g.sidecar.api.Routes;
import a2g.sidecar.api.WebRoutes;
import a2g.sidecar.boot.Assembly.Parts;
import a2g.sidecar.config.SettingException;
import a2g.sidecar.config.Settings;
import java.net.InetAddress;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.context.LifecycleAutoConfiguration;
import org.springframework.boot.autoconfigure.ssl.SslAutoConfiguration;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.reactor.netty.NettyRouteProvider;
import org.springframework.boot.reactor.netty.NettyServerCustomizer;
import org.springframework.boot.reactor.netty.autoconfigure.NettyReactiveWebServerAutoConfiguration;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;
import org.springframework.http.client.ReactorResourceFactory;
import org.springframework.http.server.reactive.HttpHandler;
import reactor.netty.resources.ConnectionProvider;

/** The Spring application. It names the auto-configurations that it needs, since trying them all slows the start. */
@SpringBootConfiguration(proxyBeanMethods = false)
@ImportAutoConfiguration({
    NettyReactiveWebServerAutoConfiguration.class,
    SslAutoConfiguration.class,
    LifecycleAutoConfiguration.class
})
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
    static Routes routes(Parts parts) {
        return parts.routes();
    }

    @Bean
    static HttpHandler httpHandler(Routes routes, Parts parts) {
        return new WebRoutes(routes, parts.door()).handler();
    }

    @Bean
    static NettyRouteProvider beforeWebFlux(Parts parts) {
        return routes -> routes.route(WebRoutes::hasBrokenUri, WebRoutes::refuseBrokenUri)
                .get(EventRoute.PATH, new EventRoute(parts.sidecar(), parts.door())::handle);
    }

    @Bean
    static NettyServerCustomizer actionLane(Parts parts) {
        return server -> server.doOnChannelInit(
                (observer, channel, address) -> ActionLane.install(channel.pipeline(), parts.routes(), parts.door()));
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
    static Running running(Parts parts, Settings settings, Environment environment) {
        return new Running(parts, settings.shutdown().drainTimeout(), environment);
    }
}
