package dev.quadrille.session;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.junit.jupiter.api.Test;

class ProgressTest implements Output {
    private final List<String> printedLines = new ArrayList<>();
    private long nanos;

    @Override
    public void print(String text) {
        printedLines.add(text);
    }

    @Override
    public void showProgress(Progress.Status status) {
        print(status.formatCounts());
    }

    @Override
    public void hideProgress() {
        print("hidden");
    }

    @Test
    void taskUnderOneSecondShowsNoBar() {
        runTask(9, Duration.ofMillis(100));
        assertThat(printedLines).isEmpty();
    }

    @Test
    void longTaskShowsRemainingTimeThenRemovesBar() {
        runTask(4, Duration.ofSeconds(30));
        assertThat(printedLines)
                .containsExactly(
                        "25%  1/4  0:30, 1:30 left",
                        "50%  2/4  1:00, 1:00 left", "75%  3/4  1:30, 0:30 left", "hidden");
    }

    @Test
    void fastStepsRedrawTenTimesPerSecond() {
        runTask(2000, Duration.ofMillis(1));
        assertThat(printedLines).hasSize(10 + 1).startsWith("50%  1000/2000  0:01, 0:01 left");
    }

    @Test
    void iteratorYieldsEveryItemAndCountsCompletedOnes() {
        Iterator<String> items = new Progress("", 2, this, () -> nanos)
                .trackIterator(List.of("a", "b").iterator());
        while (items.hasNext()) {
            print(items.next());
            nanos += Duration.ofSeconds(2).toNanos();
        }
        assertThat(printedLines).containsExactly("a", "50%  1/2  0:02, 0:02 left", "b", "hidden");
    }

    private void runTask(int stepCount, Duration stepDuration) {
        try (var progress = new Progress("", stepCount, this, () -> nanos)) {
            for (int step = 0; step < stepCount; step++) {
                nanos += stepDuration.toNanos();
                progress.advance();
            }
        }
    }
}
