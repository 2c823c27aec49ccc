package a2g.sidecar.house.account;

import a2g.sidecar.games.wire.Refusal;
import java.time.Instant;
import java.util.regex.Pattern;
import org.web3j.crypto.Keys;

/** The challenges that are out. Each lasts five minutes and may be answered once. */
public final class Challenges {
    private static final long LIFE_MILLIS = 5 * 60_000L;
    private static final int MAX_OUT = 10_000;
    private static final Pattern ADDRESS = Pattern.compile("0x\\p{XDigit}{40}");
    private static final Pattern AUTHORITY = Pattern.compile("(\\[[\\p{XDigit}:.]{2,45}]|[\\w.~-]{1,253})(:\\d{1,5})?");

    private final BoundedMap<String, Challenge> out = new BoundedMap<>(MAX_OUT);
    private final RandomIds secrets;

    public Challenges(RandomIds secrets) {
        this.secrets = secrets;
    }

    /** The domain is the request's Host header, so the house works under whatever name it is reached by. */
    public Challenge issue(String domain, String address, long now) {
        if (!AUTHORITY.matcher(domain).matches()) {
            throw new Refusal(
                    "INVALID_REQUEST", "The Host header must be a host name or address, with or without a port.");
        }
        if (!ADDRESS.matcher(address).matches()) {
            throw new Refusal("INVALID_REQUEST", "address must be 0x and 40 hex digits.");
        }
        String wallet = Keys.toChecksumAddress(address);
        String nonce = secrets.hex(16);
        String message = String.join(
                "\n",
                domain + " wants you to sign in with your Ethereum account:",
                wallet,
                "",
                "Sign in to the practice house. It has only play money.",
                "",
                "URI: http://" + domain,
                "Version: 1",
                "Chain ID: 1",
                "Nonce: " + nonce,
                "Issued At: " + Instant.ofEpochMilli(now),
                "Expiration Time: " + Instant.ofEpochMilli(now + LIFE_MILLIS));
        Challenge challenge = new Challenge(wallet, nonce, message, now + LIFE_MILLIS);
        out.putIfAbsent(nonce, challenge);
        return challenge;
    }

    /** Uses the nonce up, whatever comes of the signature. */
    public Challenge claim(String nonce, String address, long now) {
        Challenge challenge = out.remove(nonce);
        if (challenge == null
                || now >= challenge.expiresAt()
                || !challenge.address().equalsIgnoreCase(address)) {
            throw new Refusal(
                    "AUTH_INVALID",
                    "The nonce is unknown, used, expired or another wallet's. Ask for a new challenge.");
        }
        return challenge;
    }
}
