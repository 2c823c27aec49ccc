package a2g.sidecar.play.fairness;

import a2g.sidecar.protocol.wire.Fields;
import a2g.sidecar.protocol.wire.ServerMessage.Commitment;
import a2g.sidecar.protocol.wire.ServerMessage.Reveal;
import a2g.sidecar.support.json.Json;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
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

    /** The latest commitment's hand, and the round in which it was made. */
    private List<String> latest = List.of("", "");

    /** {@code roundId} is the round in which the seed was committed to, if that is still known. */
    public record Verdict(
            boolean verified, String seedHash, @Nullable String roundId) {}

    /** The first commitment to a hand binds: a house that could replace it could pick the seed afterwards. */
    public void add(Commitment commitment, String roundId) {
        latest = List.of(commitment.handId().asString(), roundId);
        String hash = withoutPrefix(commitment.seedHash().strip()).toLowerCase(Locale.ROOT);
        hashes.putIfAbsent(
                commitment.handId().asString(), hash.substring(0, Math.min(hash.length(), Fields.MAX_ID_LENGTH)));
        if (hashes.size() > REMEMBERED) {
            hashes.remove(hashes.keySet().iterator().next());
        }
    }

    /** Whether the seed is the one committed to; null if we saw no commitment. */
    public @Nullable Verdict verify(Reveal reveal) {
        String handId = reveal.handId().asString();
        String hash = hashes.remove(handId);
        return hash == null
                ? null
                : new Verdict(matches(reveal, hash), hash, latest.get(0).equals(handId) ? latest.get(1) : null);
    }

    private static boolean matches(Reveal reveal, String hash) {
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
