package a2g.sidecar.app.boot;

import java.util.Objects;

/** The jar's version, from its manifest. */
public final class Version {
    private Version() {}

    public static String current() {
        return Objects.requireNonNullElse(Version.class.getPackage().getImplementationVersion(), "development");
    }
}
