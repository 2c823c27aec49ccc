package a2g.sidecar.play.limits;

import java.math.BigDecimal;

/** The most that any seat uses of each limit on a seat, and the number of seats. */
public record Usage(BigDecimal stake, BigDecimal buyIn, int tables, int timeouts) {}
