package a2g.sidecar.app.boot;

import a2g.sidecar.api.observe.ObserveConfiguration;
import a2g.sidecar.api.web.WebConfiguration;
import a2g.sidecar.support.config.SidecarProperties;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Import;

/** The Spring application. */
@SpringBootConfiguration(proxyBeanMethods = false)
@EnableAutoConfiguration
@EnableConfigurationProperties(SidecarProperties.class)
@Import({
    UpstreamConfiguration.class,
    NativeLibraries.class,
    OwnerTokenConfiguration.class,
    RuntimeConfiguration.class,
    NotifyConfiguration.class,
    ObserveConfiguration.class,
    WebConfiguration.class
})
public final class SidecarApplication {
    SidecarApplication() {}

    public static ConfigurableApplicationContext run(String... args) {
        SpringApplication application = new SpringApplication(SidecarApplication.class);
        application.addInitializers(new ListenAddressCheck());
        return application.run(args);
    }
}
