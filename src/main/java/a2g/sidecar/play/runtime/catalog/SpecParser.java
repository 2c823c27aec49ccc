package a2g.sidecar.play.runtime.catalog;

import a2g.sidecar.gamespec.GameSpec;
import a2g.sidecar.gamespec.fault.InvalidSpecException;

/** {@link GameSpec#parse}, or in the simulation something quicker. */
public interface SpecParser {
    GameSpec parse(String markdown) throws InvalidSpecException;
}
