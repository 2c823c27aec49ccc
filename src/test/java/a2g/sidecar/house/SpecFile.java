package a2g.sidecar.house;

import a2g.sidecar.games.wire.Wire;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** One of the house's specs, cut up for tests. */
public final class SpecFile {
    private static final Pattern BLOCK = Pattern.compile("```json\n(.*?)```", Pattern.DOTALL);

    private final String text;

    public SpecFile(String gameType) {
        try (InputStream in = SpecFile.class.getResourceAsStream("/games/" + gameType + ".md")) {
            text = new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public String frontMatter(String field) {
        return new YAMLMapper()
                .readTree(text.substring(0, text.indexOf("\n---")))
                .at("/" + field)
                .asString();
    }

    String section(String title) {
        return Stream.of(text.split("\n## "))
                .filter(part -> part.startsWith(title + "\n"))
                .findFirst()
                .orElseThrow();
    }

    List<ObjectNode> blocks(String title) {
        return BLOCK.matcher(section(title))
                .results()
                .map(block -> Wire.read(block.group(1)))
                .toList();
    }

    Schema schema(String kind) {
        return SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
                .getSchema(blocks(kind + " Schema").get(0));
    }
}
