package dev.quadrille.io.format;

import dev.quadrille.graph.ErrorCode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Selects a matrix by name in a file that contains several. */
public final class MemberSelector {
    private MemberSelector() {}

    /**
     * Returns {@code name} if it is among {@code names}, or the only name if {@code name} is null. Otherwise throws.
     */
    public static String selectName(InputFile file, List<String> names, @Nullable String name) {
        if (name == null && names.size() == 1) {
            return names.getFirst();
        }
        if (name != null && names.contains(name)) {
            return name;
        }
        String problem = name == null ? "" : "no member is named " + Excerpt.of(name) + "; ";
        String choices = names.isEmpty()
                ? "the file contains no matrices"
                : "the file contains " + Excerpt.ofAll(names)
                        + "; read one with load(path, name), or all with loadAll(path)";
        throw file.createError(ErrorCode.BAD_ARGUMENT, problem + choices);
    }
}
