package a2g.sidecar.api.web;

import org.jspecify.annotations.Nullable;

/** The token that lifts a pause. Its value is null where there is none, which is only with a throwaway key. */
public record OwnerToken(@Nullable String value) {
    @Override
    public String toString() {
        return "OwnerToken[hidden]";
    }
}
