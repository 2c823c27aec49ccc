package a2g.sidecar.api.web;

import static a2g.sidecar.api.web.reply.Requests.query;
import static a2g.sidecar.api.web.reply.Responses.changing;

import a2g.sidecar.api.web.reply.LargeReplies;
import a2g.sidecar.api.web.reply.Requests;
import a2g.sidecar.api.web.reply.Responses;
import a2g.sidecar.play.runtime.Sidecar;
import a2g.sidecar.protocol.identity.Identity;
import a2g.sidecar.protocol.identity.PendingChallenge;
import a2g.sidecar.protocol.identity.SigningException;
import a2g.sidecar.protocol.wire.RestCall;
import a2g.sidecar.support.json.Json;
import a2g.sidecar.support.net.Threads;
import a2g.sidecar.support.problem.Code;
import a2g.sidecar.support.problem.Problem;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.web.reactive.function.server.ServerRequest;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.BooleanNode;

/** The server's wallet calls, and signing in by hand. */
@Configuration(proxyBeanMethods = false)
class WalletRoutes {
    @Bean
    RouteGroup walletRouter(LargeReplies large, Sidecar sidecar, Identity identity, Threads threads) {
        return routes -> routes.GET("/v1/wallet/balance", large.reading(request -> sidecar.wallet(RestCall.balance())))
                .GET("/v1/wallet/config", large.reading(request -> sidecar.wallet(RestCall.walletConfig())))
                .GET("/v1/wallet/transactions", large.reading(request -> sidecar.wallet(transactions(request))))
                .GET("/v1/auth/challenge", request -> Responses.json(200, challenge(identity)))
                .POST(
                        "/v1/auth/signature",
                        changing(
                                202,
                                (request, body) -> CompletableFuture.supplyAsync(
                                        () -> submit(identity, body), threads.workers())));
    }

    private static RestCall transactions(ServerRequest request) {
        Map<String, String> passedOn = new LinkedHashMap<>();
        for (String name : List.of("startDate", "endDate", "limit", "offset")) {
            String value = query(request, name);
            if (value != null) {
                passedOn.put(name, value);
            }
        }
        return RestCall.transactions(passedOn);
    }

    private static JsonNode challenge(Identity identity) {
        PendingChallenge pending = identity.pending();
        if (pending == null) {
            throw new Problem(
                    Code.NO_CHALLENGE, "Nothing awaits a signature. Ask when /v1/status is AWAITING_SIGNATURE.");
        }
        return Json.object()
                .put("message", pending.message())
                .put("address", pending.address())
                .put("expiresAt", pending.expiresAt().toString());
    }

    private static JsonNode submit(Identity identity, byte[] body) {
        String signature = Json.string(Requests.object(body).get("signature"));
        if (signature == null) {
            throw Requests.malformed("The body needs the signature as a string: {\"signature\": \"0x...\"}.");
        }
        try {
            identity.submit(signature);
            return Json.object().put("status", "accepted");
        } catch (SigningException e) {
            String detail = String.valueOf(e.getMessage());
            throw switch (e.code()) {
                case INVALID_SIGNATURE -> new Problem(Code.INVALID_SIGNATURE, detail);
                case CHALLENGE_EXPIRED -> new Problem(Code.INVALID_SIGNATURE, detail).with("expired", BooleanNode.TRUE);
                default -> new Problem(Code.NO_CHALLENGE, detail);
            };
        }
    }
}
