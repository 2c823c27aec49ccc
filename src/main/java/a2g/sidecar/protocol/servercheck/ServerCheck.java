package a2g.sidecar.protocol.servercheck;

import a2g.sidecar.protocol.upstream.Upstream;
import a2g.sidecar.protocol.wire.RestReplies.Grant;
import a2g.sidecar.protocol.wire.Secrets;
import a2g.sidecar.protocol.wire.SignInFailure;
import a2g.sidecar.support.time.Time;
import java.io.PrintStream;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Signs in, runs every check, and prints what it finds. It joins nothing and spends nothing. */
public record ServerCheck(Upstream upstream, Secrets secrets, Time time, PrintStream out) {

    /** Says whether play could work. {@code limitsLoss} is whether the owner has set a limit on losses. */
    public boolean run(boolean limitsLoss) throws InterruptedException {
        out.println(
                "Signing in may end this wallet's other session, and with it its seats. Nothing is joined or spent.");
        out.println();
        CheckReport report = new CheckReport(out, secrets);
        String token = signIn(report).join();
        if (token != null) {
            boolean lossIsKnown = new RestChecks(upstream, token, report).run();
            boolean serverLimitsLoss = new SocketChecks(upstream, secrets, time, report).run(token);
            if (!lossIsKnown && (limitsLoss || serverLimitsLoss)) {
                report.failed("Loss limit", "one is set, and the transactions that it needs cannot be read");
            }
        }
        return report.close();
    }

    private CompletableFuture<@Nullable String> signIn(CheckReport report) {
        CompletableFuture<@Nullable String> token = new CompletableFuture<>();
        upstream.signIn(new Upstream.SignInListener() {
            @Override
            public void awaitingPerson() {
                report.failed(
                        "Sign-in",
                        "this command cannot take a person's signature. Set a key, or A2G_WALLET_THROWAWAY=true.");
                token.complete(null);
            }

            @Override
            public void granted(Grant grant) {
                report.worked("Sign-in", "a token was granted");
                token.complete(grant.token());
            }

            @Override
            public void failed(SignInFailure failed) {
                report.failed(
                        "Sign-in",
                        failed.failure().code() + ": " + failed.failure().message());
                token.complete(null);
            }
        });
        return token;
    }
}
