package a2g.sidecar.testing;

import a2g.sidecar.support.json.Json;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** Seeded damage to sound JSON, for property tests. */
public final class Mutations {
    private static final int SEEDS = 20_000;
    private static final List<String> ODD_VALUES = List.of(
            "null",
            "true",
            "0",
            "-1",
            "0.5",
            "1e400",
            "-1e-400",
            "1e401",
            "1e99999999999",
            "NaN",
            "9223372036854775807",
            "-9223372036854775808",
            "18446744073709551616",
            "9".repeat(1001),
            "0." + "1".repeat(399),
            "\"\"",
            "\" 12.5 \"",
            "\"\\ud800\"",
            "\"\\u0000\\n\"",
            "\"+999999999-12-31T23:59:59Z\"",
            "\"" + "x".repeat(300) + "\"",
            "[]",
            "{}",
            "[null]",
            "[{}]",
            "{\"type\":\"reconnect_state\"}",
            "[".repeat(126) + "]".repeat(126),
            "[".repeat(5000));

    private Mutations() {}

    /** Runs the check on many damaged samples, and counts what it calls their outcomes. A failure names its seed. */
    public static Map<String, Long> outcomes(List<String> samples, Function<byte[], String> check) {
        List<JsonNode> trees = samples.stream().map(Jsons::json).toList();
        Map<String, Long> counts = new HashMap<>();
        for (int seed = 0; seed < SEEDS; seed++) {
            byte[] input = damage(trees.get(seed % trees.size()), new SplittableRandom(seed));
            try {
                counts.merge(check.apply(input), 1L, Long::sum);
            } catch (RuntimeException | AssertionError e) {
                throw new AssertionError("Seed %d: %s".formatted(seed, new String(input, StandardCharsets.UTF_8)), e);
            }
        }
        return counts;
    }

    private static byte[] damage(JsonNode sample, SplittableRandom random) {
        byte[] bytes = withOddValues(sample, random).getBytes(StandardCharsets.UTF_8);
        switch (random.nextInt(10)) {
            case 0 -> random.nextBytes(bytes);
            case 1 -> bytes = Arrays.copyOf(bytes, random.nextInt(bytes.length + 2));
            case 2, 3 -> bytes[random.nextInt(bytes.length)] = (byte) random.nextInt(256);
            default -> {}
        }
        return bytes;
    }

    private static String withOddValues(JsonNode value, SplittableRandom random) {
        if (random.nextInt(9) == 0) {
            return ODD_VALUES.get(random.nextInt(ODD_VALUES.size()));
        }
        if (value.isArray()) {
            return value.valueStream()
                    .map(item -> withOddValues(item, random))
                    .collect(Collectors.joining(",", "[", "]"));
        }
        if (value.isObject()) {
            return value.propertyStream()
                    .filter(field -> random.nextInt(15) > 0)
                    .map(field -> "\"" + field.getKey() + "\":" + withOddValues(field.getValue(), random))
                    .collect(Collectors.joining(",", "{", "}"));
        }
        return Json.text(value);
    }
}
