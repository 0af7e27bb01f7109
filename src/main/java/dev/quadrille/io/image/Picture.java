package dev.quadrille.io.image;

import static dev.quadrille.matrix.MatrixInternals.formatShape;

import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.ops.MatrixCombinations;
import java.util.List;

/** An image as matrices of values from 0 to 1, with one element for each pixel and the top row first. */
public final class Picture {
    // The luma of ITU-R BT.601.
    private static final double RED_WEIGHT = 0.299;
    private static final double GREEN_WEIGHT = 0.587;
    private static final double BLUE_WEIGHT = 0.114;

    private final List<Matrix> channels;

    /** One channel of gray, or red, green and blue. */
    Picture(List<Matrix> channels) {
        this.channels = List.copyOf(channels);
    }

    /**
     * The brightness: a gray picture's own values, or 0.299 red + 0.587 green + 0.114 blue.
     * {@snippet :
     * saveImage(rand(8, 8), "noise.png");
     * loadImage("noise.png").gray()
     * }
     */
    public Matrix gray() {
        return channels.size() == 1
                ? copyChannel(0)
                : red().mul(RED_WEIGHT).add(green().mul(GREEN_WEIGHT)).add(blue().mul(BLUE_WEIGHT));
    }

    public Matrix red() {
        return copyChannel(0);
    }

    public Matrix green() {
        return copyChannel(1);
    }

    public Matrix blue() {
        return copyChannel(2);
    }

    /** The pixels as height x width x channels, with one channel for a gray picture and three for a colour one. */
    public Matrix pixels() {
        return MatrixCombinations.stack(2, channels);
    }

    /** The gray channel alone, or red, green and blue. */
    public List<Matrix> channels() {
        return channels.size() == 1 ? List.of(gray()) : List.of(red(), green(), blue());
    }

    // Returns a copy, so that writes to it do not change this picture.
    private Matrix copyChannel(int index) {
        return channels.get(index % channels.size()).copy();
    }

    @Override
    public String toString() {
        return formatShape(channels.getFirst()) + (channels.size() == 1 ? " gray" : " colour")
                + " picture; gray(), red(), green() and blue() give matrices";
    }
}
