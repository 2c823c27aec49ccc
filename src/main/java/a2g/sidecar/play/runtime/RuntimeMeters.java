package a2g.sidecar.play.runtime;

import a2g.sidecar.support.problem.Code;

/** What the runtime measures beside its events. */
public interface RuntimeMeters {
    void actionRejected(Code code);

    /** How long a batch's first task waited until the batch was done. */
    void delay(long nanos);
}
