package a2g.sidecar.protocol.upstream;

import a2g.sidecar.protocol.wire.RestCall;
import a2g.sidecar.protocol.wire.RestReplies;
import a2g.sidecar.protocol.wire.RestReply;
import a2g.sidecar.protocol.wire.Secrets;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.json.MalformedJsonException;
import a2g.sidecar.support.json.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.POJONode;
import tools.jackson.databind.node.StringNode;

/** Logs each message and call with its secrets removed, where the logger {@code wire} is at DEBUG. */
final class WireLog {

    private static final Logger LOG = LoggerFactory.getLogger("wire");
    private static final int MAX_LINE = 70_000;
    private static final String HIDDEN = "[hidden]";
    private static final Pattern SECRET_NAME = Pattern.compile(
            "(?i)token|session|^sid$|signature|secret|password|authoriz|cookie|jwt|credential|(api|private).?key");

    /** A signature, wherever a server repeats it. A hash or a seed is half as long. */
    private static final Pattern SIGNATURE = Pattern.compile("\\p{XDigit}{128,}+");

    private final Secrets secrets;

    WireLog(Secrets secrets) {
        this.secrets = secrets;
    }

    void sent(byte[] frame) {
        frame(">", frame);
    }

    void received(byte[] frame) {
        frame("<", frame);
    }

    void called(RestCall call, RestReply reply) {
        if (!LOG.isDebugEnabled()) {
            return;
        }
        JsonNode body = call.body();
        JsonNode json = reply.json();
        String request = body == null ? "GET " + call.target() : "POST " + call.target() + " " + shown(body);
        String answer = json == null ? unread(reply.text().length()) : shown(json);
        LOG.debug("wire {} < {} {}", secrets.hide(request), reply.status(), answer);
    }

    private void frame(String direction, byte[] frame) {
        if (!LOG.isDebugEnabled()) {
            return;
        }
        try {
            LOG.debug("wire {} {}", direction, shown(Json.parse(frame)));
        } catch (MalformedJsonException e) {
            LOG.debug("wire {} {}", direction, unread(frame.length));
        }
    }

    /** Text that cannot be parsed may hold a secret that we have not seen yet. */
    private static String unread(int length) {
        return "(%d characters that are not JSON)".formatted(length);
    }

    private String shown(JsonNode message) {
        List<String> found = new ArrayList<>();
        JsonNode shown = secrets.hide(withoutSecretFields(message, found));
        for (String secret : found) {
            // A message that brings a new secret may repeat it under another name.
            Secrets alone = new Secrets();
            alone.add(secret);
            shown = alone.hide(shown);
        }
        return Text.oneLine(SIGNATURE.matcher(Json.text(shown)).replaceAll(HIDDEN), MAX_LINE);
    }

    private static JsonNode withoutSecretFields(JsonNode value, List<String> found) {
        if (value instanceof POJONode read && read.getPojo() instanceof RestReplies.ListedRoom room) {
            return withoutSecretFields(room.parsed(), found);
        }
        if (value.isArray()) {
            return Json.array()
                    .addAll(value.valueStream()
                            .map(item -> withoutSecretFields(item, found))
                            .toList());
        }
        if (!value.isObject()) {
            return value;
        }
        ObjectNode copy = Json.object();
        value.forEachEntry((name, field) -> {
            boolean secret = SECRET_NAME.matcher(name).find();
            if (secret && field.isString() && found.size() < 16) {
                found.add(field.stringValue());
            }
            copy.set(name, secret ? StringNode.valueOf(HIDDEN) : withoutSecretFields(field, found));
        });
        return copy;
    }
}
