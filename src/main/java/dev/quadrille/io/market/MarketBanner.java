package dev.quadrille.io.market;

import dev.quadrille.graph.DType;
import dev.quadrille.io.format.Excerpt;
import dev.quadrille.io.format.InputFile;
import dev.quadrille.io.format.TokenReader;
import java.io.IOException;
import java.util.Locale;

/** The first line of a Matrix Market file. A pattern matrix lists only the indices of its entries, whose value is 1. */
record MarketBanner(boolean isSparse, DType type, boolean isPattern, Symmetry symmetry) {
    /** Which elements are listed: all, or one triangle from which the other is mirrored. */
    enum Symmetry {
        GENERAL,
        SYMMETRIC,
        HERMITIAN,
        SKEW
    }

    static MarketBanner read(InputFile file, TokenReader tokens) throws IOException {
        String first = tokens.next();
        if (first == null
                || !first.matches("(?i)\ufeff?%{1,2}MatrixMarket")
                || !readToken(tokens).equals("matrix")) {
            throw file.createFormatError(
                    "it does not start with \"%%MatrixMarket matrix\", as a Matrix Market file does");
        }
        String format = readToken(tokens);
        boolean isSparse = switch (format) {
            case "coordinate" -> true;
            case "array" -> false;
            default -> throw createUnknownTokenError(file, format, "coordinate or array");
        };
        String field = readToken(tokens);
        DType type = switch (field) {
            case "real", "double", "pattern" -> DType.F64;
            case "integer" -> DType.I64;
            case "unsigned-integer" -> DType.U64;
            case "complex" -> DType.C128;
            default -> throw createUnknownTokenError(file, field, "real, complex, integer or pattern");
        };
        String symmetryName = readToken(tokens);
        Symmetry symmetry = switch (symmetryName) {
            case "general" -> Symmetry.GENERAL;
            case "symmetric" -> Symmetry.SYMMETRIC;
            case "hermitian" -> Symmetry.HERMITIAN;
            case "skew-symmetric" -> Symmetry.SKEW;
            default ->
                throw createUnknownTokenError(file, symmetryName, "general, symmetric, hermitian or skew-symmetric");
        };
        boolean isPattern = field.equals("pattern");
        if ((isPattern && !isSparse) || (type == DType.U64 && symmetry == Symmetry.SKEW)) {
            throw file.createFormatError(
                    "the format has no \"" + format + " " + field + " " + symmetryName + "\" matrices");
        }
        tokens.skipLine();
        return new MarketBanner(isSparse, type, isPattern, symmetry);
    }

    private static String readToken(TokenReader tokens) throws IOException {
        String token = tokens.nextOnLine();
        return token == null ? "" : token.toLowerCase(Locale.ROOT);
    }

    private static RuntimeException createUnknownTokenError(InputFile file, String token, String choices) {
        return file.createFormatError("line 1 has " + Excerpt.of(token) + " where " + choices + " is expected");
    }
}
