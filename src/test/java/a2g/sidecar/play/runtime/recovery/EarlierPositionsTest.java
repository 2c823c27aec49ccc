package a2g.sidecar.play.runtime.recovery;

import static a2g.sidecar.testing.Jsons.json;
import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.play.limits.Exposure;
import a2g.sidecar.play.limits.Stake;
import a2g.sidecar.testing.StillTime;
import java.math.BigDecimal;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class EarlierPositionsTest {
    @Test
    void format2GivesEachSeatsChipsAndTheStakesThatWereLeft() {
        StillTime time = new StillTime();
        Exposure exposure = new Exposure(Long.MIN_VALUE, time);
        Map<String, JsonNode> positions =
                EarlierPositions.left(json("{'leftStakes':{'gone':[30,%d]}}", time.wallMillis() + 9000));
        positions.put("a", EarlierPositions.seated(json("{'buyIn':100,'net':-12.5,'carried':4}")));

        exposure.restore(json("{}"), positions);
        exposure.buyIn("gone", BigDecimal.TEN);

        assertThat(exposure.atTables()).isEqualTo("97.5");
        assertThat(exposure.inRound(new Stake("a", "r"))).isEqualTo("4");
        assertThat(exposure.inRound(new Stake("gone", "r"))).isEqualTo("30");
    }
}
