package a2g.sidecar.api.notify;

import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.json.Text;
import a2g.sidecar.support.time.Timestamps;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Something that the owner is told.
 *
 * @param text one sentence, in which all that came from a server or an agent has been through {@link #plain}
 * @param facts the same for a program
 */
public record Message(String event, String text, ObjectNode facts) {
    private static final int MAX_FOREIGN_LENGTH = 800;

    /** No escape works in every chat, so whatever could start a mention or markup is left out. */
    private static final Pattern MARKUP = Pattern.compile("[^\\p{L}\\p{N} ,;'()%+.:_-]");

    /** Chats make a link of a bare host name, an emoji of :name: and italics of _name_. A time keeps its form. */
    private static final Pattern JOINERS =
            Pattern.compile("\\.(?! |$|\\d{3}Z)|(?<!\\d):(?! )|:(?![ \\d])|(?<!\\p{Alnum})_|_(?!\\p{Alnum})");

    /** Text from a server or an agent, with nothing left that a chat would act on. */
    static String plain(JsonNode foreign) {
        String words = MARKUP.matcher(Text.oneLine(foreign.asString(""), MAX_FOREIGN_LENGTH))
                .replaceAll(" ");
        return JOINERS.matcher(words).replaceAll(" ").replaceAll(" +", " ").strip();
    }

    /** The wallet comes first, since a fleet shares one channel. */
    byte[] body(String wallet, long atMillis) {
        String sentence = "Wallet %.10s: %s".formatted(wallet, text);
        return Json.bytes(Json.object()
                .put("event", event)
                .put("at", Timestamps.format(atMillis))
                .put("text", sentence)
                // Discord's name for the text.
                .put("content", sentence)
                .put("walletAddress", wallet)
                .setAll(facts));
    }
}
