package a2g.sidecar.runtime;

import a2g.sidecar.json.Json;
import a2g.sidecar.json.MalformedJsonException;
import a2g.sidecar.time.Time;
import a2g.sidecar.upstream.Upstream;
import a2g.sidecar.wire.RestCall;
import a2g.sidecar.wire.RestReplies.Grant;
import a2g.sidecar.wire.RestReply;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;

/** One life's network. Any message may be the one at which the socket drops, with a close or in silence. */
final class ModelNetwork implements Upstream {
    /** There and back fits in the last twentieth of the shortest timeout, which the sidecar keeps free. */
    private static final long LONGEST_DELAY = 60 * Time.MILLISECOND;

    private final World world;
    private final ModelServer server;
    private final Executor sidecar;
    private final Time time;
    private Socket socket;

    ModelNetwork(World world, ModelServer server, Executor sidecar, Time time) {
        this.world = world;
        this.server = server;
        this.sidecar = sidecar;
        this.time = time;
    }

    final class Socket {
        private final SocketListener listener;
        private boolean open = true;
        private long lastUp;
        private long lastDown;

        Socket(SocketListener listener) {
            this.listener = listener;
        }

        void toClient(JsonNode message, Runnable known) {
            lastDown = Math.max(lastDown, arrival());
            world.at(lastDown, () -> {
                if (survives()) {
                    sidecar.execute(() -> {
                        listener.heard(time.now());
                        listener.frame(Json.bytes(message), time.now());
                        known.run();
                    });
                }
            });
        }

        void toServer(Runnable arrive) {
            lastUp = Math.max(lastUp, arrival());
            world.at(lastUp, () -> {
                if (survives()) {
                    arrive.run();
                }
            });
        }

        void cut(boolean noticed) {
            if (open && noticed) {
                world.at(arrival(), () -> sidecar.execute(() -> listener.closed("cut", false)));
            }
            open = false;
        }

        private boolean survives() {
            if (open && world.fault(4)) {
                world.tally.count("drops");
                cut(world.chance(85));
            }
            return open;
        }
    }

    @Override
    public void openSocket(SocketListener listener) {
        Socket opened = new Socket(listener);
        socket = opened;
        if (world.fault(25)) {
            opened.cut(true);
        }
        opened.toClient(server.message("hello"), () -> {});
    }

    @Override
    public void closeSocket() {
        if (socket != null) {
            socket.cut(false);
        }
    }

    @Override
    public void ping() {
        Socket pinged = socket;
        pinged.toServer(() -> sidecar.execute(() -> pinged.listener.heard(time.now())));
    }

    @Override
    public void send(List<byte[]> frames) {
        Socket used = socket;
        for (byte[] frame : frames) {
            JsonNode message = parse(frame);
            ModelTable.Asked turn = message.path("type").asString().equals("submit_action")
                    ? server.table(message.path("tableId").asString()).left(message.path("payload"))
                    : null;
            used.toServer(() -> server.receive(used, message, turn));
        }
    }

    @Override
    public void call(RestCall call, String token, Consumer<RestReply> done) {
        world.at(arrival(), () -> {
            RestReply reply = server.call(call, token);
            RestReply heard = world.fault(5) ? RestReply.unusable(0, "no answer") : reply;
            world.at(arrival(), () -> sidecar.execute(() -> done.accept(heard)));
        });
    }

    @Override
    public void signIn(SignInListener listener) {
        world.at(
                arrival(),
                () -> sidecar.execute(() -> {
                    Grant grant = server.signIn();
                    listener.granted(grant);
                }));
    }

    private long arrival() {
        return world.now + world.random.nextLong(LONGEST_DELAY);
    }

    private static JsonNode parse(byte[] frame) {
        try {
            return Json.parse(frame);
        } catch (MalformedJsonException e) {
            throw new AssertionError("The sidecar sent a frame that is not JSON", e);
        }
    }
}
