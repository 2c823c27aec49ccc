package a2g.sidecar.endtoend;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** The built jar, running as a process of its own on the JDK that runs the tests. */
public final class JarProcess implements AutoCloseable {
    private static final Path JAR = Path.of("target", "a2g-sidecar.jar").toAbsolutePath();

    /** Ports are taken from below the range that the system hands out, so that nothing takes one before it is bound. */
    private static final int FIRST_SYSTEM_PORT = 32_768;

    /** The two test JVMs have close process ids, and must not try the same ports. */
    private static final AtomicInteger PORTS =
            new AtomicInteger(20_000 + (int) (ProcessHandle.current().pid() % 500) * 20);

    private final Process process;

    private JarProcess(Process process) {
        this.process = process;
    }

    /** Appends the output to {@code log}. No setting is inherited, so a developer's own wallet is never used. */
    public static JarProcess start(Path log, List<String> jvmOptions, Map<String, String> settings, String... arguments)
            throws IOException {
        if (!Files.isRegularFile(JAR)) {
            throw new IOException(JAR + " is missing. Build it with ./mvnw package.");
        }
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.add("-XX:TieredStopAtLevel=1");
        command.addAll(jvmOptions);
        command.addAll(List.of("-jar", JAR.toString()));
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().keySet().removeIf(name -> name.matches("(A2G|SERVER|MANAGEMENT|SPRING)_.*"));
        builder.environment().putAll(settings);
        builder.redirectErrorStream(true).redirectOutput(Redirect.appendTo(log.toFile()));
        return new JarProcess(builder.start());
    }

    public static int freePort() throws IOException {
        while (true) {
            try (ServerSocket socket = new ServerSocket(PORTS.incrementAndGet(), 1, InetAddress.getLoopbackAddress())) {
                return socket.getLocalPort();
            } catch (BindException e) {
                if (PORTS.get() >= FIRST_SYSTEM_PORT) {
                    throw e;
                }
            }
        }
    }

    public long pid() {
        return process.pid();
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    /** Sends SIGTERM and returns at once. */
    public void terminate() {
        process.destroy();
    }

    /** Sends SIGKILL and waits for the end. */
    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
