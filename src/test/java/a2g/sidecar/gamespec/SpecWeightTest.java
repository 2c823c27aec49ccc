package a2g.sidecar.gamespec;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SpecWeightTest {
    @Test
    void aSpecOfManySubschemasWeighsFarMoreThanItsText() {
        GameSpec spec = Specs.withState("{'properties':{" + Specs.repeat(2000, i -> "'f" + i + "':{}") + "}}");
        // An empty subschema was measured at about 800 bytes of heap.
        assertThat(spec.weight()).isGreaterThan(2000 * 800);
        assertThat(Specs.parse(Specs.PLAIN).weight()).isLessThan(100_000);
    }
}
