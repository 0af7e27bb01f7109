package dev.quadrille.shell;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.Workbench;
import dev.quadrille.plot.Plot;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TerminalImageProtocolTest {
    @ParameterizedTest
    @CsvSource({
        "TERM=xterm-kitty, KITTY",
        "TERM_PROGRAM=iTerm.app, ITERM2",
        "TERM=foot, SIXEL",
        "TERM=xterm-256color,",
        "TERM_PROGRAM=iTerm.app TERM=tmux-256color,",
        "TERM=xterm QUADRILLE_IMAGES=sixel, SIXEL",
        "TERM=xterm-kitty QUADRILLE_IMAGES=none,"
    })
    void protocolIsDetectedFromEnvironment(String assignments, TerminalImageProtocol expected) {
        Map<String, String> environment = Stream.of(assignments.split(" "))
                .map(assignment -> assignment.split("="))
                .collect(Collectors.toMap(parts -> parts[0], parts -> parts[1]));
        assertThat(TerminalImageProtocol.detect(environment, true)).isEqualTo(Optional.ofNullable(expected));
    }

    @Test
    void redirectedOutputGetsNoImages() {
        assertThat(TerminalImageProtocol.detect(Map.of("TERM", "xterm-kitty"), false))
                .isEmpty();
    }

    @Test
    void kittyAndItermCarryTheFileInBase64() {
        assertThat(TerminalImageProtocol.KITTY.encode(new byte[3075], 80, 25))
                .isEqualTo("\033_Ga=T,f=100,q=2,c=80,r=25,m=1;" + "A".repeat(4096) + "\033\\\033_Gm=0;AAAA\033\\");
        assertThat(TerminalImageProtocol.ITERM2.encode(new byte[3], 80, 25))
                .isEqualTo("\033]1337;File=inline=1;width=80;size=3:AAAA\007");
    }

    @Test
    void sixelHasOneRunLengthRowPerColorAndBand() throws IOException {
        var image = new BufferedImage(5, 7, BufferedImage.TYPE_INT_RGB);
        image.setRGB(4, 1, 0xFF0000);
        var png = new ByteArrayOutputStream();
        ImageIO.write(image, "png", png);
        assertThat(TerminalImageProtocol.SIXEL.encode(png.toByteArray(), 80, 25))
                .startsWith("\033Pq\"1;1;5;7#0;2;0;0;0")
                .contains("#1;2;100;0;0")
                .endsWith("#0!4~|$#1!4?A$-#0!5@$-\033\\");
    }

    @Test
    void plotIsScaledToNarrowTerminal() {
        Plot plot = Workbench.plot(Workbench.row(1, 2)).size(400, 200);
        assertThat(TerminalImageProtocol.SIXEL.encode(plot, 25)).startsWith("\033Pq\"1;1;200;100#");
        assertThat(TerminalImageProtocol.KITTY.encode(plot, 200)).contains(",c=50,r=13,");
    }
}
