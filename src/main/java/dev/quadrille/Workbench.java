package dev.quadrille;

import dev.quadrille.functions.SessionFunctions;

/**
 * Every free function that users type, for {@code import static dev.quadrille.Workbench.*}.
 *
 * <p>The functions are inherited from a chain of classes with one topic each, so that one import brings them all.
 */
public final class Workbench extends SessionFunctions {
    private Workbench() {}
}
