package a2g.sidecar.protocol.wire;

import static org.assertj.core.api.Assertions.assertThat;

import a2g.sidecar.protocol.wire.ServerMessage.Broken;
import a2g.sidecar.support.problem.Problem;
import a2g.sidecar.support.time.Time;
import a2g.sidecar.testing.Mutations;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Whatever a server sends gives a result or a named error, never another exception. */
class WirePropertiesTest {
    private static final String REQUEST =
            "{'type':'game_action_request','messageId':'m','sequence':4,'timestamp':1893456000000,"
                    + "'gameType':'g','tableId':'t','timeoutSeconds':1.5,'payload':{'availableActions':[{'type':'land'}]}}";
    private static final List<String> MESSAGES = List.of(
            REQUEST,
            "{'type':'betting_window_open','timestamp':1,'payload':{'tableId':7,'timeoutSeconds':'9'}}",
            "{'type':'hello','protocolVersion':'1.0','supportedGames':['g'],'capabilities':{'multiTable':false}}",
            "{'type':'authenticated','sessionId':'s','expiresAt':1893456000,'balance':5,"
                    + "'permissions':{'maxStakePerRound':1,'dailyLossLimit':2,'allowedGames':['g']}}",
            "{'type':'session_extended','expiresAt':'2030-01-01T00:00:00Z'}",
            "{'type':'heartbeat','direction':'ping'}",
            "{'type':'balance_response','balance':'12.50'}",
            "{'type':'error','code':'X','message':'about a-known-secret','relatedMessageId':'m'}",
            "{'type':'seed_commitment','handId':1,'seedHash':'0xab'}",
            "{'type':'seed_reveal','handId':'h','seed':'ab','algorithm':'sha256'}",
            "{'type':'round_result','timestamp':2,'payload':{'winners':[{'rake':1}],'note':'a-known-secret'}}",
            "{'type':'reconnect_state','tableId':'t','currentState':{'a':1},'missedMessages':[" + REQUEST + "]}");

    @Test
    void anyFrameIsAMessageOrANamedViolation() {
        Secrets secrets = new Secrets();
        secrets.add("a-known-secret");

        Map<String, Long> outcomes = Mutations.outcomes(MESSAGES, frame -> {
            ServerMessage message = MessageReader.read(frame, secrets).message();
            assertThat(message.toString()).doesNotContain("a-known-secret");
            if (message instanceof ServerMessage.Request request) {
                assertThat(request.timeoutNanos()).isBetween(0L, Time.DAY);
            } else if (message instanceof ServerMessage.Authenticated accepted) {
                assertThat(Permissions.of(accepted.permissions())).isNotNull();
            } else if (message instanceof Broken broken) {
                assertThat(broken.message()).hasLineCount(1);
                return broken.violation().name();
            }
            return message.getClass().getSimpleName();
        });

        assertThat(outcomes)
                .containsKeys(
                        "Request",
                        "Hello",
                        "Authenticated",
                        "SessionExtended",
                        "Ping",
                        "Balance",
                        "Failure",
                        "Commitment",
                        "Reveal",
                        "Result",
                        "Resumed",
                        "Ignored",
                        "MALFORMED_MESSAGE",
                        "INVALID_PAYLOAD");
    }

    @Test
    void anyRestReplyIsAValueOrAnUpstreamError() {
        String everything = "{'message':'m','nonce':'n','token':'t','expiresAt':1,'id':'r','minBuyin':1,'total':1,"
                + "'error':{'code':'X','message':'m'},'games':[{'gameType':'g','specVersion':'1.0'}],"
                + "'transactions':[{'txId':'x','type':'rake','amount':1,'timestamp':'2030-01-01T00:00:00Z'}]}";
        RestCall call = RestCall.games();

        for (Consumer<JsonNode> reading : List.<Consumer<JsonNode>>of(
                body -> List.of(RestReplies.challenge(body), RestReplies.grant(body)),
                body -> Arrays.asList(
                        RestReplies.room(body), RestReplies.games(body), RestReplies.transactions(body)))) {
            assertThat(Mutations.outcomes(List.of(everything), bytes -> {
                        assertThat(read(call, 400, bytes).problem(call).detail())
                                .hasLineCount(1);
                        try {
                            reading.accept(read(call, 200, bytes).body(call));
                            return "read";
                        } catch (Problem problem) {
                            return problem.code().name();
                        }
                    }))
                    .containsOnlyKeys("read", "UPSTREAM_ERROR");
        }
    }

    @Test
    void anyLobbyIsAListOrAnUpstreamError() {
        RestCall call = RestCall.lobby();
        String lobby = "{'a':[1],'rooms':[{'id':'r','gameType':'g','minBuyin':1.5,'players':[{}]},[],7,{'id':2}]}";

        assertThat(Mutations.outcomes(List.of(lobby), bytes -> {
                    try {
                        return RestReplies.lobby(read(call, 200, bytes).body(call))
                                        .isEmpty()
                                ? "empty"
                                : "rooms";
                    } catch (Problem problem) {
                        return problem.code().name();
                    }
                }))
                .containsOnlyKeys("empty", "rooms", "UPSTREAM_ERROR");
    }

    private static RestReply read(RestCall call, int status, byte[] body) {
        return new ReplyReader(body, new Secrets(), bytes -> {}).read(call, status, 0);
    }
}
