package a2g.sidecar.scripted;

import static a2g.sidecar.testing.Jsons.text;
import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.testing.KiteTable;
import a2g.sidecar.testing.ScriptedServer;
import a2g.sidecar.testing.Stage;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** https and wss, against a certificate for {@code localhost} from a CA that is made for the test. */
class TlsTest {
    private static final String PASSWORD = "for-this-test";
    private static final String USE_BUNDLE = "a2g.server.ssl-bundle=house";
    private static SslContext tls;
    private static String bundle;

    @AutoClose
    private final Stage stage = new Stage(new ScriptedServer(tls));

    @BeforeAll
    static void makeCertificates(@TempDir Path directory) throws Exception {
        Path file = directory.resolve("keys.p12");
        keytool(file, "-alias ca -dname CN=kite-ca -ext bc:c");
        keytool(file, "-alias house -dname CN=kite-house -ext san=dns:localhost -signer ca");
        KeyStore keys = KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
        tls = SslContextBuilder.forServer((PrivateKey) keys.getKey("house", PASSWORD.toCharArray()), (X509Certificate)
                        keys.getCertificate("house"))
                .build();
        String pem = "-----BEGIN CERTIFICATE-----\n%s\n-----END CERTIFICATE-----\n"
                .formatted(Base64.getMimeEncoder()
                        .encodeToString(keys.getCertificate("ca").getEncoded()));
        bundle = "spring.ssl.bundle.pem.house.truststore.certificate="
                + Files.writeString(directory.resolve("ca.pem"), pem).toUri();
    }

    @Test
    void playsOverTlsWithAPrivateCa() {
        KiteTable table =
                stage.ready(url("wss://localhost:%d/ws"), bundle, USE_BUNDLE).seat();

        stage.act(table.turn(), "{'action':'dive'}");

        table.assertServerGot("{'action':'dive'}");
    }

    @Test
    void anUntrustedCertificateIsRefused() {
        stage.launch(url("https://localhost:%d"));

        assertThat(text(stage.awaitError(), "/message")).contains("TLS", "A2G_SERVER_SSL_BUNDLE");
        assertThat(stage.server.requests.all(request -> true)).isEmpty();
    }

    @Test
    void aWrongHostNameIsRefused() {
        stage.launch(url("https://127.0.0.1:%d"), bundle, USE_BUNDLE);

        assertThat(text(stage.awaitError(), "/message")).contains("TLS", "127.0.0.1");
        assertThat(stage.server.requests.all(request -> true)).isEmpty();
    }

    @Test
    void theSocketChecksTheCertificateToo() {
        stage.ready(url("https://localhost:%d"), bundle, USE_BUNDLE);

        // With a saved token, the socket is the first thing that it opens.
        stage.launch(url("https://localhost:%d"));

        assertThat(text(stage.awaitError(), "/message")).contains("wss://localhost", "TLS");
        assertThat(stage.socket.all("authenticate")).hasSize(1);
    }

    private String url(String form) {
        return "a2g.server.url=" + form.formatted(stage.server.port());
    }

    private static void keytool(Path file, String options) throws Exception {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(), "-keystore", file.toString()));
        command.addAll(List.of("-genkeypair -keyalg EC -storepass %s %s"
                .formatted(PASSWORD, options)
                .split(" ")));
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
    }
}
