package dev.quadrille.device.cpu.codegen;

import dev.quadrille.graph.DType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Emits a bitonic sorting network over registers. Element {@code lane * vectorCount + vector} is held in that lane of
 * that vector, so the most frequent stages, whose distance is below {@code vectorCount}, need no shuffle.
 */
final class BitonicNetwork {
    private final FunctionBuilder function;
    private final IrValue[] vectors;
    private final int lanes;

    private BitonicNetwork(FunctionBuilder function, List<IrValue> keys) {
        this.function = function;
        this.vectors = keys.toArray(IrValue[]::new);
        this.lanes = vectors[0].lanes();
    }

    /** Returns {@code keys} in ascending order. They are any number of scalars, or 2, 4, 8... vectors. */
    static List<IrValue> sort(FunctionBuilder function, List<IrValue> keys) {
        BitonicNetwork network = new BitonicNetwork(function, keys);
        for (int size = 2; size / 2 < keys.size() * network.lanes; size *= 2) {
            network.merge(size);
        }
        return network.transpose();
    }

    /** Merges sorted runs in pairs, into runs of {@code size}. A stage compares element i with {@code i ^ mask}. */
    private void merge(int size) {
        List<Integer> laneMasks = new ArrayList<>();
        List<Integer> vectorMasks = new ArrayList<>();
        for (int distance = size / 2; distance > 0; distance /= 2) {
            (distance < vectors.length ? vectorMasks : laneMasks).add(distance == size / 2 ? size - 1 : distance);
        }
        for (int vector = 0; !laneMasks.isEmpty() && vector < vectors.length / 2; vector++) {
            compareLanes(vector, vectors.length - 1 - vector, laneMasks);
        }
        for (int mask : vectorMasks) {
            for (int vector = 0; vector < vectors.length; vector++) {
                int partner = vector ^ mask;
                if (vector < partner && partner < vectors.length) {
                    compareExchange(vector, partner);
                }
            }
        }
    }

    /** Emits the stages that cross lanes, for two vectors that contain the partners of all their elements. */
    private void compareLanes(int first, int second, List<Integer> masks) {
        List<Integer> original = new ArrayList<>();
        for (int slot = 0; slot < 2 * lanes; slot++) {
            original.add(slot % lanes * vectors.length + (slot < lanes ? first : second));
        }
        List<Integer> layout = original;
        for (int mask : masks) {
            Integer[] aligned = new Integer[2 * lanes];
            for (int lane = 0; lane < lanes; lane++) {
                // Of two partners in the first vector, the later lane takes its pair from the second vector.
                int element = layout.get(layout.indexOf(layout.get(lane) ^ mask) < lane ? lanes + lane : lane);
                aligned[lane] = Math.min(element, element ^ mask);
                aligned[lanes + lane] = aligned[lane] ^ mask;
            }
            rearrange(first, second, layout, Arrays.asList(aligned));
            layout = Arrays.asList(aligned);
            compareExchange(first, second);
        }
        rearrange(first, second, layout, original);
    }

    /** A layout lists the element in each lane of the first vector and then of the second. */
    private void rearrange(int first, int second, List<Integer> oldLayout, List<Integer> newLayout) {
        IrValue low = vectors[first];
        IrValue high = vectors[second];
        vectors[first] = function.shuffle(low, high, lane -> oldLayout.indexOf(newLayout.get(lane)));
        vectors[second] = function.shuffle(low, high, lane -> oldLayout.indexOf(newLayout.get(lanes + lane)));
    }

    private void compareExchange(int first, int second) {
        IrValue left = vectors[first];
        IrValue right = vectors[second];
        vectors[first] = fence(function.min(left, right));
        vectors[second] = fence(function.call(left.type(), "llvm.smax", left, right));
    }

    /** Emits no instruction, but stops LLVM from analyzing a vector through many stages, which is slow to compile. */
    private IrValue fence(IrValue value) {
        if (lanes == 1) {
            return value;
        }
        IrType floating = IrType.of(value.type().equals(IrType.of(DType.I64, lanes)) ? DType.F64 : DType.F32, lanes);
        IrValue fenced = function.call(floating, "llvm.arithmetic.fence", function.cast("bitcast", value, floating));
        return function.cast("bitcast", fenced, value.type());
    }

    /** Interleaves the vectors, so that consecutive elements are in consecutive lanes. */
    private List<IrValue> transpose() {
        List<IrValue> current = List.of(vectors);
        int half = vectors.length / 2;
        for (int round = 1; lanes > 1 && round < vectors.length; round *= 2) {
            List<IrValue> next = new ArrayList<>();
            for (int vector = 0; vector < vectors.length; vector++) {
                int firstLane = vector % 2 * lanes / 2;
                next.add(function.shuffle(
                        current.get(vector / 2),
                        current.get(half + vector / 2),
                        lane -> firstLane + lane / 2 + lane % 2 * lanes));
            }
            next.replaceAll(this::fence);
            current = next;
        }
        return current;
    }
}
