package dev.quadrille.display;

import dev.quadrille.matrix.Matrix;
import dev.quadrille.session.TerminalSanitizer;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Matrices that are displayed in a vertical sequence, each with an optional name. */
record MatrixGroup(List<Map.Entry<String, Matrix>> members) {
    /** Larger collections are displayed with their own {@code toString()}. */
    private static final int MAX_MEMBERS = 20;

    /** Returns the group if {@code value} is a list or map of 1 to {@code MAX_MEMBERS} matrices, otherwise empty. */
    static Optional<MatrixGroup> from(Object value) {
        return switch (value) {
            case List<?> list
            when isSmallMatrixCollection(list) ->
                Optional.of(new MatrixGroup(
                        list.stream().map(item -> Map.entry("", (Matrix) item)).toList()));
            case Map<?, ?> map
            when isSmallMatrixCollection(map.values()) ->
                Optional.of(new MatrixGroup(map.entrySet().stream()
                        .map(entry -> Map.entry(String.valueOf(entry.getKey()), (Matrix) entry.getValue()))
                        .toList()));
            default -> Optional.empty();
        };
    }

    String toText(Function<Matrix, String> formatter) {
        return members.stream()
                .map(member -> formatLabel(member.getKey()) + formatter.apply(member.getValue()))
                .collect(Collectors.joining("\n"));
    }

    String toHtml() {
        return members.stream()
                .map(member -> HtmlTable.of(member.getKey(), member.getValue()))
                .collect(Collectors.joining());
    }

    private static String formatLabel(String name) {
        return name.isEmpty() ? "" : TerminalSanitizer.sanitize(name) + ": ";
    }

    private static boolean isSmallMatrixCollection(Collection<?> items) {
        return !items.isEmpty() && items.size() <= MAX_MEMBERS && items.stream().allMatch(Matrix.class::isInstance);
    }
}
