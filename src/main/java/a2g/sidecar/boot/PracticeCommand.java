package a2g.sidecar.boot;

import a2g.sidecar.config.SidecarProperties;
import a2g.sidecar.practice.Pace;
import a2g.sidecar.practice.PracticeHouse;
import a2g.sidecar.practice.PracticeSettings;
import java.nio.file.Path;
import org.slf4j.LoggerFactory;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;

/** Runs the practice house alone, so that several sidecars can sit at one table. */
public final class PracticeCommand {
    PracticeCommand() {}

    public static void run(String... args) {
        SpringApplication application = new SpringApplication(PracticeCommand.class);
        application.setWebApplicationType(WebApplicationType.NONE);
        application.setKeepAlive(true);
        application.run(args);
    }

    @Bean
    static PracticeHouse house(Environment environment) {
        SidecarProperties.Practice settings =
                Binder.get(environment).bindOrCreate("a2g.practice", SidecarProperties.Practice.class);
        PracticeHouse house = start(settings, settings.address(), settings.port());
        LoggerFactory.getLogger(PracticeCommand.class)
                .info(
                        "The practice house (play money) is open. Start a sidecar with A2G_SERVER_URL={}"
                                + " A2G_WALLET_THROWAWAY=true",
                        house.url());
        return house;
    }

    static PracticeHouse start(SidecarProperties.Practice settings, String address, int port) {
        String ledger = settings.ledgerFile();
        return PracticeHouse.start(new PracticeSettings(
                address,
                port,
                settings.seed(),
                Pace.valueOf(settings.pace().name()),
                settings.balance(),
                ledger == null ? null : Path.of(ledger)));
    }
}
