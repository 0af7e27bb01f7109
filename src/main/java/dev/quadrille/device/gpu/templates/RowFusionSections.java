package dev.quadrille.device.gpu.templates;

import org.jspecify.annotations.Nullable;

/** The code sections of a row fusion kernel, and the loops over a lane's elements. */
final class RowFusionSections {
    /** The subscript of the current element in a lane's arrays, inside {@link #emitElementLoop}. */
    static final String ELEMENT_SUBSCRIPT = "[k * WIDTH + v]";

    /** Runs before the first row. */
    final StringBuilder prologue = new StringBuilder();

    /** Runs before the column loop of each row. */
    final StringBuilder rowPrologue = new StringBuilder();

    /** All loads of a tile precede its arithmetic, so that their latencies overlap. */
    final StringBuilder loads = new StringBuilder();

    final StringBuilder arithmetic = new StringBuilder();

    /** Runs after the column loop of each row. */
    final StringBuilder rowEpilogue = new StringBuilder();

    /** Runs after the last row. */
    final StringBuilder epilogue = new StringBuilder();

    /**
     * Emits a loop that runs {@code code} for each vector {@code k} of a lane that satisfies {@code condition}. The
     * vector starts at column {@code vectorCol}.
     */
    static String emitVectorLoop(String condition, String code) {
        return """
                UNROLL for (int k = 0; k < VECTORS; k++) {
                  const Index vectorCol = first + k * lanes * WIDTH;
                  if (%s) {
                    %s
                  }
                }
                """.formatted(condition, code);
    }

    /** Emits a loop that runs {@code code} for each element of a vector, with {@code col} set to its column. */
    static String emitElementLoop(String code) {
        return "UNROLL for (int v = 0; v < WIDTH; v++) {\nconst Index col = vectorCol + v;\n" + code + "}\n";
    }

    /**
     * Joins the sections into the kernel's body.
     *
     * @param columnLoopEnd the variable at which the column loop ends, or null for no column loop
     * @param hasRowLoop whether a subgroup may process several rows. Values hoisted out of that loop cost many
     * registers
     */
    String assembleBody(@Nullable String columnLoopEnd, boolean hasRowLoop) {
        String tile = loads.toString() + arithmetic;
        String start = "(GROUP_X * VECTORS * lanes + lane) * WIDTH";
        String columnLoop = "for (Index first = %s; first < %s; first += GROUPS_X * VECTORS * lanes * WIDTH) {\n%s}";
        return """
                const int lane = THREAD & (lanes - 1), subgroup = THREAD / lanes, subgroups = GROUP / lanes;
                %s
                %s
                %s
                  const Index row = firstRow + subgroup;
                  const bool inBounds = row < rows;
                  %s
                  %s
                  %s
                }
                %s
                """.formatted(
                        columnLoopEnd == null ? "const Index first = " + start + ";" : "",
                        prologue,
                        hasRowLoop
                                ? "for (Index firstRow = GROUP_Y * subgroups; firstRow < rows;"
                                        + " firstRow += GROUPS_Y * subgroups) {"
                                : "{\nconst Index firstRow = GROUP_Y * subgroups;",
                        rowPrologue,
                        columnLoopEnd == null ? tile : columnLoop.formatted(start, columnLoopEnd, tile),
                        rowEpilogue,
                        epilogue);
    }
}
