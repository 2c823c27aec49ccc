package a2g.sidecar.app.boot;

import a2g.sidecar.api.web.OwnerToken;
import a2g.sidecar.app.boot.UpstreamConfiguration.GameServer;
import a2g.sidecar.record.store.PrivateFiles;
import a2g.sidecar.record.store.StateDirectory;
import a2g.sidecar.support.config.SettingException;
import a2g.sidecar.support.config.SettingText;
import a2g.sidecar.support.config.SidecarProperties;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The owner's token is the one that is set. Failing that, a real wallet gets one in its state directory. */
@Configuration(proxyBeanMethods = false)
class OwnerTokenConfiguration {
    private static final Logger LOG = LoggerFactory.getLogger(OwnerTokenConfiguration.class);
    private static final String FILE = "owner.token";
    private static final int RANDOM_BYTES = 32;

    @Bean
    OwnerToken ownerToken(SidecarProperties properties, GameServer server, StateDirectory state) {
        if (properties.owner().isGiven()
                || server.isPractice()
                || properties.wallet().throwaway()) {
            return new OwnerToken(properties.owner().token());
        }
        Path file = state.path().resolve(FILE).toAbsolutePath().normalize();
        try {
            // A power cut during the first start can leave the file empty.
            if (Files.notExists(file) || Files.size(file) == 0) {
                make(file);
            }
        } catch (IOException e) {
            throw StateDirectory.unwritable(state.path(), e);
        }
        String token = SettingText.ofSecretFile(file.toString(), FILE + " in A2G_STATE_DIR")
                .strip();
        if (!token.matches("[ -~]{1,4096}") || token.equals(properties.api().token())) {
            throw new SettingException(("%s in A2G_STATE_DIR must hold one line of printable ASCII that is not"
                            + " A2G_API_TOKEN. Delete it to have a new one made, or set A2G_OWNER_TOKEN.")
                    .formatted(FILE));
        }
        LOG.info("The owner's token, which lifts a pause, is in {}. Keep it from the agent.", file);
        return new OwnerToken(token);
    }

    private static void make(Path file) throws IOException {
        byte[] random = new byte[RANDOM_BYTES];
        new SecureRandom().nextBytes(random);
        byte[] line = (HexFormat.of().formatHex(random) + "\n").getBytes(StandardCharsets.US_ASCII);
        PrivateFiles.replace(
                file, file.resolveSibling(FILE + ".next"), List.of(line).iterator());
        try (FileChannel written = FileChannel.open(file, StandardOpenOption.WRITE)) {
            written.force(true);
        }
    }
}
