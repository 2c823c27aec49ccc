package a2g.sidecar.play.fairness;

import static a2g.sidecar.testing.Jsons.json;
import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.protocol.wire.ServerMessage.Commitment;
import a2g.sidecar.protocol.wire.ServerMessage.Reveal;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommitmentsTest {
    /** SHA-256 of "abc", the first example of FIPS 180. */
    private static final String HASH = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";

    private final Commitments commitments = new Commitments();

    @ParameterizedTest
    @CsvSource({
        "abc, sha256, true",
        "616263, SHA-256, true",
        "0x616263, sha256, true",
        "abd, sha256, false",
        "abc, md5, false"
    })
    void aSeedIsHashedAsTextOrAsBytes(String seed, String algorithm, boolean verified) {
        for (String hash : List.of(HASH, "0x" + HASH.toUpperCase(Locale.ROOT))) {
            commit(1, hash);

            assertThat(commitments
                            .verify(new Reveal(json("'1'"), seed, algorithm))
                            .verified())
                    .isEqualTo(verified);
        }
    }

    @Test
    void theFirstCommitmentBindsEvenAcrossARestart() {
        commit(1, "00");
        commit(1, HASH);
        Commitments restored = new Commitments();
        restored.restore(commitments.save());

        assertThat(restored.verify(reveal(1)).verified()).isFalse();
    }

    @Test
    void aHandWhoseCommitmentIsUnknownGetsNoVerdict() {
        IntStream.rangeClosed(0, 64).forEach(hand -> commit(hand, HASH));

        assertThat(commitments.verify(reveal(0))).isNull();
        assertThat(commitments.verify(reveal(1)).verified()).isTrue();
        assertThat(commitments.verify(reveal(1))).isNull();
    }

    private void commit(int hand, String hash) {
        commitments.add(new Commitment(json("%d", hand), hash), "round");
    }

    private static Reveal reveal(int hand) {
        return new Reveal(json("%d", hand), "abc", "sha256");
    }
}
