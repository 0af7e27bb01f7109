package dev.quadrille.io.workspace;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One value in the manifest. Each type uses some of the fields, and the others are null.
 *
 * @param type a Java type's simple name, or Tablesaw's name of a column type
 * @param text a scalar's value, or the name of a table or column
 * @param member the name of the array that holds a matrix or a numeric column
 * @param items the items of a list, the alternating keys and values of a map, or the columns of a table
 * @param texts the values of a column that is not numeric, with null for a missing one
 */
record StoredValue(
        @Nullable String type,
        @Nullable String text,
        @Nullable String member,
        @Nullable List<String> rowNames,
        @Nullable List<String> columnNames,
        @Nullable List<StoredValue> items,
        @Nullable List<@Nullable String> texts) {}
