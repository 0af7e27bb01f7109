package dev.quadrille.io;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.io.blocks.FileSplit;
import dev.quadrille.io.blocks.SplitMatrixFile;
import dev.quadrille.io.csv.CsvOptions;
import dev.quadrille.io.csv.CsvSplit;
import dev.quadrille.io.format.Excerpt;
import dev.quadrille.io.format.InputFile;
import dev.quadrille.io.numpy.NpySplit;
import dev.quadrille.io.parquet.ParquetSplit;
import dev.quadrille.session.Output;
import dev.quadrille.session.Progress;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the files of a distributed matrix, and divides them into splits. Only headers and samples are read. */
public final class MatrixFileSplits {
    private static final String LOAD = "load";
    private static final Pattern GLOB_CHARACTER = Pattern.compile("[*?\\[{]");
    private static final Pattern DIGITS = Pattern.compile("\\d+");

    /** Numbers in file names are padded to this width, so that part2 precedes part10. */
    private static final int NUMBER_WIDTH = 40;

    private MatrixFileSplits() {}

    /** The files that {@code pattern} names, in natural order: one file, those in a directory, or the matches of a glob. */
    public static List<Path> listFiles(String pattern) {
        if (pattern.contains("://")) {
            throw new QuadrilleException(
                    ErrorCode.UNSUPPORTED,
                    LOAD,
                    pattern
                            + " is a URL; read it as a DataFrame with getSparkSession().read(), and pass that to distribute");
        }
        Matcher glob = GLOB_CHARACTER.matcher(pattern);
        boolean isGlob = glob.find() && !new File(pattern).exists();
        int globStart = isGlob
                ? Math.max(
                                pattern.lastIndexOf('/', glob.start()),
                                pattern.lastIndexOf(File.separatorChar, glob.start()))
                        + 1
                : pattern.length();
        Path root = MatrixFiles.parsePath(LOAD, pattern.substring(0, globStart));
        if (!isGlob && !Files.isDirectory(root)) {
            return List.of(root);
        }
        String relative = isGlob ? pattern.substring(globStart) : "*";
        int depth = relative.contains("**") ? Integer.MAX_VALUE : relative.split("/", -1).length;
        try (Stream<Path> files = Files.walk(root, depth, FileVisitOption.FOLLOW_LINKS)) {
            PathMatcher matcher = root.getFileSystem().getPathMatcher("glob:" + relative);
            List<Path> matches = files.filter(file -> matcher.matches(root.relativize(file))
                            && Files.isRegularFile(file)
                            && !isHidden(file, relative))
                    .sorted(Comparator.comparing(MatrixFileSplits::padNumbers).thenComparing(Path::toString))
                    .toList();
            if (matches.isEmpty()) {
                throw new QuadrilleException(ErrorCode.CANNOT_OPEN, LOAD, "no file matches " + pattern);
            }
            return matches;
        } catch (IOException | UncheckedIOException | IllegalArgumentException failure) {
            throw new QuadrilleException(
                    ErrorCode.CANNOT_OPEN, LOAD, "cannot list " + pattern + ": " + failure, failure);
        }
    }

    /** Describes {@code files} as one matrix. They must have the same columns, and their types are promoted. */
    public static SplitMatrixFile plan(List<Path> files, @Nullable CsvOptions options, long splitBytes) {
        Set<String> notices = new HashSet<>();
        SplitMatrixFile first = planOmittingNotices(files.getFirst(), options, splitBytes, notices);
        DType type = first.dtype();
        List<FileSplit> splits = new ArrayList<>(first.splits());
        try (Progress progress = Progress.start(LOAD, files.size())) {
            for (Path path : files.subList(1, files.size())) {
                SplitMatrixFile next = planOmittingNotices(path, options, splitBytes, notices);
                if (next.cols() != first.cols() || !next.columnNames().equals(first.columnNames())) {
                    throw new InputFile(LOAD, path)
                            .createError(
                                    ErrorCode.SHAPE_MISMATCH,
                                    "it has " + describeColumns(next) + ", but " + files.getFirst() + " has "
                                            + describeColumns(first));
                }
                type = type.promote(next.dtype());
                splits.addAll(next.splits());
                progress.advance();
            }
        }
        return new SplitMatrixFile(type, first.cols(), first.columnNames(), splits);
    }

    /** Whether executors can write the format that the extension of {@code path} selects. */
    public static boolean isSplittableOutput(Path path) {
        return EnumSet.of(FileFormat.NPY, FileFormat.PARQUET, FileFormat.DELIMITED)
                .contains(FileFormat.ofOutput("save", path));
    }

    /** Prints only the notices that are not in {@code printedNotices}, which holds them without their file's name. */
    private static SplitMatrixFile planOmittingNotices(
            Path path, @Nullable CsvOptions options, long splitBytes, Set<String> printedNotices) {
        List<String> notices = new ArrayList<>();
        SplitMatrixFile matrix = Output.callWith(notices::add, () -> plan(path, options, splitBytes));
        for (String notice : notices) {
            if (printedNotices.add(notice.replace(path.getFileName() + ": ", ""))) {
                Output.current().print(notice);
            }
        }
        return matrix;
    }

    private static SplitMatrixFile plan(Path path, @Nullable CsvOptions givenOptions, long splitBytes) {
        InputFile file = new InputFile(LOAD, path);
        CsvOptions options = givenOptions == null ? new CsvOptions() : givenOptions;
        return file.read(() -> switch (MatrixFiles.checkRequest(file, null, givenOptions)) {
            case NPY -> NpySplit.plan(file, splitBytes);
            case DELIMITED -> CsvSplit.plan(file, options, splitBytes);
            case PARQUET -> ParquetSplit.plan(file, options);
            default ->
                throw file.createError(
                        ErrorCode.UNSUPPORTED,
                        "executors read .npy, .parquet and delimited text; use distribute(load(path)) for other formats");
        });
    }

    /** Spark and other writers put markers such as {@code _SUCCESS} and checksums next to the data. */
    private static boolean isHidden(Path file, String glob) {
        String initial = String.valueOf(file.getFileName()).substring(0, 1);
        return "._".contains(initial) && !glob.startsWith(initial, glob.lastIndexOf('/') + 1);
    }

    private static String padNumbers(Path file) {
        return DIGITS.matcher(file.toString())
                .replaceAll(number ->
                        "0".repeat(Math.max(0, NUMBER_WIDTH - number.group().length())) + number.group());
    }

    private static String describeColumns(SplitMatrixFile file) {
        return file.columnNames().isEmpty()
                ? file.cols() + " unnamed columns"
                : "the columns " + Excerpt.ofAll(file.columnNames());
    }
}
