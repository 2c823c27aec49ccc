package a2g.sidecar.app.boot;

import a2g.sidecar.support.config.SettingException;
import a2g.sidecar.support.config.SidecarProperties;
import java.net.InetAddress;
import org.springframework.boot.actuate.autoconfigure.web.server.ManagementPortType;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;

/** Checks where the two ports will listen. It runs before Actuator's conditions, which fail with a stack trace. */
final class ListenAddressCheck implements ApplicationContextInitializer<ConfigurableApplicationContext> {
    @Override
    public void initialize(ConfigurableApplicationContext context) {
        Binder binder = Binder.get(context.getEnvironment());
        requirePort(binder, "server.port", "SERVER_PORT");
        requirePort(binder, "management.server.port", "MANAGEMENT_SERVER_PORT");
        if (ManagementPortType.get(context.getEnvironment()) == ManagementPortType.SAME) {
            throw new SettingException("MANAGEMENT_SERVER_PORT must be a port other than SERVER_PORT, such as 8081.");
        }
        InetAddress address = binder.bind("server.address", InetAddress.class).orElse(null);
        if ((address == null || !address.isLoopbackAddress())
                && !binder.bindOrCreate("a2g.api", SidecarProperties.Token.class)
                        .isGiven()) {
            throw new SettingException("SERVER_ADDRESS is not loopback, so anyone who can reach it could spend. Set"
                    + " A2G_API_TOKEN to a long random value, or use 127.0.0.1.");
        }
    }

    private static void requirePort(Binder binder, String property, String variable) {
        if (binder.bind(property, Integer.class).orElseGet(() -> 0) > 65_535) {
            throw new SettingException(variable + " must be a port of at most 65535.");
        }
    }
}
