package a2g.sidecar.protocol.identity;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AddressFileTest {
    @TempDir
    private Path directory;

    @Test
    void aFileStandsForTheVariable() throws IOException {
        String file = file("\ufeff " + Fixtures.ADDRESS.toLowerCase(Locale.ROOT) + "\r\n");

        Identity person = Fixtures.identity("ADDRESS_FILE", file);
        Identity custody = Fixtures.identity("ADDRESS_FILE", file, "SIGNER_URL", "https://signer.example");

        assertThat(List.of(person, custody)).extracting(Identity::address).containsOnly(Fixtures.ADDRESS);
        assertThat(List.of(person, custody)).extracting(Identity::needsPerson).containsExactly(true, false);
    }

    @Test
    void aWrongFileStopsTheStart() throws IOException {
        for (String content : List.of("", Fixtures.KEY)) {
            assertThat(Fixtures.startError("ADDRESS_FILE", file(content))).contains("A2G_WALLET_ADDRESS_FILE must");
        }
        assertThat(Fixtures.startError("ADDRESS_FILE", directory.resolve("none").toString()))
                .contains("A2G_WALLET_ADDRESS_FILE");
        assertThat(Fixtures.startError("ADDRESS_FILE", file(Fixtures.ADDRESS), "ADDRESS", Fixtures.ADDRESS))
                .contains("both set");
        assertThat(Fixtures.startError("ADDRESS_FILE", file(Fixtures.OTHER_ADDRESS), "PRIVATE_KEY", Fixtures.KEY))
                .contains("A2G_WALLET_ADDRESS");
    }

    private String file(String content) throws IOException {
        return Files.writeString(directory.resolve("address"), content).toString();
    }
}
