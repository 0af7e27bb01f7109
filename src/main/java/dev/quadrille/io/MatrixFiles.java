package dev.quadrille.io;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.io.audio.Audio;
import dev.quadrille.io.audio.WavReader;
import dev.quadrille.io.audio.WavWriter;
import dev.quadrille.io.csv.CsvMatrixReader;
import dev.quadrille.io.csv.CsvOptions;
import dev.quadrille.io.csv.CsvWriter;
import dev.quadrille.io.excel.WorkbookReader;
import dev.quadrille.io.excel.WorkbookWriter;
import dev.quadrille.io.format.FileExtension;
import dev.quadrille.io.format.InputFile;
import dev.quadrille.io.format.MemberSelector;
import dev.quadrille.io.format.MemberSet;
import dev.quadrille.io.format.OutputTable;
import dev.quadrille.io.hdf5.Hdf5Reader;
import dev.quadrille.io.hdf5.Hdf5Writer;
import dev.quadrille.io.image.Picture;
import dev.quadrille.io.image.PictureReader;
import dev.quadrille.io.image.PictureWriter;
import dev.quadrille.io.market.MarketReader;
import dev.quadrille.io.market.MarketWriter;
import dev.quadrille.io.matlab.MatReader;
import dev.quadrille.io.matlab.MatWriter;
import dev.quadrille.io.nerv.NervReader;
import dev.quadrille.io.nerv.NervWriter;
import dev.quadrille.io.numpy.NpyFile;
import dev.quadrille.io.numpy.NpzFile;
import dev.quadrille.io.parquet.ParquetMatrixReader;
import dev.quadrille.io.parquet.ParquetWriter;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.session.Output;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** Loads and saves matrices in the format that a file's extension selects. */
public final class MatrixFiles {
    private static final String LOAD = "load";
    private static final String SAVE = "save";
    private static final String SAVE_ALL = "saveAll";

    private static final int DEFAULT_SAMPLE_RATE = 44_100;

    private MatrixFiles() {}

    /** Converts {@code text} to a path, expanding a leading {@code ~/} to the home directory. */
    public static Path parsePath(String operation, String text) {
        try {
            return text.startsWith("~/") ? Path.of(System.getProperty("user.home"), text.substring(2)) : Path.of(text);
        } catch (InvalidPathException invalid) {
            throw new QuadrilleException(
                    ErrorCode.BAD_ARGUMENT, operation, "invalid path: " + invalid.getMessage(), invalid);
        }
    }

    /** Loads the matrix called {@code name}, or the file's only matrix if {@code name} is null. */
    public static Matrix load(Path path, @Nullable String name) {
        InputFile file = new InputFile(LOAD, path);
        return file.read(() -> load(file, name, null));
    }

    /** Like {@link #load(Path, String)}, with options for a tabular format. */
    public static Matrix load(Path path, @Nullable String name, CsvOptions options) {
        InputFile file = new InputFile(LOAD, path);
        return file.read(() -> load(file, name, options));
    }

    /** Loads every matrix in file order. For a single-matrix format, the key is the file name without its extension. */
    public static Map<String, Matrix> loadAll(Path path) {
        InputFile file = new InputFile("loadAll", path);
        return file.read(() -> switch (FileFormat.ofInput(file)) {
            case NPZ -> NpzFile.readAll(file);
            case NERV -> NervReader.readAll(file);
            case EXCEL -> WorkbookReader.readAll(file);
            case MATLAB -> MatReader.open(file, null, MemberSet::loadAll);
            case HDF5 -> Hdf5Reader.readAll(file);
            case DELIMITED, NPY, MATRIX_MARKET, PARQUET, WAV ->
                Map.of(FileExtension.getStem(path), load(file, null, null));
        });
    }

    public static Matrix mapFile(Path path) {
        InputFile file = new InputFile("mapFile", path);
        if (file.read(() -> FileFormat.ofInput(file)) != FileFormat.NPY) {
            throw file.createError(
                    ErrorCode.UNSUPPORTED, "only .npy files can be mapped; use load, and save it as .npy");
        }
        return file.read(() -> NpyFile.map(file));
    }

    public static void save(Matrix matrix, Path path) {
        switch (FileFormat.ofOutput(SAVE, path)) {
            case DELIMITED -> saveDelimited(matrix, path, new CsvOptions());
            case NPY -> {
                AtomicFile.writeChannel(
                        SAVE, path, matrix.size() * matrix.dtype().bytes(), channel -> NpyFile.write(matrix, channel));
                reportOmittedNames(SAVE, path, List.of(matrix));
            }
            case MATRIX_MARKET -> {
                writeText(SAVE, path, out -> MarketWriter.write(matrix, out));
                reportOmittedNames(SAVE, path, List.of(matrix));
            }
            case PARQUET ->
                AtomicFile.writeChannel(
                        SAVE,
                        path,
                        0,
                        channel -> OutputTable.withMatrix(matrix, table -> ParquetWriter.write(SAVE, table, channel)));
            case WAV -> {
                saveAudio(SAVE, matrix, DEFAULT_SAMPLE_RATE, path);
                printNotice(
                        SAVE,
                        path,
                        "wrote the sample rate " + DEFAULT_SAMPLE_RATE
                                + " Hz; saveAudio(samples, sampleRate, path) sets another");
            }
            case EXCEL -> saveAll(SAVE, Map.of(WorkbookWriter.toSheetName(FileExtension.getStem(path)), matrix), path);
            case MATLAB -> saveAll(SAVE, Map.of(MatWriter.toVariableName(FileExtension.getStem(path)), matrix), path);
            case NPZ, NERV, HDF5 -> saveAll(SAVE, Map.of(FileExtension.getStem(path), matrix), path);
        }
    }

    public static void saveDelimited(Matrix matrix, Path path, CsvOptions options) {
        if (FileFormat.ofOutput(SAVE, path) != FileFormat.DELIMITED) {
            throw new QuadrilleException(
                    ErrorCode.BAD_ARGUMENT, SAVE, path + " is not delimited text; omit the csv() options");
        }
        CsvWriter writer = new CsvWriter(matrix, options, getDefaultSeparator(path));
        writeText(SAVE, path, writer::write);
        writer.listOmissions().forEach(omission -> printNotice(SAVE, path, omission));
    }

    public static void saveAll(Map<String, Matrix> matrices, Path path) {
        saveAll(SAVE_ALL, matrices, path);
    }

    public static Audio loadAudio(Path path) {
        InputFile file = new InputFile("loadAudio", path);
        return file.read(() -> WavReader.read(file));
    }

    public static void saveAudio(String operation, Matrix samples, int sampleRate, Path path) {
        if (!FileExtension.getLastExtension(path).equals("wav")) {
            throw new QuadrilleException(ErrorCode.BAD_ARGUMENT, operation, path + " must end in .wav");
        }
        AtomicFile.write(operation, path, out -> WavWriter.write(operation, samples, sampleRate, out));
        reportOmittedNames(operation, path, List.of(samples));
    }

    static char getDefaultSeparator(Path path) {
        return switch (FileExtension.of(path)) {
            case "tsv", "tab" -> '\t';
            case "psv" -> '|';
            default -> ',';
        };
    }

    public static Picture loadImage(Path path) {
        InputFile file = new InputFile("loadImage", path);
        return file.read(() -> PictureReader.read(file));
    }

    /** Saves one gray channel, or red, green and blue. */
    public static void saveImage(List<Matrix> channels, Path path) {
        AtomicFile.write(
                "saveImage", path, out -> PictureWriter.write(channels, FileExtension.getLastExtension(path), out));
    }

    private static void saveAll(String operation, Map<String, Matrix> matrices, Path path) {
        FileFormat format = FileFormat.ofOutput(operation, path);
        switch (format) {
            case EXCEL ->
                AtomicFile.write(operation, path, out -> WorkbookWriter.writeMatrices(operation, matrices, out));
            case MATLAB -> AtomicFile.write(operation, path, out -> MatWriter.write(operation, matrices, out));
            case HDF5 -> AtomicFile.writeFile(operation, path, file -> Hdf5Writer.write(operation, matrices, file));
            case NPZ -> AtomicFile.write(operation, path, out -> NpzFile.write(operation, matrices, out));
            case NERV -> writeText(operation, path, out -> NervWriter.write(operation, matrices, out));
            case DELIMITED, NPY, MATRIX_MARKET, PARQUET, WAV ->
                throw new QuadrilleException(
                        ErrorCode.BAD_ARGUMENT,
                        operation,
                        path + " can hold one matrix only; use .npz, .xlsx, .mat, .h5 or .nerv, or save");
        }
        if (format != FileFormat.EXCEL) {
            reportOmittedNames(operation, path, matrices.values());
        }
    }

    private static void reportOmittedNames(String operation, Path path, Collection<Matrix> matrices) {
        boolean hasRowNames =
                matrices.stream().anyMatch(matrix -> !matrix.rowNames().isEmpty());
        boolean hasColumnNames =
                matrices.stream().anyMatch(matrix -> !matrix.columnNames().isEmpty());
        if (hasRowNames || hasColumnNames) {
            String axes = hasRowNames && hasColumnNames ? "row and column" : hasRowNames ? "row" : "column";
            printNotice(operation, path, "this format does not store the " + axes + " names; .csv does");
        }
    }

    private static void printNotice(String operation, Path path, String text) {
        Output.current().print(operation + ": " + path.getFileName() + ": " + text);
    }

    /** Returns the format of {@code file}, after checking that {@code name} and {@code options} apply to it. */
    static FileFormat checkRequest(InputFile file, @Nullable String name, @Nullable CsvOptions options)
            throws IOException {
        FileFormat format = FileFormat.ofInput(file);
        if (!format.hasMembers()) {
            MemberSelector.selectName(file, List.of(FileExtension.getStem(file.path())), name);
        }
        if (options != null && !format.isTabular()) {
            throw file.createError(
                    ErrorCode.BAD_ARGUMENT, "not delimited text, Excel or Parquet; omit the csv() options");
        }
        return format;
    }

    static Matrix load(InputFile file, @Nullable String name, @Nullable CsvOptions givenOptions) throws IOException {
        CsvOptions options = givenOptions == null ? new CsvOptions() : givenOptions;
        return switch (checkRequest(file, name, givenOptions)) {
            case DELIMITED -> CsvMatrixReader.read(file, file::open, options);
            case EXCEL -> WorkbookReader.read(file, name, options, CsvMatrixReader::read);
            case PARQUET -> ParquetMatrixReader.read(file, options);
            case MATLAB -> MatReader.open(file, name, members -> members.load(name));
            case HDF5 -> Hdf5Reader.read(file, name);
            case WAV -> {
                Audio audio = WavReader.read(file);
                file.printNotice(
                        "the sample rate is " + audio.sampleRate() + " Hz; loadAudio returns it with the samples");
                yield audio.samples();
            }
            case NPY -> NpyFile.read(file);
            case NPZ -> NpzFile.read(file, name);
            case MATRIX_MARKET -> MarketReader.read(file);
            case NERV -> NervReader.read(file, name);
        };
    }

    static void writeText(String operation, Path path, AtomicFile.ContentWriter<OutputStream> content) {
        AtomicFile.write(operation, path, file -> {
            try (OutputStream out = FileExtension.isGzip(path) ? new GZIPOutputStream(file) : file) {
                content.writeTo(out);
            }
        });
    }
}
