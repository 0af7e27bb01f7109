package dev.quadrille.session;

import dev.quadrille.compiler.KernelSummary;
import dev.quadrille.device.ByteSizes;
import java.util.List;
import java.util.stream.Collectors;

/**
 * The kernels and transfers that evaluating a matrix would run. It prints without the generated code, which
 * {@link #source} returns.
 *
 * @param subject the matrix's shape, type and device
 */
public record Explanation(String subject, List<Item> items) {
    /** A kernel or a transfer. */
    public sealed interface Item {
        /** A one-line description, with the bytes moved. */
        String heading();
    }

    /** A kernel launch; {@code cached} is whether the device has already compiled it. */
    public record Launch(String device, KernelSummary summary, boolean cached, String source) implements Item {
        @Override
        public String heading() {
            return "kernel on " + device + ", moves " + ByteSizes.format(summary.bytes()) + ", "
                    + (cached ? "cached" : "not compiled yet");
        }
    }

    /** A copy between devices. */
    public record Transfer(String from, String to, long bytes) implements Item {
        @Override
        public String heading() {
            return "transfer of " + ByteSizes.format(bytes) + " from " + from + " to " + to;
        }
    }

    public List<Launch> kernels() {
        return items.stream()
                .filter(Launch.class::isInstance)
                .map(Launch.class::cast)
                .toList();
    }

    /** The generated code of every kernel. */
    public String source() {
        return kernels().stream().map(Launch::source).collect(Collectors.joining("\n"));
    }

    /** The first line of {@link #toString}. */
    public String title() {
        int kernels = kernels().size();
        long bytes =
                kernels().stream().mapToLong(kernel -> kernel.summary.bytes()).sum();
        return items.isEmpty()
                ? subject + ": nothing to compute"
                : subject + ": " + formatCount(kernels, "kernel") + " moving " + ByteSizes.format(bytes) + ", "
                        + formatCount(items.size() - kernels, "transfer");
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder(title());
        for (int index = 0; index < items.size(); index++) {
            text.append('\n')
                    .append(index + 1)
                    .append(". ")
                    .append(items.get(index).heading());
            if (items.get(index) instanceof Launch launch) {
                launch.summary.stages().forEach(stage -> text.append("\n     ").append(stage));
            }
        }
        return text.toString();
    }

    private static String formatCount(int count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }
}
