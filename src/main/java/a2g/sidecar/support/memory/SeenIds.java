package a2g.sidecar.support.memory;

import a2g.sidecar.support.json.Fingerprint;

/** The latest 16,384 message ids, each as a fingerprint, so that a long id costs no more than a short one. */
public final class SeenIds {
    private static final int REMEMBERED = 1 << 14;

    private final long salt;
    private Recent<Boolean> prints = new Recent<>(REMEMBERED);

    /** The salt keeps a server from choosing ids that collide. */
    public SeenIds(long salt) {
        this.salt = salt;
    }

    public boolean contains(String id) {
        return prints.get(print(id)) != null;
    }

    /** Says whether it is new. */
    public boolean add(String id) {
        boolean isNew = !contains(id);
        prints.put(print(id), true);
        return isNew;
    }

    public void clear() {
        prints = new Recent<>(REMEMBERED);
    }

    private String print(String id) {
        return Long.toHexString(Fingerprint.text(salt, id));
    }
}
