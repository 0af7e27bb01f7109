package dev.quadrille.matrix.indexing;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.matrix.Range;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Parses selections in Python's slice syntax, such as {@code "1:-1, ::2"}. */
public final class SliceParser {
    private static final int MAX_FIELDS = 3;

    private static final int CACHE_SIZE = 256;

    /** The selection that {@code text} makes in a {@code rows x cols} matrix. */
    private record Parsed(String text, long rows, long cols, BlockSelection selection) {}

    /** A loop parses the same few literals in each iteration. Entries are immutable, so threads may race. */
    private static final @Nullable Parsed[] CACHE = new Parsed[CACHE_SIZE];

    private final String operation;
    private final String text;
    private final long[] shape;

    /** The indices that one comma-separated part selects, and whether it is a single integer. */
    public record Selector(AxisSlice slice, boolean isIndex) {}

    private SliceParser(String operation, String text, long[] shape) {
        this.operation = operation;
        this.text = text;
        this.shape = shape;
    }

    /** Parses {@code text} for the two axes of {@code input}. */
    public static BlockSelection parse(String operation, String text, Node input) {
        int slot = (int) (text.hashCode() + 61 * input.rows() + input.cols()) & (CACHE_SIZE - 1);
        Parsed cached = CACHE[slot];
        if (cached == null || cached.rows != input.rows() || cached.cols != input.cols() || !cached.text.equals(text)) {
            List<Selector> selectors = parseAxes(operation, text, new long[] {input.rows(), input.cols()});
            BlockSelection selection = new BlockSelection(
                    selectors.get(0).slice(), selectors.get(1).slice());
            cached = new Parsed(text, input.rows(), input.cols(), selection);
            CACHE[slot] = cached;
        }
        return cached.selection;
    }

    /** Returns one selector per axis of {@code shape}. An ellipsis, or else the end, stands for the unlisted axes. */
    public static List<Selector> parseAxes(String operation, String text, long[] shape) {
        SliceParser parser = new SliceParser(operation, text, shape);
        String[] parts = text.split(",", -1);
        List<Selector> selectors = new ArrayList<>(shape.length);
        boolean hasEllipsis = false;
        for (int index = 0; index < parts.length; index++) {
            if (!hasEllipsis && parts[index].strip().equals("...")) {
                hasEllipsis = true;
                parser.appendFullAxes(selectors, shape.length - (parts.length - 1 - index));
            } else if (selectors.size() == shape.length) {
                throw parser.createSyntaxError("it has more parts than the " + shape.length + " axes of the matrix");
            } else {
                selectors.add(
                        new Selector(parser.parseSlice(parts[index], selectors.size()), parts[index].indexOf(':') < 0));
            }
        }
        parser.appendFullAxes(selectors, shape.length);
        return selectors;
    }

    private void appendFullAxes(List<Selector> selectors, int endAxis) {
        while (selectors.size() < endAxis) {
            selectors.add(new Selector(AxisSlice.full(shape[selectors.size()]), false));
        }
    }

    private AxisSlice parseSlice(String part, int axis) {
        String[] fields = part.split(":", -1);
        if (fields.length == 1) {
            return AxisSlice.single(IndexChecks.resolveAlong(operation, parseIndex(part), axis, shape));
        }
        if (fields.length > MAX_FIELDS) {
            throw createSyntaxError("it has too many colons");
        }
        long step = fields.length < MAX_FIELDS || fields[2].isBlank() ? 1 : parseIndex(fields[2]);
        if (step == 0) {
            throw createSyntaxError("a step cannot be 0");
        }
        long size = shape[axis];
        long lowest = step > 0 ? 0 : -1;
        long highest = size + lowest;
        long start = fields[0].isBlank() ? (step > 0 ? lowest : highest) : parseBound(fields[0], size, lowest);
        long stop = fields[1].isBlank() ? (step > 0 ? highest : lowest) : parseBound(fields[1], size, lowest);
        return new AxisSlice(start, step, Range.of(start, stop, step).size());
    }

    private long parseBound(String field, long size, long lowest) {
        long index = parseIndex(field);
        return Math.clamp(index < 0 ? index + size : index, lowest, size + lowest);
    }

    private long parseIndex(String field) {
        try {
            return Long.parseLong(field.strip());
        } catch (NumberFormatException notAnInteger) {
            throw createSyntaxError("\"" + field.strip() + "\" is not an index");
        }
    }

    private QuadrilleException createSyntaxError(String cause) {
        return new QuadrilleException(
                ErrorCode.BAD_INTERVAL,
                operation,
                "cannot parse \"" + text + "\": " + cause
                        + "; give each axis as index or start:stop:step, separated by commas");
    }
}
