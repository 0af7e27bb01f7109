package dev.quadrille.cluster.program;

import java.io.Serializable;
import java.lang.reflect.Constructor;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An {@link Operation} or a part of one, in which each size, offset and stride is a function of the block's row count. */
sealed interface ValueTemplate extends Serializable {
    @Nullable
    Object instantiate(long rowCount);

    /** The template that gives {@code first} for {@link BlockTrace#FIRST_ROWS} and {@code second} for the other trace. */
    static ValueTemplate fit(@Nullable Object first, @Nullable Object second) {
        return switch (first) {
            case Long number when second instanceof Long other -> Affine.fit(number, other);
            case List<?> items
            when second instanceof List<?> others ->
                new ListOf(IntStream.range(0, items.size())
                        .mapToObj(index -> fit(items.get(index), others.get(index)))
                        .toList());
            case Record value
            when value.getClass().isInstance(second) ->
                new RecordOf(
                        value.getClass(),
                        Stream.of(value.getClass().getRecordComponents())
                                .map(component ->
                                        fit(readComponent(component, value), readComponent(component, second)))
                                .toList());
            case null, default -> new Literal((Serializable) first);
        };
    }

    private static @Nullable Object readComponent(RecordComponent component, @Nullable Object value) {
        try {
            return component.getAccessor().invoke(value);
        } catch (ReflectiveOperationException failure) {
            throw new IllegalStateException("cannot read " + component, failure);
        }
    }

    /** An enum constant, a string, a boolean or null. */
    record Literal(@Nullable Serializable value) implements ValueTemplate {
        @Override
        public @Nullable Object instantiate(long rowCount) {
            return value;
        }
    }

    /** {@code offset + slope * rowCount}. */
    record Affine(long offset, long slope) implements ValueTemplate {
        static Affine fit(long first, long second) {
            long slope = (second - first) / (BlockTrace.SECOND_ROWS - BlockTrace.FIRST_ROWS);
            return new Affine(first - slope * BlockTrace.FIRST_ROWS, slope);
        }

        @Override
        public Long instantiate(long rowCount) {
            return offset + slope * rowCount;
        }
    }

    record ListOf(List<ValueTemplate> items) implements ValueTemplate {
        @Override
        public Object instantiate(long rowCount) {
            return items.stream().map(item -> item.instantiate(rowCount)).toList();
        }
    }

    record RecordOf(Class<?> type, List<ValueTemplate> components) implements ValueTemplate {
        private static final ClassValue<Constructor<?>> CONSTRUCTORS = new ClassValue<>() {
            @Override
            protected Constructor<?> computeValue(Class<?> type) {
                try {
                    return type.getConstructor(Stream.of(type.getRecordComponents())
                            .map(RecordComponent::getType)
                            .toArray(Class<?>[]::new));
                } catch (NoSuchMethodException failure) {
                    throw new IllegalStateException(type + " has no public canonical constructor", failure);
                }
            }
        };

        @Override
        public Object instantiate(long rowCount) {
            @Nullable Object[] arguments = new Object[components.size()];
            for (int index = 0; index < arguments.length; index++) {
                arguments[index] = components.get(index).instantiate(rowCount);
            }
            try {
                return CONSTRUCTORS.get(type).newInstance(arguments);
            } catch (ReflectiveOperationException failure) {
                throw new IllegalStateException("cannot create " + type, failure);
            }
        }
    }
}
