package dev.quadrille.io.numpy;

import static dev.quadrille.matrix.MatrixInternals.formatShape;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.io.format.Excerpt;
import dev.quadrille.io.format.InputFile;
import dev.quadrille.matrix.tensor.Shapes;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The header of a {@code .npy} array: a magic string, a version, a length, and a Python dictionary, which is matched as
 * text and never evaluated.
 *
 * @param shape at least two sizes; a vector is a column
 * @param length the header's size in bytes
 */
record NpyHeader(DType type, ByteOrder order, boolean isColumnMajor, long[] shape, int length) {
    private static final byte[] MAGIC = "\u0093NUMPY".getBytes(StandardCharsets.ISO_8859_1);
    private static final int NEWEST_VERSION = 3;
    private static final int ALIGNMENT = 64;
    private static final int MAX_DICTIONARY_BYTES = 1 << 20;
    private static final int MAX_SIZE_BITS = 62;

    private static final Pattern RECORD = compileEntryPattern("descr", "\\[");
    private static final Pattern DESCRIPTION = compileEntryPattern("descr", "['\"]([<>|=]?)([^'\"]*+)['\"]");
    private static final Pattern FORTRAN_ORDER = compileEntryPattern("fortran_order", "(True|False)\\b");
    private static final Pattern SHAPE = compileEntryPattern("shape", "\\(([^)]*+)\\)");
    private static final Pattern SIZE = Pattern.compile("\\s*+([0-9]{1,40})L?\\s*+");

    /** Reads a header, and checks that {@code totalBytes} equals the size of the header plus the declared elements. */
    static NpyHeader read(InputFile file, InputStream in, long totalBytes) throws IOException {
        byte[] magic = in.readNBytes(MAGIC.length);
        if (!Arrays.equals(magic, 0, magic.length, MAGIC, 0, magic.length)) {
            throw file.createFormatError("it does not start with NumPy's magic string, so it is not a .npy array");
        }
        int version = readBytes(in, 2).get();
        if (version < 1 || version > NEWEST_VERSION) {
            throw file.createFormatError(
                    "it is of .npy version " + version + "; versions 1 to " + NEWEST_VERSION + " are read");
        }
        int lengthBytes = version == 1 ? Short.BYTES : Integer.BYTES;
        ByteBuffer field = readBytes(in, lengthBytes);
        long length = version == 1 ? Short.toUnsignedLong(field.getShort()) : Integer.toUnsignedLong(field.getInt());
        if (length > MAX_DICTIONARY_BYTES) {
            throw file.createError(
                    ErrorCode.SECTION_TOO_LARGE,
                    "the header length is " + length + " bytes; the limit is " + MAX_DICTIONARY_BYTES);
        }
        String dictionary = new String(readBytes(in, (int) length).array(), StandardCharsets.ISO_8859_1);
        NpyHeader header = parse(file, dictionary, MAGIC.length + 2 + lengthBytes + (int) length);
        long actualBytes = totalBytes - header.length;
        String sizeDescription = "the header declares " + formatShape(header.shape) + " " + header.type + " elements ("
                + header.getDataBytes() + " bytes), but " + actualBytes + " bytes follow";
        if (actualBytes < header.getDataBytes()) {
            throw file.createTruncationError(sizeDescription);
        }
        if (actualBytes > header.getDataBytes()) {
            throw file.createFormatError(
                    sizeDescription + "; if several arrays were saved into one file, save them with numpy.savez");
        }
        return header;
    }

    /** The header of a row-major array in this machine's byte order. */
    static byte[] encode(DType type, long[] shape) {
        return encode(
                describeType(type),
                Arrays.stream(shape).mapToObj(Long::toString).collect(Collectors.joining(", ")));
    }

    /** NumPy's description of {@code type} in this machine's byte order, such as {@code <f8}. */
    static String describeType(DType type) {
        char order = type.bytes() == 1 ? '|' : ByteOrder.nativeOrder() == ByteOrder.LITTLE_ENDIAN ? '<' : '>';
        return order + getTypeCode(type);
    }

    /** @param sizes the contents of the shape's Python tuple */
    static byte[] encode(String description, String sizes) {
        String dictionary = "{'descr': '" + description + "', 'fortran_order': False, 'shape': (" + sizes + "), }";
        int prefix = MAGIC.length + 2 + Short.BYTES;
        String padded = dictionary + " ".repeat(Math.floorMod(-(prefix + dictionary.length() + 1), ALIGNMENT)) + '\n';
        return ByteBuffer.allocate(prefix + padded.length())
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(MAGIC)
                .put(new byte[] {1, 0})
                .putShort((short) padded.length())
                .put(padded.getBytes(StandardCharsets.US_ASCII))
                .array();
    }

    long getDataBytes() {
        return Shapes.countElements(shape) * type.bytes();
    }

    /** The shape of the data viewed as row-major, which is the reverse of {@code shape} in Fortran order. */
    long[] getStorageShape() {
        return IntStream.range(0, shape.length)
                .mapToLong(axis -> shape[isColumnMajor ? shape.length - 1 - axis : axis])
                .toArray();
    }

    /** The row count of the data as a real matrix with two dimensions. */
    long getStorageRows() {
        return Shapes.multiply(getStorageShape(), 0, shape.length - 1);
    }

    long getStorageCols() {
        return getStorageShape()[shape.length - 1] * (type.isComplex() ? 2 : 1);
    }

    boolean isSwapped() {
        return type.bytes() > 1 && !order.equals(ByteOrder.nativeOrder());
    }

    private static NpyHeader parse(InputFile file, String dictionary, int length) {
        if (RECORD.matcher(dictionary).find()) {
            throw createRecordArrayError(file);
        }
        Matcher description = findEntry(file, DESCRIPTION, dictionary);
        DType type = parseType(file, description.group(2));
        ByteOrder order = switch (description.group(1)) {
            case "<" -> ByteOrder.LITTLE_ENDIAN;
            case ">" -> ByteOrder.BIG_ENDIAN;
            default -> ByteOrder.nativeOrder();
        };
        List<Long> shape = parseShape(file, findEntry(file, SHAPE, dictionary).group(1));
        if (shape.size() > Shapes.MAX_DIMENSIONS) {
            throw createUnsupportedError(
                    file,
                    "an array of " + shape.size() + " dimensions, " + shape,
                    "reshape it to at most " + Shapes.MAX_DIMENSIONS + " in NumPy");
        }
        long[] sizes = new long[Math.max(2, shape.size())];
        Arrays.setAll(sizes, axis -> axis < shape.size() ? shape.get(axis) : 1);
        long leadingCount = Math.max(1, sizes[0]);
        for (int axis = 1; axis < sizes.length; axis++) {
            file.checkShape(leadingCount, sizes[axis]);
            leadingCount *= Math.max(1, sizes[axis]);
        }
        boolean isColumnMajor =
                findEntry(file, FORTRAN_ORDER, dictionary).group(1).equals("True")
                        && Arrays.stream(sizes).filter(size -> size > 1).count() > 1;
        return new NpyHeader(type, order, isColumnMajor, sizes, length);
    }

    private static List<Long> parseShape(InputFile file, String sizes) {
        return Pattern.compile(",")
                .splitAsStream(sizes.strip())
                .filter(size -> !size.isEmpty())
                .map(size -> {
                    Matcher digits = SIZE.matcher(size);
                    if (!digits.matches()) {
                        throw file.createFormatError("its shape " + Excerpt.of(sizes) + " is not a list of sizes");
                    }
                    if (new BigInteger(digits.group(1)).bitLength() > MAX_SIZE_BITS) {
                        throw file.createError(
                                ErrorCode.SECTION_TOO_LARGE,
                                "the size " + size.strip() + " exceeds the limit of 2^56 elements");
                    }
                    return Long.parseLong(digits.group(1));
                })
                .toList();
    }

    private static DType parseType(InputFile file, String code) {
        for (DType type : DType.values()) {
            if (getTypeCode(type).equals(code)) {
                return type;
            }
        }
        throw switch (code.isEmpty() ? ' ' : code.charAt(0)) {
            case 'c' ->
                createUnsupportedError(file, "an extended-precision complex array", "convert it with astype(complex)");
            case 'S', 'U', 'a' ->
                createUnsupportedError(file, "a text array", "convert it to numbers, or save it as CSV for readTable");
            case 'O' ->
                createUnsupportedError(
                        file, "an object array, which is never unpickled", "convert it with astype(float)");
            case 'V' -> createRecordArrayError(file);
            case 'M', 'm' ->
                createUnsupportedError(file, "an array of dates or durations", "convert it with astype('int64')");
            default ->
                createUnsupportedError(
                        file, "an array of the type " + Excerpt.of(code), "convert it with astype(float)");
        };
    }

    private static String getTypeCode(DType type) {
        return (type.isComplex()
                        ? "c"
                        : type.isFloating() ? "f" : type.isSigned() ? "i" : type.isUnsigned() ? "u" : "b")
                + type.bytes();
    }

    private static RuntimeException createRecordArrayError(InputFile file) {
        return createUnsupportedError(file, "a record (structured) array", "save each field as an array of its own");
    }

    private static RuntimeException createUnsupportedError(InputFile file, String description, String advice) {
        return file.createError(
                ErrorCode.UNSUPPORTED, "it is " + description + ", which a matrix cannot hold; " + advice);
    }

    private static Matcher findEntry(InputFile file, Pattern entry, String dictionary) {
        Matcher matcher = entry.matcher(dictionary);
        if (!matcher.find()) {
            throw file.createFormatError(
                    "its header lacks a valid descr, fortran_order or shape: " + Excerpt.of(dictionary.strip()));
        }
        return matcher;
    }

    private static Pattern compileEntryPattern(String key, String value) {
        return Pattern.compile("['\"]" + key + "['\"]\\s*+:\\s*+" + value);
    }

    private static ByteBuffer readBytes(InputStream in, int count) throws IOException {
        byte[] bytes = in.readNBytes(count);
        if (bytes.length < count) {
            throw new EOFException();
        }
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }
}
