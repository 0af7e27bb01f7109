package dev.quadrille.session;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The destination of user-visible output. Each front end installs its own; the default is standard output. */
public interface Output {
    /** The line width in characters when the terminal's width is unknown. */
    int DEFAULT_WIDTH = 120;

    /** Writes {@code text} and a line terminator. */
    void print(String text);

    /** Displays {@code value} in the richest format that the front end supports, by default its {@code toString()}. */
    default void show(Object value) {
        print(value.toString());
    }

    /** Displays {@code value}, replacing the previous output with the same {@code name} if the front end can. */
    default void update(String name, Object value) {
        show(value);
    }

    /** Draws or redraws the progress bar. Callers report progress through {@link Progress}. */
    default void showProgress(Progress.Status status) {}

    /** Removes the progress bar, if there is one. */
    default void hideProgress() {}

    /** The line width in characters; in a terminal, the launcher sets {@code COLUMNS}. */
    default int width() {
        String columns = System.getenv("COLUMNS");
        return columns != null && columns.matches("[1-9]\\d{1,3}") ? Integer.parseInt(columns) : DEFAULT_WIDTH;
    }

    /** The output of the running front end. */
    static Output current() {
        return InstalledOutput.get();
    }

    /** Runs {@code action} with {@code output} as the destination for this thread. */
    static <T extends @Nullable Object> T callWith(Output output, Supplier<T> action) {
        return ScopedValue.where(InstalledOutput.OVERRIDE, output).call(action::get);
    }

    /** Makes {@code output} the destination for every thread, and returns the one that it replaces. */
    static Output install(Output output) {
        return InstalledOutput.replace(output);
    }
}
