package dev.quadrille.formula;

/** Python's singletons. */
enum PythonConstant {
    NONE("None"),
    ELLIPSIS("...");

    private final String text;

    PythonConstant(String text) {
        this.text = text;
    }

    @Override
    public String toString() {
        return text;
    }
}
