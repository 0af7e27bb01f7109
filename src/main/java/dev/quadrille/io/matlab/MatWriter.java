package dev.quadrille.io.matlab;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.io.format.Excerpt;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.sparse.SparseMatrix;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.zip.Deflater;
import us.hebi.matlab.mat.format.Mat5;
import us.hebi.matlab.mat.format.Mat5File;
import us.hebi.matlab.mat.types.Sink;
import us.hebi.matlab.mat.types.Sinks;
import us.hebi.matlab.mat.types.Struct;

/** Writes an uncompressed version 5 file. A dotted name such as {@code s.x} is a field of a struct. */
public final class MatWriter {
    private static final int MAX_NAME_LENGTH = 63;
    private static final Pattern IDENTIFIER = Pattern.compile("[A-Za-z]\\w{0," + (MAX_NAME_LENGTH - 1) + "}");
    private static final int BUFFER_BYTES = 1 << 16;

    /** The format's limit of 2 GiB for a variable, less an allowance for its headers. */
    private static final long MAX_VARIABLE_BYTES = Integer.MAX_VALUE - (1 << 20);

    private MatWriter() {}

    /** Derives a valid variable name from a file name. */
    public static String toVariableName(String stem) {
        String name = stem.replaceAll("\\W", "_").replaceFirst("^(?![A-Za-z])", "x");
        return name.substring(0, Math.min(name.length(), MAX_NAME_LENGTH));
    }

    public static void write(String operation, Map<String, Matrix> matrices, OutputStream out) throws IOException {
        Map<String, MatrixArray> arrays = new LinkedHashMap<>();
        matrices.forEach((name, matrix) -> arrays.put(name, new MatrixArray(operation, matrix)));
        writeArrays(operation, arrays, out);
    }

    public static void writeSparse(String operation, String name, SparseMatrix matrix, OutputStream out)
            throws IOException {
        writeArrays(operation, Map.of(name, new MatrixArray(operation, matrix)), out);
    }

    private static void writeArrays(String operation, Map<String, MatrixArray> arrays, OutputStream out)
            throws IOException {
        Mat5File contents = Mat5.newMatFile();
        Map<List<String>, Struct> structs = new HashMap<>();
        Map<String, Long> variableBytes = new HashMap<>();
        for (Map.Entry<String, MatrixArray> entry : arrays.entrySet()) {
            List<String> parts = List.of(entry.getKey().split("\\.", -1));
            checkName(operation, parts, arrays.keySet());
            MatrixArray array = entry.getValue();
            if (variableBytes.merge(parts.getFirst(), array.getDataBytes(), Long::sum) > MAX_VARIABLE_BYTES) {
                throw new QuadrilleException(
                        ErrorCode.SECTION_TOO_LARGE,
                        operation,
                        Excerpt.of(parts.getFirst())
                                + " exceeds the limit of 2 GiB for a variable in a .mat file; use .h5 or .npy");
            }
            addArray(contents, structs, parts, array);
        }
        try (Sink sink = Sinks.wrapNonSeeking(out, BUFFER_BYTES)) {
            Mat5.newWriter(sink).setDeflateLevel(Deflater.NO_COMPRESSION).writeMat(contents);
        }
    }

    private static void addArray(
            Mat5File contents,
            Map<List<String>, Struct> structs,
            List<String> parts,
            us.hebi.matlab.mat.types.Array array) {
        if (parts.size() == 1) {
            contents.addArray(parts.getFirst(), array);
            return;
        }
        List<String> parentParts = parts.subList(0, parts.size() - 1);
        Struct parent = structs.get(parentParts);
        if (parent == null) {
            parent = Mat5.newStruct();
            structs.put(parentParts, parent);
            addArray(contents, structs, parentParts, parent);
        }
        parent.set(parts.getLast(), array);
    }

    private static void checkName(String operation, List<String> parts, Set<String> names) {
        String name = String.join(".", parts);
        if (!parts.stream().allMatch(IDENTIFIER.asMatchPredicate())) {
            throw new QuadrilleException(
                    ErrorCode.BAD_ARGUMENT,
                    operation,
                    Excerpt.of(name)
                            + " is not a MATLAB name: a letter, then up to 62 letters, digits and underscores");
        }
        for (int depth = 1; depth < parts.size(); depth++) {
            String struct = String.join(".", parts.subList(0, depth));
            if (names.contains(struct)) {
                throw new QuadrilleException(
                        ErrorCode.BAD_ARGUMENT,
                        operation,
                        Excerpt.of(struct) + " names both a matrix and the struct of " + Excerpt.of(name));
            }
        }
    }
}
