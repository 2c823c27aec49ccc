package a2g.sidecar.play.fairness;

import static a2g.sidecar.testing.Jsons.json;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RakeTest {
    @ParameterizedTest
    @CsvSource(textBlock = """
            100,                  3,    97,                   4,    ''
            100,                  3,    96.99,                4,    /winners/1/netAmount
            100,                  3,    97,                   3,    /totalRake
            "100.00",             "3",  "96",                 4,    /winners/1/netAmount
            0.3,                  0.1,  0.19999999999999998,  1.1,  ''
            1000000000000000001,  0,    1000000000000000000,  1,    /winners/1/netAmount
            100,                  null, 97,                   9,    ''
            """)
    void namesTheFigureThatDoesNotAddUp(String gross, String rake, String net, String total, String field) {
        String mismatch = Rake.mismatch(json(
                "{'totalRake':%s,'winners':[{'grossAmount':5,'rake':1,'netAmount':4},"
                        + "{'grossAmount':%s,'rake':%s,'netAmount':%s}]}",
                total, gross, rake, net));

        assertThat(mismatch == null ? "" : mismatch.split(" ")[0]).isEqualTo(field);
    }
}
