package dev.quadrille.session;

/** Holds the current {@link Output}, since an interface can have no private field. */
final class InstalledOutput {
    // A lambda, not a method reference, so that it follows System.setOut.
    private static volatile Output current = text -> System.out.println(text);

    static final ScopedValue<Output> OVERRIDE = ScopedValue.newInstance();

    private InstalledOutput() {}

    static Output get() {
        return OVERRIDE.orElse(current);
    }

    static synchronized Output replace(Output output) {
        Output previous = current;
        current = output;
        return previous;
    }
}
