package dev.quadrille.shell;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.session.Progress;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class ProgressLineTest {
    private static final Progress.Status HALF = new Progress.Status("a\nb", 1, 2, Duration.ofSeconds(3));

    private final ByteArrayOutputStream written = new ByteArrayOutputStream();
    private final PrintStream terminal = new PrintStream(written);
    private final ProgressLine line = new ProgressLine(terminal);

    @Test
    void printingErasesBar() {
        line.draw(HALF, 80);
        line.wrapStream(terminal).print("text");
        assertThat(written).hasToString("\r\033[Ka b [############............] 50%  1/2  0:03, 0:03 left\r\033[Ktext");
    }

    @Test
    void barIsNotDrawnOverPartialLine() {
        line.wrapStream(terminal).print("text");
        line.draw(HALF, 80);
        line.erase();
        assertThat(written).hasToString("text");
    }

    @Test
    void narrowTerminalKeepsCountsAndTimes() {
        line.draw(HALF, 26);
        assertThat(written).hasToString("\r\033[K50%  1/2  0:03, 0:03 left");
    }
}
