package a2g.sidecar.json;

/** Makes text from a server or an agent safe to put in an error message or a log line. */
public final class Text {
    private static final int MAX_LENGTH = 500;

    private Text() {}

    /** One line of at most 500 characters. */
    public static String oneLine(String text) {
        StringBuilder line = new StringBuilder();
        text.codePoints().limit(MAX_LENGTH).forEach(point -> line.appendCodePoint(isPlain(point) ? point : ' '));
        return line.length() < text.length() ? line + "..." : line.toString();
    }

    private static boolean isPlain(int point) {
        return switch (Character.getType(point)) {
            case Character.CONTROL,
                    Character.FORMAT,
                    Character.SURROGATE,
                    Character.LINE_SEPARATOR,
                    Character.PARAGRAPH_SEPARATOR -> false;
            default -> true;
        };
    }
}
