package a2g.sidecar.protocol.wire;

import a2g.sidecar.protocol.wire.RestReplies.ListedRoom;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.json.MalformedJsonException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.function.LongConsumer;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.TokenStreamFactory;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Reads the body of one REST reply, and reserves the memory before it builds a tree: a tree of tiny values takes fifty
 * times its text. The lobby is read a room at a time, and is never one tree.
 */
public final class ReplyReader {
    /** What a node takes at most, with its place in its parent. */
    private static final int BYTES_PER_VALUE = 100;

    /** For each byte of text: a copy, its string, and what it is written out as. */
    private static final int COPIES = 4;

    /** What the records, strings and index entry of a listed room take, beside its text. */
    private static final int BYTES_PER_ROOM = 300;

    private static final JsonFactory TOKENS = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(Json.MAX_DEPTH)
                    .maxNumberLength(Json.MAX_NUMBER_LENGTH)
                    .build())
            .disable(TokenStreamFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
            .build();

    private final byte[] body;
    private final Secrets secrets;
    private final LongConsumer reserve;
    private long kept;

    /** {@code reserve} is called with the total bytes needed so far, and throws to refuse them. */
    public ReplyReader(byte[] body, Secrets secrets, LongConsumer reserve) {
        this.body = body;
        this.secrets = secrets;
        this.reserve = reserve;
        this.kept = body.length;
    }

    public RestReply read(RestCall call, int status, long retryAfter) {
        boolean isLobby = call.equals(RestCall.lobby()) && status / 100 == 2;
        try (JsonParser parser = TOKENS.createParser(ObjectReadContext.empty(), body)) {
            // Jackson gives byte offsets only for UTF-8.
            if (parser.nextToken() == null || parser.currentTokenLocation().getByteOffset() < 0) {
                return text(status, retryAfter);
            }
            JsonNode json = isLobby ? lobby(parser) : tree(parser);
            return parser.nextToken() == null
                    ? new RestReply(status, json, "", null, retryAfter)
                    : text(status, retryAfter);
        } catch (JacksonException | NumberFormatException | MalformedJsonException e) {
            return text(status, retryAfter);
        }
    }

    private RestReply text(int status, long retryAfter) {
        reserve.accept(kept + (long) COPIES * body.length);
        return new RestReply(status, null, secrets.hide(new String(body, StandardCharsets.UTF_8)), null, retryAfter);
    }

    private JsonNode lobby(JsonParser parser) throws MalformedJsonException {
        ObjectNode lobby = Json.object();
        if (!parser.isExpectedStartObjectToken()) {
            parser.skipChildren();
            return lobby;
        }
        for (String name = parser.nextName(); name != null; name = parser.nextName()) {
            if (parser.nextToken() == JsonToken.START_ARRAY && name.equals("rooms")) {
                addRooms(parser, lobby.putArray(name));
            } else {
                parser.skipChildren();
            }
        }
        return lobby;
    }

    private void addRooms(JsonParser parser, ArrayNode rooms) throws MalformedJsonException {
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            ListedRoom listed = parser.isExpectedStartObjectToken() ? RestReplies.listed(tree(parser)) : null;
            parser.skipChildren();
            if (listed != null) {
                kept += BYTES_PER_ROOM + listed.textBytes();
                rooms.addPOJO(listed);
            } else if (rooms.isEmpty()) {
                // Shows that the lobby has rooms, though perhaps none with an id.
                rooms.addObject();
            }
        }
    }

    /** The value at the parser's current token. */
    private JsonNode tree(JsonParser parser) throws MalformedJsonException {
        int start = (int) parser.currentTokenLocation().getByteOffset();
        long nodes = skipValue(parser);
        int end = (int) Math.min(body.length, parser.currentLocation().getByteOffset());
        long size = nodes + (long) COPIES * (end - start);
        reserve.accept(kept + size);
        byte[] text = Arrays.copyOfRange(body, start, end);
        JsonNode value = Json.parse(text);
        if (!secrets.mayAppearIn(text)) {
            return value;
        }
        reserve.accept(kept + size + nodes);
        return secrets.hide(value);
    }

    /** Skips the current value, and returns how many bytes its nodes would take. */
    private static long skipValue(JsonParser parser) {
        long bytes = 0;
        int depth = 0;
        for (JsonToken token = parser.currentToken(); ; token = parser.nextToken()) {
            depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
            bytes += token.isStructEnd() ? 0 : BYTES_PER_VALUE;
            if (token == JsonToken.VALUE_NUMBER_FLOAT) {
                // 1e400 is written out with all its zeros.
                long zeros = Math.abs((long) parser.getDecimalValue().scale());
                bytes += COPIES * Math.min(zeros, Json.MAX_EXPONENT);
            }
            if (depth == 0) {
                parser.finishToken();
                return bytes;
            }
        }
    }
}
