package dev.quadrille.device.gpu.tuning;

import dev.quadrille.device.gpu.emitter.GpuCapabilities;
import dev.quadrille.device.gpu.templates.RowFusionGroup;
import dev.quadrille.device.gpu.templates.RowFusionTiling;
import dev.quadrille.graph.Aggregates;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.DeviceHandle;
import dev.quadrille.graph.Elementwise;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Op;
import dev.quadrille.graph.Reduction;
import dev.quadrille.graph.ReductionAxes;
import java.util.List;

/**
 * The large row fusion groups of one family and element size. The parameters are the maximum elements per lane, and the
 * number of waves of resident work-groups that a launch may have.
 *
 * @param type {@code F64} for elements of 8 bytes, otherwise {@code F32}
 */
public record RowFusionShapeClass(Family family, DType type, GpuCapabilities hardware) implements ShapeClass {
    private static final int SAMPLE_BYTES_PER_THREAD = 512;
    private static final int MAX_WAVES = 16;

    /** A kind of row fusion group, with its default parameters and the column count of its tuning sample. */
    public enum Family {
        ELEMENTWISE("element-wise", 8, 4, 1024),
        ALL("reduction of all elements", 16, 4, 1024),
        ROWS("reduction of each row", 16, 4, 1024),
        COLUMNS("reduction of each column", 16, 1, 64),
        FUSED_ROWS("row reductions and their uses", 16, 4, 1024),
        FUSED_COLUMNS("row reductions, then column reductions", 16, 1, 64),
        FUSED_MATMUL("small product and its uses", 16, 4, 32);

        private final String label;
        private final int laneElements;
        private final int waves;
        private final int sampleCols;

        Family(String label, int laneElements, int waves, int sampleCols) {
            this.label = label;
            this.laneElements = laneElements;
            this.waves = waves;
            this.sampleCols = sampleCols;
        }

        public static Family of(RowFusionGroup fusion) {
            if (fusion.reduces(ReductionAxes.EACH_COLUMN)) {
                return fusion.isFused() ? FUSED_COLUMNS : COLUMNS;
            }
            if (fusion.matmuls().findAny().isPresent()) {
                return FUSED_MATMUL;
            }
            if (fusion.reduces(ReductionAxes.EACH_ROW)) {
                return fusion.isFused() ? FUSED_ROWS : ROWS;
            }
            return fusion.reduces(ReductionAxes.ALL) ? ALL : ELEMENTWISE;
        }
    }

    public static int getLaneElements(List<Integer> setting) {
        return setting.get(0);
    }

    /** More waves of work-groups balance the load better, but each work-group adds partial states to merge. */
    public static int getWaves(List<Integer> setting) {
        return setting.get(1);
    }

    @Override
    public String name() {
        return type + " " + family.label;
    }

    @Override
    public List<String> parameters() {
        return List.of("elements", "waves");
    }

    @Override
    public List<Integer> defaults() {
        return List.of(family.laneElements, family.waves);
    }

    @Override
    public boolean isValidSetting(List<Integer> setting) {
        int waves = getWaves(setting);
        // A work-group that only stores processes one tile, so the tile count determines the waves.
        boolean isValidForFamily =
                family == Family.ELEMENTWISE ? waves == family.waves : waves >= 1 && waves <= MAX_WAVES;
        return getLaneElements(setting) >= 1
                && getLaneElements(setting) <= RowFusionTiling.MAX_LANE_ELEMENTS
                && isValidForFamily;
    }

    @Override
    public Node createSample(DeviceHandle deviceHandle) {
        long elementCount = Math.max(
                hardware.residentThreads() * SAMPLE_BYTES_PER_THREAD / type.bytes(),
                2 * hardware.specializationThreshold());
        long cols = family.sampleCols;
        Node input = TuningSample.createInput(deviceHandle, type, elementCount / cols, cols);
        return switch (family) {
            case ELEMENTWISE ->
                Elementwise.apply(Op.ADD, input, TuningSample.createInput(deviceHandle, type, input.rows(), cols));
            case ALL -> sum(ReductionAxes.ALL, input);
            case ROWS -> sum(ReductionAxes.EACH_ROW, input);
            case COLUMNS -> sum(ReductionAxes.EACH_COLUMN, input);
            case FUSED_ROWS -> Elementwise.apply(Op.MUL, input, sum(ReductionAxes.EACH_ROW, input));
            case FUSED_COLUMNS ->
                sum(ReductionAxes.EACH_COLUMN, Elementwise.apply(Op.MUL, input, sum(ReductionAxes.EACH_ROW, input)));
            case FUSED_MATMUL ->
                Aggregates.reduce(
                        "tune",
                        Reduction.MAX,
                        ReductionAxes.EACH_ROW,
                        Aggregates.matmul(input, TuningSample.createInput(deviceHandle, type, cols, cols)));
        };
    }

    private static Node sum(ReductionAxes axes, Node operand) {
        return Aggregates.reduce("tune", Reduction.SUM, axes, operand);
    }
}
