package a2g.sidecar.api.notify;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import a2g.sidecar.support.config.SettingException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NotifySettingsTest {
    @Test
    void aUrlIsTakenAsPeoplePasteIt(@TempDir Path directory) throws IOException {
        String pasted = "\uFEFF'HTTPS://chat.example/hunter?t=Zoë %26 co&m={{.text}}'\r\n";
        String file = Files.writeString(directory.resolve("url"), pasted).toString();

        for (NotifySettings settings :
                new NotifySettings[] {new NotifySettings(pasted, "", false), new NotifySettings("", file, false)}) {
            assertThat(settings.webhook())
                    .hasToString("https://chat.example/hunter?t=Zo%C3%AB%20%26%20co&m=%7B%7B.text%7D%7D");
            assertThat(settings.toString()).doesNotContain("hunter");
        }
        assertThatThrownBy(() -> new NotifySettings(pasted, file, false).webhook())
                .hasMessageContaining("both set");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "chat.example/hunter",
                "ftp://chat.example/hunter",
                "https:///hunter",
                "https://chat.example:99999/hunter",
                "https://chat.example/hunter\nhttps://chat.example/two",
                "http://chat.example/hunter"
            })
    void aBrokenOneIsRefusedWithoutBeingShown(String url) {
        assertThatThrownBy(() -> new NotifySettings(url, null, false).webhook())
                .isInstanceOf(SettingException.class)
                .hasMessageStartingWith("A2G_NOTIFY_URL ")
                .hasMessageNotContaining("hunter")
                .hasNoCause();
    }

    @Test
    void plainTextOffLoopbackNeedsTheOwnersWord() {
        assertThat(new NotifySettings("http://chat.example/a", null, true).webhook())
                .hasHost("chat.example");
    }
}
