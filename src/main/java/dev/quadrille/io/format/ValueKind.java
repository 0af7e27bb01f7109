package dev.quadrille.io.format;

/** The kind of values in a table's column, which determines their Java class. */
public enum ValueKind {
    /** {@code Double} for a floating type, and otherwise the {@code Long} bits of the element. */
    NUMBER,
    /** {@code Boolean}. */
    BOOLEAN,
    /** {@code String}. */
    TEXT,
    /** {@code LocalDate}. */
    DATE,
    /** {@code LocalDateTime}. */
    DATE_TIME,
    /** {@code Instant}. */
    INSTANT,
    /** {@code LocalTime}. */
    TIME
}
