package dev.quadrille.shell;

import dev.quadrille.session.Progress;
import dev.quadrille.session.TerminalSanitizer;
import java.io.OutputStream;
import java.io.PrintStream;

/** A progress bar on the terminal's last line. It is erased before any other output. */
final class ProgressLine {
    private static final String ERASE_LINE = "\r\033[K";
    private static final int BAR_LENGTH = 24;

    private final PrintStream terminal;
    private boolean isDrawn;
    private boolean isAtLineStart = true;

    ProgressLine(PrintStream terminal) {
        this.terminal = terminal;
    }

    /** Returns a stream that erases the bar before it writes to {@code target}. */
    PrintStream wrapStream(PrintStream target) {
        var erasingStream = new OutputStream() {
            @Override
            public void write(int value) {
                write(new byte[] {(byte) value}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) {
                eraseAndWrite(target, bytes, offset, length);
            }
        };
        return new PrintStream(erasingStream, false, target.charset());
    }

    /** Draws only at the start of a line, and uses fewer than {@code width} columns so that the line does not wrap. */
    synchronized void draw(Progress.Status status, int width) {
        if (isAtLineStart) {
            int filledLength = (int) (BAR_LENGTH * status.fraction());
            String line = "%s [%s%s] %s"
                    .formatted(
                            TerminalSanitizer.sanitize(status.label()),
                            "#".repeat(filledLength),
                            ".".repeat(BAR_LENGTH - filledLength),
                            status.formatCounts())
                    .strip();
            writeAndFlush(ERASE_LINE + line.substring(Math.max(0, line.length() - width + 1)));
            isDrawn = true;
        }
    }

    synchronized void erase() {
        if (isDrawn) {
            writeAndFlush(ERASE_LINE);
            isDrawn = false;
        }
    }

    private synchronized void eraseAndWrite(PrintStream target, byte[] bytes, int offset, int length) {
        if (length > 0) {
            erase();
            target.write(bytes, offset, length);
            target.flush();
            isAtLineStart = bytes[offset + length - 1] == '\n';
        }
    }

    private void writeAndFlush(String text) {
        terminal.print(text);
        terminal.flush();
    }
}
