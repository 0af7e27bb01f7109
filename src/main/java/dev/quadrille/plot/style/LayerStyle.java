package dev.quadrille.plot.style;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The style properties that the user set on a layer. Each has one value for all series, or one for each series. */
public final class LayerStyle {
    public static final LayerStyle EMPTY = new LayerStyle(Map.of());

    private final Map<StyleProperty<?>, List<?>> valuesByProperty;

    private LayerStyle(Map<StyleProperty<?>, List<?>> valuesByProperty) {
        this.valuesByProperty = valuesByProperty;
    }

    /** Returns a copy in which {@code property} has {@code values}; an empty list unsets it. */
    public <T> LayerStyle with(StyleProperty<T> property, List<T> values) {
        Map<StyleProperty<?>, List<?>> copy = new HashMap<>(valuesByProperty);
        copy.put(property, List.copyOf(values));
        return new LayerStyle(copy);
    }

    /** Returns the values of {@code property}; empty if it is unset. */
    @SuppressWarnings("unchecked") // with() stores only values of the property's type
    public <T> List<T> getAll(StyleProperty<T> property) {
        return (List<T>) valuesByProperty.getOrDefault(property, List.of());
    }

    public <T> Optional<T> get(StyleProperty<T> property, int series) {
        List<T> values = getAll(property);
        return values.isEmpty() ? Optional.empty() : Optional.of(values.get(series % values.size()));
    }
}
