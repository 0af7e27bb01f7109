package dev.quadrille.io;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.io.format.FileExtension;
import dev.quadrille.io.format.InputFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** The file format that an extension selects. */
enum FileFormat {
    DELIMITED,
    NPY,
    NPZ,
    MATRIX_MARKET,
    NERV,
    EXCEL,
    MATLAB,
    PARQUET,
    HDF5,
    WAV;

    /** Extensions that denote plain text and no other format. */
    private static final List<String> TEXT_EXTENSIONS =
            List.of("csv", "tsv", "tab", "psv", "ssv", "dsv", "txt", "text", "dat", "data", "asc", "prn", "out", "log");

    private static final String OTHER_EXTENSIONS = ".npy, .npz, .xlsx, .mat, .parquet, .h5, .wav, .mtx or .nerv";
    private static final int SIGNATURE_BYTES = 128;

    /** Returns the format of {@code file}. A {@code .mat} or {@code .wav} file that contains text is delimited text. */
    static FileFormat ofInput(InputFile file) throws IOException {
        FileFormat format = of(file.operation(), file.path());
        if ((format == MATLAB || format == WAV)
                && (FileExtension.isGzip(file.path())
                        || file.readPrefix(SIGNATURE_BYTES)
                                .matches("(?!MATLAB|RIF[FX]|# Created by Octave)[^\\x00-\\x08]+"))) {
            return DELIMITED;
        }
        return format.checkCompression(file.operation(), file.path());
    }

    /** Returns the format of an output file. Writing accepts fewer extensions for delimited text than reading does. */
    static FileFormat ofOutput(String operation, Path path) {
        FileFormat format = of(operation, path);
        String extension = FileExtension.of(path);
        // A numeric suffix, as in "weights.3" or "rate_0.01", names no format.
        if ((format == DELIMITED && !TEXT_EXTENSIONS.contains(extension) && !extension.matches("[0-9]*"))
                || extension.equals("xlsm")) {
            throw createUnsupportedError(
                    operation,
                    path,
                    "cannot write the format ." + extension + "; use " + OTHER_EXTENSIONS + ", or for delimited text ."
                            + String.join(", .", TEXT_EXTENSIONS));
        }
        return format.checkCompression(operation, path);
    }

    /** Whether a file can contain several named matrices. */
    boolean hasMembers() {
        return this == NPZ || this == NERV || this == EXCEL || this == MATLAB || this == HDF5;
    }

    /** Whether a file has columns with names and types of their own. */
    boolean isTabular() {
        return this == DELIMITED || this == EXCEL || this == PARQUET;
    }

    /** Rejects the extensions of known but unsupported formats, so that they are not treated as delimited text. */
    private static FileFormat of(String operation, Path path) {
        String extension = FileExtension.of(path);
        return switch (extension) {
            case "npy" -> NPY;
            case "npz" -> NPZ;
            case "mtx" -> MATRIX_MARKET;
            case "nerv" -> NERV;
            case "xlsx", "xlsm" -> EXCEL;
            case "mat" -> MATLAB;
            case "parquet" -> PARQUET;
            case "h5", "hdf5" -> HDF5;
            case "wav" -> WAV;
            case "png", "jpg", "jpeg" ->
                throw createUnsupportedError(operation, path, "image files need loadImage or saveImage");
            case "ods", "xlsb", "feather", "pkl", "rds", "json", "zip", "bz2", "xz", "zst" ->
                throw createUnsupportedError(
                        operation,
                        path,
                        "." + extension + " is not a supported file format; use .csv, " + OTHER_EXTENSIONS);
            default -> DELIMITED;
        };
    }

    private FileFormat checkCompression(String operation, Path path) {
        if (FileExtension.isGzip(path) && this != DELIMITED && this != MATRIX_MARKET && this != NERV) {
            throw createUnsupportedError(
                    operation,
                    path,
                    "only text formats such as .csv are read and written as .gz, not .npy, .npz or other binary formats");
        }
        return this;
    }

    private static QuadrilleException createUnsupportedError(String operation, Path path, String detail) {
        return new QuadrilleException(ErrorCode.BAD_FORMAT, operation, path + ": " + detail);
    }
}
