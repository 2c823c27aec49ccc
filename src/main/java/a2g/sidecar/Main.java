package a2g.sidecar;

public final class Main {
    private Main() {}

    public static void main(String[] args) {}
}
