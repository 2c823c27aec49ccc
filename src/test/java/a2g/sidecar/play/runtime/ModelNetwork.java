package a2g.sidecar.play.runtime;

import a2g.sidecar.protocol.upstream.Upstream;
import a2g.sidecar.protocol.wire.RestCall;
import a2g.sidecar.protocol.wire.RestReplies.Grant;
import a2g.sidecar.protocol.wire.RestReply;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.json.MalformedJsonException;
import a2g.sidecar.support.time.Time;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import tools.jackson.databind.JsonNode;

/** One life's network. Any message may be the one at which the socket drops, with a close or in silence. */
final class ModelNetwork implements Upstream {
    /** There and back fits in the last twentieth of the shortest timeout, which the sidecar keeps free. */
    static final long LONGEST_DELAY = 60 * Time.MILLISECOND;

    private final World world;
    private final ModelServer server;
    private final ModelProcess sidecar;
    private final Consumer<JsonNode> onAction;

    /** What has reached the socket while the process was frozen. */
    private final Queue<LongConsumer> unread = new ArrayDeque<>();

    private Socket socket;

    ModelNetwork(World world, ModelServer server, ModelProcess sidecar, Consumer<JsonNode> onAction) {
        this.world = world;
        this.server = server;
        this.sidecar = sidecar;
        this.onAction = onAction;
    }

    final class Socket {
        private final SocketListener listener;
        private boolean open = true;
        private long lastUp;
        private long lastDown;

        Socket(SocketListener listener) {
            this.listener = listener;
        }

        void toClient(JsonNode message, ModelServer.Watch watch) {
            lastDown = Math.max(lastDown, arrival());
            world.at(lastDown, () -> {
                if (survives()) {
                    watch.arrived();
                    arrive(at -> {
                        world.observe("in " + message);
                        listener.heard(at);
                        listener.frame(Json.bytes(message), at);
                        watch.applied();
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
                world.at(arrival(), () -> arrive(at -> listener.closed("cut", false)));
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
        opened.toClient(server.message("hello"), ModelServer.Watch.NONE);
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
        pinged.toServer(() -> arrive(pinged.listener::heard));
    }

    @Override
    public void send(List<byte[]> frames) {
        Socket used = socket;
        for (byte[] frame : frames) {
            JsonNode message = parse(frame);
            world.observe(message.toString());
            boolean isAction = message.path("type").asString().equals("submit_action");
            if (isAction) {
                onAction.accept(message);
            }
            ModelTable.Asked turn =
                    isAction ? server.table(message.path("tableId").asString()).left(message.path("payload")) : null;
            used.toServer(() -> server.receive(used, message, turn));
        }
    }

    @Override
    public void catchUp(LongConsumer done) {
        read();
        long readAt = sidecar.now();
        sidecar.execute(() -> done.accept(readAt));
        if (world.stormy && world.random.nextInt(400) == 0) {
            sidecar.freeze(world.standstill());
        }
    }

    @Override
    public void call(RestCall call, String token, Consumer<RestReply> done) {
        world.observe(call.target());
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

    /** After a freeze, the other threads may well run before the one that reads the socket. */
    private void arrive(LongConsumer frame) {
        unread.add(frame);
        readSoon();
    }

    private void readSoon() {
        if (sidecar.isFrozen()) {
            world.at(sidecar.thaw() + world.random.nextLong(2) * Time.MILLISECOND, this::readSoon);
        } else {
            read();
        }
    }

    private void read() {
        long at = sidecar.now();
        while (!unread.isEmpty()) {
            LongConsumer frame = unread.remove();
            sidecar.execute(() -> frame.accept(at));
        }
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
