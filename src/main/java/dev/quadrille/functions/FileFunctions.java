package dev.quadrille.functions;

import dev.quadrille.io.MatrixFiles;
import dev.quadrille.io.audio.Audio;
import dev.quadrille.io.csv.CsvOptions;
import dev.quadrille.io.image.Picture;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.tensor.TensorLayoutOps;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The free functions that read and write files. Each takes its path as a {@code Path} or as text. */
public class FileFunctions extends SolverFunctions {
    FileFunctions() {}

    /**
     * Options for delimited text, such as {@code csv().separator(';').decimal(',')}.
     * {@snippet :
     * save(matrix("1 2; 3 4"), "data.csv", csv().separator(';'));
     * }
     */
    public static CsvOptions csv() {
        return new CsvOptions();
    }

    /**
     * Loads the matrix at {@code path}. The extension selects the format: .npy, .npz, .xlsx, .mat, .parquet, .h5,
     * .wav, .mtx, .nerv, and otherwise delimited text.
     * {@snippet :
     * save(matrix("1 2; 3 4"), "data.csv");
     * load("data.csv")
     * }
     */
    public static Matrix load(String path) {
        return load(MatrixFiles.parsePath("load", path));
    }

    /** As the {@code load} that takes the path as a string, with the same other parameters. */
    public static Matrix load(Path path) {
        return MatrixFiles.load(path, null);
    }

    /** Loads the sheet, variable, dataset or array called {@code name} from a file that has several. */
    public static Matrix load(String path, String name) {
        return load(MatrixFiles.parsePath("load", path), name);
    }

    /** As the {@code load} that takes the path as a string, with the same other parameters. */
    public static Matrix load(Path path, String name) {
        return MatrixFiles.load(path, name);
    }

    /**
     * The numeric columns of delimited text, a workbook or a Parquet file, read with options.
     *
     * @param options the format of delimited text, from {@code csv()}
     */
    public static Matrix load(String path, CsvOptions options) {
        return load(MatrixFiles.parsePath("load", path), options);
    }

    /** As the {@code load} that takes the path as a string, with the same other parameters. */
    public static Matrix load(Path path, CsvOptions options) {
        return MatrixFiles.load(path, null, options);
    }

    /** Loads the sheet called {@code name} with {@code options}, such as the rows to skip. */
    public static Matrix load(String path, String name, CsvOptions options) {
        return load(MatrixFiles.parsePath("load", path), name, options);
    }

    /** As the {@code load} that takes the path as a string, with the same other parameters. */
    public static Matrix load(Path path, String name, CsvOptions options) {
        return MatrixFiles.load(path, name, options);
    }

    /**
     * Loads a WAV file: its {@code samples()} from -1 to 1, with a column for each channel, and its {@code sampleRate()}.
     * {@snippet :
     * saveAudio(linspace(0, 2764, 8000).sin().mul(0.5), 8000, "tone.wav");
     * loadAudio("tone.wav").sampleRate()
     * }
     *
     * @param path the file, relative to the working directory unless it is absolute
     */
    public static Audio loadAudio(String path) {
        return loadAudio(MatrixFiles.parsePath("loadAudio", path));
    }

    /** As the {@code loadAudio} that takes the path as a string. */
    public static Audio loadAudio(Path path) {
        return MatrixFiles.loadAudio(path);
    }

    /**
     * Saves samples as a WAV file.
     * {@snippet :
     * saveAudio(linspace(0, 2764, 8000).sin().mul(0.5), 8000, "tone.wav");
     * }
     *
     * @param samples values from -1 to 1, with a column for each channel
     * @param sampleRate the number of rows per second
     * @param path the file, which ends in .wav
     */
    public static void saveAudio(Matrix samples, int sampleRate, String path) {
        saveAudio(samples, sampleRate, MatrixFiles.parsePath("saveAudio", path));
    }

    /** As the {@code saveAudio} that takes the path as a string, with the same other parameters. */
    public static void saveAudio(Matrix samples, int sampleRate, Path path) {
        MatrixFiles.saveAudio("saveAudio", samples, sampleRate, path);
    }

    /**
     * Every matrix in a file, by name.
     * {@snippet :
     * saveAll(Map.of("w", eye(2)), "model.npz");
     * loadAll("model.npz").get("w")
     * }
     *
     * @param path the file, relative to the working directory unless it is absolute
     */
    public static Map<String, Matrix> loadAll(String path) {
        return loadAll(MatrixFiles.parsePath("loadAll", path));
    }

    /** As the {@code loadAll} that takes the path as a string, with the same other parameters. */
    public static Map<String, Matrix> loadAll(Path path) {
        return MatrixFiles.loadAll(path);
    }

    /**
     * A .npy file as a matrix on {@code cpu} whose elements stay on disk, so that it may be larger than memory.
     * {@snippet :
     * save(matrix("1 2; 3 4"), "large.npy");
     * mapFile("large.npy").sum()
     * }
     *
     * @param path the file, relative to the working directory unless it is absolute
     */
    public static Matrix mapFile(String path) {
        return mapFile(MatrixFiles.parsePath("mapFile", path));
    }

    /** As the {@code mapFile} that takes the path as a string, with the same other parameters. */
    public static Matrix mapFile(Path path) {
        return MatrixFiles.mapFile(path);
    }

    /**
     * Saves {@code matrix} in the format that the extension of {@code path} selects. If saving fails, an existing file
     * is unchanged.
     * {@snippet :
     * save(matrix("1 2; 3 4"), "data.npy");
     * }
     */
    public static void save(Matrix matrix, String path) {
        save(matrix, MatrixFiles.parsePath("save", path));
    }

    /** As the {@code save} that takes the path as a string, with the same other parameters. */
    public static void save(Matrix matrix, Path path) {
        MatrixFiles.save(matrix, path);
    }

    /**
     * Saves delimited text with the options' separator, decimal mark and header.
     *
     * @param options the format of delimited text, from {@code csv()}
     */
    public static void save(Matrix matrix, String path, CsvOptions options) {
        save(matrix, MatrixFiles.parsePath("save", path), options);
    }

    /** As the {@code save} that takes the path as a string, with the same other parameters. */
    public static void save(Matrix matrix, Path path, CsvOptions options) {
        MatrixFiles.saveDelimited(matrix, path, options);
    }

    /**
     * Saves named matrices in a .npz, .xlsx, .mat, .h5 or .nerv file.
     * {@snippet :
     * saveAll(Map.of("w", eye(2), "b", zeros(1, 2)), "model.npz");
     * }
     *
     * @param matrices the matrices by name
     * @param path the file, relative to the working directory unless it is absolute
     */
    public static void saveAll(Map<String, Matrix> matrices, String path) {
        saveAll(matrices, MatrixFiles.parsePath("saveAll", path));
    }

    /** As the {@code saveAll} that takes the path as a string, with the same other parameters. */
    public static void saveAll(Map<String, Matrix> matrices, Path path) {
        MatrixFiles.saveAll(matrices, path);
    }

    /**
     * A PNG or JPEG picture, whose channels hold values from 0 to 1.
     * {@snippet :
     * saveImage(rand(8, 8), "noise.png");
     * loadImage("noise.png").gray()
     * }
     *
     * @param path the file, relative to the working directory unless it is absolute
     */
    public static Picture loadImage(String path) {
        return loadImage(MatrixFiles.parsePath("loadImage", path));
    }

    /** As the {@code loadImage} that takes the path as a string, with the same other parameters. */
    public static Picture loadImage(Path path) {
        return MatrixFiles.loadImage(path);
    }

    /**
     * Saves values from 0 to 1 as a .png or .jpg picture: gray, or colour if {@code gray} is height x width x 3.
     * {@snippet :
     * saveImage(rand(8, 8), "noise.png");
     * }
     *
     * @param gray intensities from 0 to 1
     * @param path the file, relative to the working directory unless it is absolute
     */
    public static void saveImage(Matrix gray, String path) {
        saveImage(gray, MatrixFiles.parsePath("saveImage", path));
    }

    /** As the {@code saveImage} that takes the path as a string, with the same other parameters. */
    public static void saveImage(Matrix gray, Path path) {
        MatrixFiles.saveImage(TensorLayoutOps.splitChannels("saveImage", gray), path);
    }

    /**
     * Saves three matrices of values from 0 to 1 as a colour .png or .jpg picture.
     *
     * @param red the red channel, from 0 to 1
     * @param green the green channel, from 0 to 1
     * @param blue the blue channel, from 0 to 1
     */
    public static void saveImage(Matrix red, Matrix green, Matrix blue, String path) {
        saveImage(red, green, blue, MatrixFiles.parsePath("saveImage", path));
    }

    /** As the {@code saveImage} that takes the path as a string, with the same other parameters. */
    public static void saveImage(Matrix red, Matrix green, Matrix blue, Path path) {
        MatrixFiles.saveImage(List.of(red, green, blue), path);
    }

    /**
     * Saves a picture as .png or .jpg.
     *
     * @param picture a picture from {@code loadImage}
     */
    public static void saveImage(Picture picture, String path) {
        saveImage(picture, MatrixFiles.parsePath("saveImage", path));
    }

    /** As the {@code saveImage} that takes the path as a string, with the same other parameters. */
    public static void saveImage(Picture picture, Path path) {
        MatrixFiles.saveImage(picture.channels(), path);
    }
}
