package dev.quadrille.session;

import java.time.Duration;
import java.util.Iterator;
import java.util.Locale;
import java.util.function.LongSupplier;

/**
 * Counts the steps of a long task, and has the front end draw a progress bar after one second. Any thread may advance
 * it.
 *
 * <p>{@link #advance} draws the bar and there is no timer, so an abandoned task leaves no thread running.
 */
public final class Progress implements AutoCloseable {
    private static final long INITIAL_DELAY_NANOS = Duration.ofSeconds(1).toNanos();
    private static final long REDRAW_NANOS = Duration.ofMillis(100).toNanos();

    /** A snapshot of the progress. {@code label} may be user-supplied text, or empty. */
    public record Status(String label, long done, long total, Duration elapsed) {
        /** The completed fraction, from 0 to 1. */
        public double fraction() {
            return total <= 0 ? 1 : Math.clamp((double) done / total, 0, 1);
        }

        /** Formats the counts and times, such as {@code 25%  50/200  0:03, 0:09 left}. */
        public String formatCounts() {
            String elapsedText = "%d%%  %d/%d  %s"
                    .formatted((int) (100 * fraction()), done, total, formatDuration(elapsed.toSeconds()));
            double secondsLeft = elapsed.toMillis() / 1000.0 * (1 - fraction()) / fraction();
            return done == 0
                    ? elapsedText
                    : elapsedText + ", " + formatDuration((long) Math.ceil(secondsLeft)) + " left";
        }

        private static String formatDuration(long seconds) {
            return String.format(Locale.ROOT, "%d:%02d", seconds / 60, seconds % 60);
        }
    }

    private final String label;
    private final long total;
    private final Output output;
    private final LongSupplier nanoClock;
    private final long start;
    private long done;
    private long nextDrawNanos = INITIAL_DELAY_NANOS;
    private boolean drawn;

    Progress(String label, long total, Output output, LongSupplier nanoClock) {
        this.label = label;
        this.total = total;
        this.output = output;
        this.nanoClock = nanoClock;
        this.start = nanoClock.getAsLong();
    }

    /** Starts tracking a task of {@code total} steps. */
    public static Progress start(String label, long total) {
        return new Progress(label, total, Output.current(), System::nanoTime);
    }

    /** Wraps {@code items}, which has {@code count} entries, so that iterating over it reports one step per item. The user asked for this bar, so it appears sooner. */
    public static <T> Iterable<T> trackIterable(String label, Iterable<T> items, long count) {
        return () -> {
            Progress progress = start(label, count);
            progress.nextDrawNanos = REDRAW_NANOS;
            return progress.trackIterator(items.iterator());
        };
    }

    /** Records one completed step. */
    public synchronized void advance() {
        done++;
        long elapsed = nanoClock.getAsLong() - start;
        if (elapsed >= nextDrawNanos && done < total) {
            nextDrawNanos = elapsed + REDRAW_NANOS;
            drawn = true;
            output.showProgress(new Status(label, done, total, Duration.ofNanos(elapsed)));
        }
    }

    /** Removes the bar. */
    @Override
    public synchronized void close() {
        if (drawn) {
            drawn = false;
            output.hideProgress();
        }
    }

    <T> Iterator<T> trackIterator(Iterator<T> items) {
        return new Iterator<>() {
            private boolean hasStarted;

            @Override
            public boolean hasNext() {
                boolean hasMore = items.hasNext();
                if (!hasMore) {
                    close();
                }
                return hasMore;
            }

            /** An item counts as completed when the next one is requested. */
            @Override
            public T next() {
                if (hasStarted) {
                    advance();
                }
                hasStarted = true;
                return items.next();
            }
        };
    }
}
