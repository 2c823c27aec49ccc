package a2g.sidecar.app.boot;

import a2g.sidecar.arena.Plugins;
import a2g.sidecar.house.PracticeHouse;
import a2g.sidecar.support.config.SidecarProperties.Practice;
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
        Practice settings = Binder.get(environment).bindOrCreate("a2g.practice", Practice.class);
        PracticeHouse house = PracticeHouse.start(settings, Plugins.load(settings.games()));
        LoggerFactory.getLogger(PracticeCommand.class)
                .info(
                        "The practice house (play money) is open. Start a sidecar with A2G_SERVER_URL={}"
                                + " A2G_WALLET_THROWAWAY=true",
                        house.url());
        return house;
    }
}
