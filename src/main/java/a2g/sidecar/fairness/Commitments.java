package a2g.sidecar.fairness;

import a2g.sidecar.json.Json;
import a2g.sidecar.wire.Fields;
import a2g.sidecar.wire.ServerMessage.Commitment;
import a2g.sidecar.wire.ServerMessage.Reveal;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.web3j.crypto.Hash;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One table's seed commitments that still await their reveal. The oldest of more than 64 is forgotten. */
public final class Commitments {
    private static final int REMEMBERED = 64;

    private final Map<String, String> hashes = new LinkedHashMap<>();

    /** The first commitment to a hand binds: a house that could replace it could pick the seed afterwards. */
    public void add(Commitment commitment) {
        String hash = withoutPrefix(commitment.seedHash().strip()).toLowerCase(Locale.ROOT);
        hashes.putIfAbsent(
                commitment.handId().asString(), hash.substring(0, Math.min(hash.length(), Fields.MAX_ID_LENGTH)));
        if (hashes.size() > REMEMBERED) {
            hashes.remove(hashes.keySet().iterator().next());
        }
    }

    /** Whether the seed is the one committed to; null if we saw no commitment. */
    public @Nullable Boolean verify(Reveal reveal) {
        String hash = hashes.remove(reveal.handId().asString());
        if (hash == null) {
            return null;
        }
        if (!reveal.algorithm().replace("-", "").equalsIgnoreCase("sha256")) {
            return false;
        }
        String digits = withoutPrefix(reveal.seed());
        boolean isHex = digits.length() % 2 == 0 && digits.chars().allMatch(HexFormat::isHexDigit);
        return hash.equals(HexFormat.of().formatHex(Hash.sha256(reveal.seed().getBytes(StandardCharsets.UTF_8))))
                || (isHex
                        && hash.equals(HexFormat.of()
                                .formatHex(Hash.sha256(HexFormat.of().parseHex(digits)))));
    }

    public ObjectNode save() {
        ObjectNode saved = Json.object();
        hashes.forEach(saved::put);
        return saved;
    }

    public void restore(JsonNode saved) {
        saved.forEachEntry((handId, hash) -> hashes.put(handId, hash.stringValue()));
    }

    private static String withoutPrefix(String hex) {
        return hex.regionMatches(true, 0, "0x", 0, 2) ? hex.substring(2) : hex;
    }
}
