package a2g.sidecar.support.config;

import java.math.BigDecimal;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.NestedConfigurationProperty;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;
import org.springframework.util.unit.DataSize;

/**
 * Every setting under {@code a2g}. Each record validates itself as it is bound, and throws a {@link SettingException}
 * that names the variable. Bean Validation is not used, since its errors carry the rejected value, which may be a key.
 *
 * @param playWithoutLossLimit Whether a table may be joined while no loss limit is set. If unset, only with a throwaway key.
 */
@ConfigurationProperties("a2g")
public record SidecarProperties(
        @DefaultValue @NestedConfigurationProperty ServerSettings server,
        @DefaultValue @NestedConfigurationProperty WalletSettings wallet,
        @DefaultValue Auth auth,
        @DefaultValue Token api,
        @DefaultValue Token owner,
        @DefaultValue ControlSource control,
        @DefaultValue State state,
        @DefaultValue History history,
        @DefaultValue Shutdown shutdown,
        @DefaultValue @NestedConfigurationProperty LimitSettings limits,
        @Nullable Boolean playWithoutLossLimit,
        @DefaultValue Log log,
        @DefaultValue Practice practice) {

    public SidecarProperties {
        api = api.resolved("A2G_API_TOKEN");
        owner = owner.resolved("A2G_OWNER_TOKEN");
        if (owner.token() != null && owner.token().equals(api.token())) {
            throw new SettingException(
                    "A2G_OWNER_TOKEN equals A2G_API_TOKEN, so the agent could lift a pause. Give it another value.");
        }
    }

    /**
     * Which sign-in challenges the wallet signs.
     *
     * @param allowBareChallenge Whether to sign a challenge that is not an EIP-4361 message.
     * @param expectedDomain Domain that a challenge must name, where that is not the server's host.
     */
    public record Auth(
            @Nullable Boolean allowBareChallenge, @Nullable String expectedDomain) {
        public Auth {
            expectedDomain = given(expectedDomain);
        }
    }

    /**
     * The agent's or the owner's credential.
     *
     * @param token Bearer token. The API's is required off loopback; only the owner's lifts a pause.
     * @param tokenFile File that holds the token.
     */
    public record Token(@Nullable String token, @Nullable String tokenFile) {
        public Token {
            token = given(token);
            tokenFile = given(tokenFile);
        }

        public boolean isGiven() {
            return token != null || tokenFile != null;
        }

        /** With the file's content as its token. */
        Token resolved(String variable) {
            if (token != null && tokenFile != null) {
                throw new SettingException("%1$s and %1$s_FILE are both set. Keep one.".formatted(variable));
            }
            String source = tokenFile == null ? variable : variable + "_FILE";
            String value = tokenFile == null
                    ? token
                    : SettingText.ofSecretFile(tokenFile, source).strip();
            if (value != null && !value.matches("[ -~]{1,4096}")) {
                throw new SettingException(
                        source + " must hold one line of 1 to 4,096 printable ASCII characters, to fit a header.");
            }
            return new Token(value, null);
        }

        @Override
        public String toString() {
            return "Token";
        }
    }

    /**
     * The owner's hold on a running sidecar.
     *
     * @param file YAML file with paused, drain and limits, which is read again whenever it changes.
     */
    public record ControlSource(@Nullable String file) {
        public ControlSource {
            file = given(file);
        }

        public Control read() {
            return file == null ? Control.NONE : ControlFile.read(file);
        }
    }

    /**
     * What survives a restart.
     *
     * @param dir Directory of the resume state and the history. If unset, ./a2g-state.
     */
    public record State(@Nullable String dir) {
        public Path path() {
            try {
                return Path.of(Objects.requireNonNullElse(given(dir), "a2g-state"));
            } catch (InvalidPathException e) {
                throw new SettingException("A2G_STATE_DIR is not a path: " + e.getReason() + ".");
            }
        }
    }

    /**
     * The audit trail.
     *
     * @param maxSize Size beyond which the oldest history is deleted. At least 64KB. If unset, nothing is deleted, but a throwaway key keeps 256MB.
     * @param stdout Whether to copy the history to standard output. The log then goes to standard error.
     */
    public record History(@Nullable DataSize maxSize, boolean stdout) {
        public History {
            if (maxSize != null && maxSize.toKilobytes() < 64) {
                throw new SettingException("A2G_HISTORY_MAX_SIZE must be a size of 64KB or more, such as 256MB.");
            }
        }
    }

    /**
     * Stopping.
     *
     * @param drainTimeout How long SIGTERM and a drain wait for rounds in play.
     */
    public record Shutdown(
            @DefaultValue("20s") @DurationUnit(ChronoUnit.SECONDS)
            Duration drainTimeout) {
        public Shutdown {
            requireBetween("A2G_SHUTDOWN_DRAIN_TIMEOUT", drainTimeout, Duration.ZERO);
        }
    }

    /**
     * The log.
     *
     * @param format Either text, or json for one Logstash-style object a line.
     */
    public record Log(@DefaultValue("text") String format) {
        public Log {
            format = format.strip().toLowerCase(Locale.ROOT);
            if (!format.matches("text|json")) {
                throw new SettingException("A2G_LOG_FORMAT must be text or json.");
            }
        }
    }

    /**
     * The practice house.
     *
     * @param address Address that the house listens on when run alone.
     * @param port Port that the house listens on when run alone.
     * @param seed Seed that makes shuffles and spins repeat. Random if unset.
     * @param pace Whether the house pauses so that a person can follow the play.
     * @param balance Play money that each new wallet starts with.
     * @param ledgerFile File to which the house appends its ledger.
     * @param games Folder of jars, each with a further game for the house and the arena.
     */
    public record Practice(
            @DefaultValue("127.0.0.1") String address,
            @DefaultValue("8090") Integer port,
            @Nullable Long seed,
            @DefaultValue("normal") Pace pace,
            @DefaultValue("100000") BigDecimal balance,
            @Nullable String ledgerFile,
            @Nullable String games) {

        /** Whether the house pauses for onlookers. Timeouts are the same at either pace. */
        public enum Pace {
            NORMAL,
            FAST
        }

        /** The same house, on any free port of loopback. */
        public Practice inProcess() {
            return new Practice("127.0.0.1", 0, seed, pace, balance, ledgerFile, games);
        }

        public Practice {
            ledgerFile = given(ledgerFile);
            games = given(games);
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
