package dev.quadrille.shell;

import java.util.AbstractMap;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A read-only view of variables by name, whose lookups take constant time however many there are. */
final class VariableMap extends AbstractMap<String, @Nullable Object> {
    private final Predicate<String> isDeclared;
    private final Function<String, @Nullable Object> reader;
    private final Supplier<Stream<String>> names;

    VariableMap(
            Predicate<String> isDeclared, Function<String, @Nullable Object> reader, Supplier<Stream<String>> names) {
        this.isDeclared = isDeclared;
        this.reader = reader;
        this.names = names;
    }

    @Override
    public boolean containsKey(Object key) {
        return key instanceof String name && isDeclared.test(name);
    }

    @Override
    public @Nullable Object get(Object key) {
        return key instanceof String name ? reader.apply(name) : null;
    }

    @Override
    public Set<Map.Entry<String, @Nullable Object>> entrySet() {
        Map<String, @Nullable Object> snapshot = new LinkedHashMap<>();
        names.get().forEach(name -> snapshot.put(name, reader.apply(name)));
        return Collections.unmodifiableSet(snapshot.entrySet());
    }
}
