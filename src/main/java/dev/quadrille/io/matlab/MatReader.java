package dev.quadrille.io.matlab;

import dev.quadrille.io.format.InputFile;
import dev.quadrille.io.format.LibraryCalls;
import dev.quadrille.io.format.MemberSet;
import java.io.IOException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a {@code .mat} file of version 5 to 7.3. A numeric field of a struct is named as in MATLAB: {@code s(2).x}. */
public final class MatReader {
    private static final int HEADER_BYTES = 128;

    /** The header ends in a 16-bit version and a byte order mark. */
    private static final Pattern VERSION_5 = Pattern.compile("(?s).{124}(\u0000\u0001IM|\u0001\u0000MI)");

    private static final Pattern VERSION_7_3 = Pattern.compile("(?s).{124}(\u0000\u0002IM|\u0002\u0000MI)");

    private MatReader() {}

    /** Opens {@code file} for {@code query}. If {@code name} is not null, other variables need not be read. */
    public static <T> T open(InputFile file, @Nullable String name, MemberSet.Query<T> query) throws IOException {
        String header = file.readPrefix(HEADER_BYTES);
        if (VERSION_5.matcher(header).matches()) {
            return LibraryCalls.read(file, "MATLAB", () -> Mat5Variables.open(file, name, query));
        }
        if (VERSION_7_3.matcher(header).matches()) {
            return LibraryCalls.read(file, "MATLAB 7.3", () -> Mat73Variables.open(file, query));
        }
        if (header.startsWith("MATLAB") && header.length() < HEADER_BYTES) {
            throw file.createTruncationError("the header is incomplete");
        }
        throw file.createFormatError("not a MATLAB file of version 5 to 7.3; in MATLAB or Octave, save it with -v7");
    }
}
