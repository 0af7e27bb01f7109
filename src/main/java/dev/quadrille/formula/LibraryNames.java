package dev.quadrille.formula;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;

/** The tables of {@link NumPyLibrary}'s synonyms, and of what replaces the names that it lacks. */
final class LibraryNames {
    private LibraryNames() {}

    /** Passes each alias and the path of its function to {@code action}. */
    static void forEachAlias(BiConsumer<String, String> action) {
        readTable("aliases.txt")
                .forEach((alias, target) -> action.accept(alias, target.replace("*", getLastName(alias))));
    }

    /** Returns the advice for a missing function or module, or for the module that would have it. */
    static Optional<String> findReplacement(String path) {
        Map<String, String> replacements = readTable("replacements.txt");
        return Optional.ofNullable(replacements.getOrDefault(
                        path, replacements.get(path.substring(0, path.lastIndexOf('.') + 1) + "*")))
                .or(() -> Optional.ofNullable(replacements.get(path.split("\\.", 2)[0])));
    }

    private static String getLastName(String path) {
        return path.substring(path.lastIndexOf('.') + 1);
    }

    /** A line has a module's prefix, names in that module, a colon and their value. */
    private static Map<String, String> readTable(String resource) {
        Map<String, String> table = new HashMap<>();
        for (String line : InterpretedFunctions.readResource(resource).split("\n", 0)) {
            if (!line.startsWith("#")) {
                String[] fields = line.split(": ", 2);
                String[] names = fields[0].split(" ", 0);
                String prefix = names[0].endsWith(".") ? names[0] : "";
                for (int i = prefix.isEmpty() ? 0 : 1; i < names.length; i++) {
                    table.put(prefix + names[i], fields[1].strip());
                }
            }
        }
        return table;
    }
}
