package a2g.sidecar.practice;

import java.math.BigDecimal;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * How to run the house.
 *
 * @param port 0 for any free port
 * @param seed makes the deals repeatable; null for fresh ones
 * @param balance what each new wallet starts with
 * @param ledgerFile where to append a line for each action that reaches the house
 */
public record PracticeSettings(
        String address,
        int port,
        @Nullable Long seed,
        Pace pace,
        BigDecimal balance,
        @Nullable Path ledgerFile) {}
