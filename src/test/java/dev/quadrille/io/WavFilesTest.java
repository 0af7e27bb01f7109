package dev.quadrille.io;

import static dev.quadrille.Workbench.*;
import static dev.quadrille.graph.ErrorCode.BAD_ARGUMENT;
import static dev.quadrille.graph.ErrorCode.BAD_FORMAT;
import static dev.quadrille.graph.ErrorCode.ENDS_EARLY;
import static dev.quadrille.testing.MatrixAssertions.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.io.audio.Audio;
import dev.quadrille.matrix.Matrix;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

class WavFilesTest extends FileFixture {
    @Test
    void samplesRoundTripThroughSciPy() {
        Matrix levels = matrix("0 0.5; -1 0.25");
        saveAudio(levels, 8000, tempDirectory.resolve("16.wav"));
        saveAudio(levels.add(0x1p-23), 8000, tempDirectory.resolve("24.wav"));
        saveAudio(matrix("0.1 1.5 -0.2"), 48_000, tempDirectory.resolve("float.wav"));
        runPython("""
                import numpy as np
                from scipy.io import wavfile
                rate, x = wavfile.read('16.wav')
                assert rate == 8000 and x.tolist() == [[0, 16384], [-32768, 8192]]
                assert wavfile.read('24.wav')[1][0].tolist() == [256, 2**30 + 256]
                assert wavfile.read('float.wav')[1].tolist() == np.float32([0.1, 1.5, -0.2]).tolist()
                x = x / 32768
                for code, samples in dict(u1=x * 128 + 128, i2=x * 2**15, i4=x * 2**31, i8=x * 2**63, f4=x, f8=x).items():
                    wavfile.write(code + '.wav', 22050, samples.astype(code))
                """, "scipy");
        for (String code : List.of("u1", "i2", "i4", "i8", "f4", "f8")) {
            Audio audio = loadAudio(tempDirectory.resolve(code + ".wav"));
            assertSameValues(audio.samples(), levels);
            assertThat(audio.sampleRate()).isEqualTo(22_050);
        }
        assertThat(notices).isEmpty();
        assertSameValues(load(tempDirectory.resolve("24.wav")), levels.add(0x1p-23));
        assertThat(notices).singleElement().asString().contains("8000 Hz");
    }

    @Test
    void paddedAndStreamedFilesLoad() throws IOException {
        Path file = tempDirectory.resolve("x.wav");
        save(matrix("0.5; -0.25"), file);
        assertThat(notices).singleElement().asString().contains("44100 Hz");
        byte[] bytes = Files.readAllBytes(file);
        assertFails(ENDS_EARLY, () -> loadAudio(write("x.wav", Arrays.copyOf(bytes, bytes.length - 1))), "4 bytes");
        ByteBuffer padded = ByteBuffer.allocate(bytes.length + 20_008).order(ByteOrder.LITTLE_ENDIAN);
        padded.put(bytes, 0, 12).put("JUNK".getBytes(StandardCharsets.US_ASCII)).putInt(20_000);
        padded.put(20_020, bytes, 12, bytes.length - 12);
        assertValues(loadAudio(write("x.wav", padded.array())).samples(), "0.5; -0.25");
        // The lengths of the RIFF chunk and of the data chunk.
        Arrays.fill(bytes, 4, 8, (byte) 0);
        Arrays.fill(bytes, 40, 44, (byte) 0xff);
        assertValues(loadAudio(write("x.wav", bytes)).samples(), "0.5; -0.25");
    }

    @Test
    void rf64AndBigEndianFilesLoad() {
        String rf64 = "52463634 ffffffff 57415645 64733634 1c000000 5800000000000000 0400000000000000 0200000000000000"
                + " 00000000 666d7420 10000000 0100 0100 401f0000 803e0000 0200 1000 64617461 ffffffff 0040 00e0"
                + " 4c495354 04000000 494e464f";
        String rifx = "52494658 00000036 57415645 4a554e4b 00000003 61626300"
                + " 666d7420 00000010 0001 0001 00001f40 00005dc0 0003 0018 64617461 00000006 400000 e00000";
        for (String digits : List.of(rf64, rifx)) {
            Audio audio = loadAudio(write("x.wav", HexFormat.of().parseHex(digits.replace(" ", ""))));
            assertValues(audio.samples(), "0.5; -0.25");
            assertThat(audio.sampleRate()).isEqualTo(8000);
        }
        assertThat(notices).isEmpty();
    }

    @Test
    void invalidAudioIsRejected() {
        Path file = tempDirectory.resolve("x.wav");
        assertFails(BAD_ARGUMENT, () -> saveAudio(matrix("0; nan"), 8000, file), "NaN");
        assertFails(BAD_ARGUMENT, () -> saveAudio(matrix(new int[][] {{200}}), 8000, file), "div(32768)");
        assertFails(BAD_ARGUMENT, () -> saveAudio(zeros(2, 5000), 8000, file), "2 x 5000");
        assertFails(BAD_ARGUMENT, () -> saveAudio(zeros(2, 1), 0, file), "sampleRate");
        assertThat(tempDirectory).isEmptyDirectory();
        assertFails(BAD_FORMAT, () -> loadAudio(write("x.wav", "text")), "RIFF");
    }
}
