package dev.quadrille.io.csv;

import java.util.regex.Pattern;

/** Recognizes identifiers that also parse as numbers, and lose information if they are converted. */
final class IdentifierPatterns {
    private static final String OCTET = "(25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])";
    private static final Pattern IP_ADDRESS = Pattern.compile(OCTET + "(\\." + OCTET + "){3}");

    /** Postal codes and account numbers with a leading zero, and international telephone numbers. */
    private static final Pattern DIGIT_CODE = Pattern.compile("0[0-9]+|\\+[0-9]{10,}");

    private IdentifierPatterns() {}

    /** With a decimal comma, 192.168.100.200 is also an integer with thousands separators. */
    static boolean isIpAddress(String field) {
        return field.indexOf('.') != field.lastIndexOf('.')
                && IP_ADDRESS.matcher(field).matches();
    }

    static boolean isDigitCode(String field) {
        return (field.startsWith("0") || field.startsWith("+"))
                && DIGIT_CODE.matcher(field).matches();
    }
}
