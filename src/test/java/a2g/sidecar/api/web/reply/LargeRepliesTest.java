package a2g.sidecar.api.web.reply;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import a2g.sidecar.support.json.Json;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class LargeRepliesTest {
    private final LargeReplies replies = new LargeReplies(800_000);

    @Test
    void refusesALargeReplyOnlyWhileOthersFillTheBound() {
        long first = replies.reserve(900_000);

        assertThat(replies.reserve(1000)).isZero();
        assertThatThrownBy(() -> replies.reserve(40_000)).hasMessageContaining("Try again");
        replies.release(first);
        assertThat(replies.reserve(40_000)).isEqualTo(40_000);
    }

    @Test
    void aReplyThatIsCopiedMayTakeAnEighthOfTheBound() {
        JsonNode fits = Json.array().add(Json.encoded(Json.array().add("x".repeat(90_000))));
        JsonNode tooLarge = Json.array().add(fits).add(fits);

        assertThat(replies.requireRoomToCopy(fits)).isSameAs(fits);
        assertThatThrownBy(() -> replies.requireRoomToCopy(tooLarge)).hasMessageContaining("use REST");
    }
}
