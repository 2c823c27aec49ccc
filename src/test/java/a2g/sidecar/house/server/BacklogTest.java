package a2g.sidecar.house.server;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class BacklogTest {
    private final Backlog backlog = new Backlog();

    @Test
    void keepsTheOpenRequestHoweverMuchFollowsIt() {
        backlog.add("betting_window_open", new Backlog.Entry(1, "request"));
        for (int position = 2; position < 500; position++) {
            backlog.add("player_action_broadcast", new Backlog.Entry(position, "x".repeat(1024)));
        }
        assertThat(backlog.after(0, Integer.MAX_VALUE)).hasSize(129).startsWith("request");
        assertThat(backlog.after(0, 2048)).hasSize(3).startsWith("request");
        assertThat(backlog.after(1, 2048)).doesNotContain("request");
        backlog.add("betting_window_closed", new Backlog.Entry(500, "closed"));
        assertThat(backlog.after(0, 2048)).doesNotContain("request").endsWith("closed");
    }
}
