package a2g.sidecar.games.cards;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import org.web3j.crypto.Hash;

/** The random numbers that a seed gives, by the method in each spec's Fairness section. */
public final class Draws {
    private static final long WORDS = 1L << 32;

    private final String seed;
    private ByteBuffer block = ByteBuffer.allocate(0);
    private int blocks;

    public Draws(String seed) {
        this.seed = seed;
    }

    /** A number from 0 to {@code bound - 1}, each as likely as the next. */
    public int below(int bound) {
        long unbiased = WORDS - WORDS % bound;
        while (true) {
            if (!block.hasRemaining()) {
                block = ByteBuffer.wrap(sha256(seed + ":" + blocks++));
            }
            long word = Integer.toUnsignedLong(block.getInt());
            if (word < unbiased) {
                return (int) (word % bound);
            }
        }
    }

    public static String sha256Hex(String text) {
        return HexFormat.of().formatHex(sha256(text));
    }

    private static byte[] sha256(String text) {
        return Hash.sha256(text.getBytes(StandardCharsets.UTF_8));
    }
}
