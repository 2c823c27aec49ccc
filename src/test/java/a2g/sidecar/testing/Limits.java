package a2g.sidecar.testing;

import a2g.sidecar.support.config.LimitSettings;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;

/** The owner's limits, bound as the sidecar binds them. */
public final class Limits {

    private Limits() {}

    /** Each is {@code name=value}, such as {@code daily-loss=10}. */
    public static LimitSettings of(String... settings) {
        MapConfigurationPropertySource source = new MapConfigurationPropertySource();
        Stream.of(settings)
                .map(setting -> setting.split("=", 2))
                .forEach(pair -> source.put("limits." + pair[0], pair[1]));
        return new Binder(source).bindOrCreate("limits", LimitSettings.class);
    }
}
