package a2g.sidecar.endtoend;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.testcontainers.Testcontainers;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;

/** Needs a Docker engine: {@code docker build -t a2g-sidecar . && ./mvnw -Pcontainers verify}. */
@Tag("containers")
class ContainersIT {
    private static final String IMAGE = System.getProperty("a2g.image", "a2g-sidecar:latest");
    private static final String LEDGER = "/var/lib/a2g/ledger.jsonl";
    private static final int HOUSE_PORT = 8090;
    private static final int API_PORT = 8080;

    @Test
    void theImagePlaysResumesAndDrains() throws Exception {
        Scenario.run(new Containers());
    }

    private static GenericContainer<?> container() {
        GenericContainer<?> container = new GenericContainer<>(IMAGE);
        container.withImagePullPolicy(name -> false);
        container.withCreateContainerCmdModifier(
                create -> create.getHostConfig().withReadonlyRootfs(true));
        container.withLogConsumer(frame -> System.out.print(frame.getUtf8String()));
        return container;
    }

    private static final class Containers implements Launcher {
        private final GenericContainer<?> house = container();
        private final GenericContainer<?> sidecar = container();

        @Override
        public InetSocketAddress startHouse(Map<String, String> settings) {
            house.withCommand("practice")
                    .withEnv(settings)
                    .withEnv("A2G_PRACTICE_ADDRESS", "0.0.0.0")
                    .withEnv("A2G_PRACTICE_LEDGER_FILE", LEDGER)
                    .withExposedPorts(HOUSE_PORT)
                    .start();
            return new InetSocketAddress(house.getHost(), house.getMappedPort(HOUSE_PORT));
        }

        @Override
        public URI startSidecar(int serverPort, Map<String, String> settings) {
            Testcontainers.exposeHostPorts(serverPort);
            sidecar.withEnv(settings)
                    .withEnv("A2G_SERVER_URL", "http://host.testcontainers.internal:" + serverPort)
                    .withEnv("A2G_PLAY_WITHOUT_LOSS_LIMIT", "true")
                    .withEnv("A2G_SERVER_ALLOW_INSECURE", "true")
                    .withEnv("SERVER_ADDRESS", "0.0.0.0")
                    .withExposedPorts(API_PORT)
                    .waitingFor(Wait.forHttp("/v1/status").forStatusCode(401))
                    .start();
            return URI.create("http://" + sidecar.getHost() + ":" + sidecar.getMappedPort(API_PORT));
        }

        @Override
        public void terminateSidecar() {
            sidecar.getDockerClient()
                    .killContainerCmd(sidecar.getContainerId())
                    .withSignal("TERM")
                    .exec();
        }

        @Override
        public boolean sidecarIsRunning() {
            return sidecar.isRunning();
        }

        @Override
        public List<String> ledgerLines() {
            return house.copyFileFromContainer(
                    LEDGER,
                    file -> new String(file.readAllBytes(), UTF_8).lines().toList());
        }

        @Override
        public void close() {
            sidecar.stop();
            house.stop();
        }
    }
}
