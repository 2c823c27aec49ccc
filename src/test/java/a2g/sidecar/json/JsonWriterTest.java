package a2g.sidecar.json;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Random;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

class JsonWriterTest {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
    private static final JsonMapper JACKSON = JsonMapper.builder()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build();

    @Test
    void jacksonsMapperAndOurReaderBothReadBackWhatWasWritten() throws MalformedJsonException {
        for (int seed = 0; seed < 3000; seed++) {
            JsonNode tree = tree(new Random(seed), 4);
            String text = Json.text(tree);
            assertThat(text).as("seed %d", seed).matches("[ -~]+");
            assertThat(JACKSON.readTree(text)).as("seed %d", seed).isEqualTo(tree);
            assertThat(Json.parse(text)).as("seed %d", seed).isEqualTo(tree);
        }
    }

    @Test
    void anEncodedPartIsCopiedIntoPlaceHoweverLarge() {
        String large = "\u00e9".repeat(100_000);
        JsonNode whole = Json.array().add(Json.encoded(NODES.stringNode(large))).add(1);
        assertThat(Json.text(whole)).isEqualTo("[\"" + "\\u00E9".repeat(100_000) + "\",1]");
    }

    private static JsonNode tree(Random random, int depth) {
        return switch (random.nextInt(depth == 0 ? 6 : 9)) {
            case 0 -> NODES.stringNode(text(random));
            case 1 -> NODES.numberNode(random.nextInt());
            case 2 -> NODES.numberNode(new BigInteger(90, random).setBit(90));
            case 3 -> NODES.numberNode(BigDecimal.valueOf(random.nextLong(), 1 + random.nextInt(30)));
            case 4 -> NODES.booleanNode(random.nextBoolean());
            case 5 -> NODES.nullNode();
            case 6 -> {
                ArrayNode array = Json.array();
                random.ints(random.nextInt(5)).forEach(item -> array.add(tree(random, depth - 1)));
                yield array;
            }
            default -> {
                ObjectNode object = Json.object();
                random.ints(random.nextInt(5)).forEach(field -> object.set(text(random), tree(random, depth - 1)));
                yield object;
            }
        };
    }

    private static String text(Random random) {
        StringBuilder text = new StringBuilder();
        for (int length = random.nextInt(12); length > 0; length--) {
            int kind = random.nextInt(10);
            text.appendCodePoint(kind < 8 ? random.nextInt(128) : kind == 8 ? random.nextInt(0xd800) : 0x1f0a1);
        }
        return text.toString();
    }
}
