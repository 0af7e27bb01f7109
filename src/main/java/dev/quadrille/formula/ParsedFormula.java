package dev.quadrille.formula;

import java.util.Collections;
import java.util.List;
import java.util.Set;

/**
 * The syntax tree of a formula's text.
 *
 * @param names every identifier in the text
 */
record ParsedFormula(List<FormulaStatement> statements, Set<String> names) {
    private static final Set<String> NUMPY_MARKERS = Set.of("np", "numpy", "scipy", "None");

    /** Whether the text selects NumPy's rules wherever they differ from those of two-dimensional matrices. */
    boolean hasNumPyMarker() {
        return !Collections.disjoint(names, NUMPY_MARKERS);
    }
}
