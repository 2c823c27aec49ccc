package a2g.sidecar.play.runtime.connection;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.UUID;
import java.util.random.RandomGenerator;
import org.web3j.crypto.Hash;

/** Every id that we make. */
public final class Ids {
    private final String epoch;
    private String salt;
    private long made;

    public Ids(RandomGenerator secure) {
        epoch = HexFormat.of().toHexDigits(secure.nextLong());
        salt = HexFormat.of().toHexDigits(secure.nextLong()) + HexFormat.of().toHexDigits(secure.nextLong());
    }

    /** Tells this run of the process from every other. */
    public String epoch() {
        return epoch;
    }

    public String salt() {
        return salt;
    }

    public void salt(String saved) {
        salt = saved;
    }

    public String unique() {
        return epoch + "-" + Long.toString(++made, Character.MAX_RADIX);
    }

    /** A version 4 UUID whose random bits are the hash of a secret, saved salt and the name. */
    public String messageId(String name) {
        ByteBuffer hash = ByteBuffer.wrap(Hash.sha256((salt + name).getBytes(StandardCharsets.UTF_8)));
        long high = (hash.getLong() & ~0xf000L) | 0x4000L;
        long low = (hash.getLong() >>> 2) | Long.MIN_VALUE;
        return new UUID(high, low).toString();
    }
}
