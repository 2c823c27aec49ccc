package a2g.sidecar.config;

import java.math.BigDecimal;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;
import org.springframework.core.env.Environment;
import org.springframework.util.unit.DataSize;

/** Everything under {@code a2g}. Each part checks itself as it is bound. An empty variable counts as unset. */
public record Settings(
        @DefaultValue ServerSettings server,
        @DefaultValue WalletSettings wallet,
        @DefaultValue Auth auth,
        @DefaultValue Token api,
        @DefaultValue Token owner,
        @DefaultValue State state,
        @DefaultValue History history,
        @DefaultValue Shutdown shutdown,
        @DefaultValue LimitSettings limits,
        @DefaultValue Practice practice) {

    public Settings {
        api.requireSendable("A2G_API_TOKEN");
        owner.requireSendable("A2G_OWNER_TOKEN");
        if (owner.token() != null && owner.token().equals(api.token())) {
            throw new SettingException(
                    "A2G_OWNER_TOKEN equals A2G_API_TOKEN, so the agent could lift a pause. Give it another value.");
        }
    }

    public static Settings from(Environment environment) {
        return Binder.get(environment).bindOrCreate("a2g", Settings.class);
    }

    public record Auth(
            @Nullable Boolean allowBareChallenge, @Nullable String expectedDomain) {
        public Auth {
            expectedDomain = given(expectedDomain);
        }
    }

    public record Token(@Nullable String token) {
        public Token {
            token = given(token);
        }

        void requireSendable(String variable) {
            if (token != null && !token.matches("[ -~]{1,4096}")) {
                throw new SettingException(
                        variable + " must be printable ASCII, at most 4,096 characters, to fit a header.");
            }
        }

        @Override
        public String toString() {
            return "Token";
        }
    }

    public record State(@Nullable String dir) {
        public Path path() {
            try {
                return Path.of(Objects.requireNonNullElse(given(dir), "a2g-state"));
            } catch (InvalidPathException e) {
                throw new SettingException("A2G_STATE_DIR is not a path: " + e.getReason() + ".");
            }
        }
    }

    public record History(@DefaultValue("256MB") DataSize maxSize) {
        public History {
            if (maxSize.toKilobytes() < 64) {
                throw new SettingException("A2G_HISTORY_MAX_SIZE must be a size of 64KB or more, such as 256MB.");
            }
        }
    }

    public record Shutdown(
            @DefaultValue("20s") @DurationUnit(ChronoUnit.SECONDS)
            Duration drainTimeout) {
        public Shutdown {
            requireBetween("A2G_SHUTDOWN_DRAIN_TIMEOUT", drainTimeout, Duration.ZERO);
        }
    }

    public record Practice(
            @DefaultValue("127.0.0.1") String address,
            @DefaultValue("8090") Integer port,
            @Nullable Long seed,
            @DefaultValue("normal") Pace pace,
            @DefaultValue("100000") BigDecimal balance,
            @Nullable String ledgerFile) {

        public enum Pace {
            NORMAL,
            FAST
        }

        public Practice {
            ledgerFile = given(ledgerFile);
        }
    }

    static @Nullable String given(@Nullable String value) {
        return value == null || value.isBlank() ? null : value.strip();
    }

    static void requireBetween(String variable, Duration value, Duration least) {
        if (value.compareTo(least) < 0 || value.compareTo(Duration.ofDays(1)) > 0) {
            throw new SettingException(
                    "%s must be a time between %dms and 24h, such as 30s.".formatted(variable, least.toMillis()));
        }
    }
}
