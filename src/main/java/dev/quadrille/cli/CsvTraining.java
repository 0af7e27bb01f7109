package dev.quadrille.cli;

import dev.quadrille.Workbench;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;

/**
 * Records the profiles of the CSV parser, from which a first large file gets optimized code. That code is discarded
 * at the first branch that the profiles lack, so the file has each common form of field.
 */
final class CsvTraining {
    private static final int NUMERIC_ROW_COUNT = 20_000;

    /** Too few for the code that parses text to be optimized, which would delay that for numbers in every process. */
    private static final int TEXT_ROW_COUNT = 1000;

    private static final int FRACTION_COLUMNS = 8;

    /** One row in this many has the rare fields. */
    private static final int RARE_ROW_INTERVAL = 200;

    private static final List<String> RARE_NUMBERS =
            List.of("", "NA", "0", "-0.0", "1.5e-05", "-2.5E+12", "1.234567890123456789e+00", " 7");

    private CsvTraining() {}

    static void run() throws IOException {
        Path file = Files.createTempFile("quadrille-training", ".csv");
        try {
            writeRows(file, TEXT_ROW_COUNT, "\"", true);
            Workbench.load(file);
            for (String quote : List.of("\"", "", "")) {
                writeRows(file, NUMERIC_ROW_COUNT, quote, false);
                Workbench.load(file);
            }
        } finally {
            Files.delete(file);
        }
    }

    private static void writeRows(Path file, int rowCount, String quote, boolean hasText) throws IOException {
        Random random = new Random(1);
        try (Writer out = Files.newBufferedWriter(file)) {
            out.write("x,".repeat(FRACTION_COLUMNS) + "short,integer,rare" + (hasText ? ",date,name\r\n" : "\n"));
            for (int row = 0; row < rowCount; row++) {
                boolean isRare = row % RARE_ROW_INTERVAL == 1;
                for (int column = 0; column < FRACTION_COLUMNS; column++) {
                    out.write(BigDecimal.valueOf(random.nextGaussian()).toPlainString() + ",");
                }
                out.write(random.nextInt(10_000) / 100.0 + "," + quote + random.nextInt(1000) + quote + ",");
                out.write(isRare ? RARE_NUMBERS.get(random.nextInt(RARE_NUMBERS.size())) : "1.5");
                out.write(hasText ? ",2024-02-13," + (isRare ? "\"S\u00e3o, \"\"P\"\"\"" : "Oslo") + "\r\n" : "\n");
            }
        }
    }
}
