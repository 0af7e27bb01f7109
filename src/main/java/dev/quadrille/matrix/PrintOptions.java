package dev.quadrille.matrix;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.session.Output;

/** How matrices are printed. Each setter takes effect at once, for every thread, and returns these options. */
public final class PrintOptions {
    private static final int DEFAULT_DIGITS = 6;
    private static final int MAX_DIGITS = 17;
    private static final int DEFAULT_EDGE_ITEMS = 5;
    private static final int MAX_EDGE_ITEMS = 200;
    private static final int MAX_WIDTH = 100_000;
    private static final int USE_OUTPUT_WIDTH = 0;
    private static final PrintOptions CURRENT = new PrintOptions();

    private volatile int digits = DEFAULT_DIGITS;
    private volatile int edgeItems = DEFAULT_EDGE_ITEMS;
    private volatile int width = USE_OUTPUT_WIDTH;

    private PrintOptions() {}

    /** The options in effect. */
    public static PrintOptions current() {
        return CURRENT;
    }

    /**
     * The maximum number of digits after the decimal point.
     * {@snippet :
     * printOptions().digits(3)
     * }
     */
    public int digits() {
        return digits;
    }

    /** Sets the maximum number of digits after the decimal point to {@code count}, from 0 to 17. */
    public PrintOptions digits(int count) {
        digits = checkRange("digits", count, 0, MAX_DIGITS);
        return this;
    }

    /**
     * The number of rows or columns printed at each end of a long axis; an axis up to six times as long is printed in
     * full.
     * {@snippet :
     * printOptions().edgeItems(2)
     * }
     */
    public int edgeItems() {
        return edgeItems;
    }

    /** Sets the number of rows or columns printed at each end of a long axis to {@code count}, from 1 to 200. */
    public PrintOptions edgeItems(int count) {
        edgeItems = checkRange("edgeItems", count, 1, MAX_EDGE_ITEMS);
        return this;
    }

    /**
     * The line width in characters.
     * {@snippet :
     * printOptions().width(80)
     * }
     */
    public int width() {
        int configured = width;
        return configured == USE_OUTPUT_WIDTH ? Output.current().width() : configured;
    }

    /** Sets the line width to {@code characters}; 0 uses the terminal's width. */
    public PrintOptions width(int characters) {
        width = checkRange("width", characters, USE_OUTPUT_WIDTH, MAX_WIDTH);
        return this;
    }

    /**
     * Restores the defaults.
     * {@snippet :
     * printOptions().reset()
     * }
     */
    public PrintOptions reset() {
        return digits(DEFAULT_DIGITS).edgeItems(DEFAULT_EDGE_ITEMS).width(USE_OUTPUT_WIDTH);
    }

    @Override
    public String toString() {
        return "digits " + digits + ", edge items " + edgeItems + ", width " + width();
    }

    private static int checkRange(String option, int value, int lowest, int highest) {
        if (value < lowest || value > highest) {
            throw new QuadrilleException(
                    ErrorCode.BAD_ARGUMENT,
                    "printOptions",
                    option + " is " + value + " but must be from " + lowest + " to " + highest);
        }
        return value;
    }
}
