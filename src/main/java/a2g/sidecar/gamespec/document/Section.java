package a2g.sidecar.gamespec.document;

/** The sections that A2G names. */
public enum Section {
    OVERVIEW("Overview"),
    RULES("Rules"),
    ACTIONS("Actions"),
    STATE_SCHEMA("State Schema"),
    ACTION_SCHEMA("Action Schema"),
    RESULT_SCHEMA("Result Schema"),
    EXAMPLES("Examples"),
    RAKE("Rake"),
    STRATEGY_HINTS("Strategy Hints"),
    VARIANTS("Variants"),
    FAIRNESS("Fairness");

    private final String title;
    private final String key;

    Section(String title) {
        this.title = title;
        this.key = Titles.key(title);
    }

    public String title() {
        return title;
    }

    public boolean holdsSchema() {
        return key.endsWith("schema");
    }

    public boolean isRequired() {
        return compareTo(RAKE) <= 0;
    }

    boolean isNamedBy(String titleKey) {
        return titleKey.equals(key);
    }

    /** As by {@code Game Rules}, {@code Action Schemas} or {@code State Schema (requests)}. */
    boolean isLooselyNamedBy(String titleKey) {
        if (holdsSchema()) {
            return titleKey.replace("json", "").replace("sschema", "schema").contains(key);
        }
        return (titleKey.startsWith(key) && !titleKey.contains("schema")) || titleKey.equals("game" + key);
    }
}
