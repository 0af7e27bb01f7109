package dev.quadrille.device.gpu.emitter;

import dev.quadrille.compiler.ir.Accumulator;
import dev.quadrille.compiler.ir.LoopBody;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.Reduction;
import dev.quadrille.graph.Term;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Emits an {@link Accumulator} as a C state type and functions named after it. For {@code SumF32} they are
 * {@code startSumF32()}, {@code stepSumF32(state, element)}, {@code mergeSumF32(state, state)} and
 * {@code finishSumF32(state)}.
 */
public final class GpuReductionEmitter {
    private record Key(GpuCapabilities hardware, Accumulator accumulator) {}

    /** Cached because emitting them is a fifth of the host's work for each new shape. The number of keys is small. */
    private static final Map<Key, List<String>> DEFINITIONS = new ConcurrentHashMap<>();

    private final KernelSourceBuilder source;
    private final Accumulator accumulator;
    private final DType stateType;
    private final String stateName;
    private final List<Integer> componentIndices;

    public GpuReductionEmitter(KernelSourceBuilder source, Reduction reduction, DType type) {
        this.source = source;

        accumulator = Accumulator.of(reduction, type, source.hardware().hasFastDoubles());
        stateType = accumulator.stateType();
        String reductionName = accumulator.reduction().name();
        stateName = reductionName.charAt(0) + reductionName.substring(1).toLowerCase(Locale.ROOT) + type;
        componentIndices = IntStream.range(0, accumulator.stateSize()).boxed().toList();
        DEFINITIONS
                .computeIfAbsent(new Key(source.hardware(), accumulator), _ -> emitDefinitions())
                .forEach(source::define);
    }

    private List<String> emitDefinitions() {
        KernelSourceBuilder helperSource =
                new KernelSourceBuilder(source.hardware(), source.hardware().groupSize());
        DType type = accumulator.type();
        helperSource.define("typedef struct { %s at[%s]; } %s;"
                .formatted(source.getTypeName(stateType), componentIndices.size(), stateName));

        List<Term> first = createArguments(0);
        List<Term> second = createArguments(componentIndices.size());
        Term identity = new Term.Literal(stateType, accumulator.identityBits());
        String stateParameter = stateName + " a";
        defineUpdate(helperSource, "start", "", List.of(), Collections.nCopies(componentIndices.size(), identity));
        defineUpdate(
                helperSource,
                "step",
                stateParameter + ", " + source.getTypeName(type) + " b",
                List.of("b"),
                accumulator.accumulate(first, new Term.Argument(type, componentIndices.size())));
        defineUpdate(
                helperSource,
                "merge",
                stateParameter + ", " + stateName + " b",
                emitFields("b"),
                accumulator.merge(first, second));
        StringBuilder text = new StringBuilder(
                "FUNCTION %s finish%s(%s) {\n".formatted(source.getTypeName(type), stateName, stateParameter));
        List<String> result = StatementEmitter.append(
                text, helperSource, LoopBody.of(List.of(accumulator.finish(first))), emitFields("a"));
        helperSource.define(text + "return " + result.getFirst() + ";\n}");
        return helperSource.definitions();
    }

    /** An upper bound on the size of one state in memory: a widened sum takes less than a compensated one. */
    public static long stateBytes(Reduction reduction, DType type) {
        return (long) Accumulator.of(reduction, type, false).stateSize() * type.bytes();
    }

    /** The shared memory that {@link #emitAllReduce} declares. */
    public static long computeExchangeBytes(GpuCapabilities hardware) {
        return (long) Accumulator.MAX_STATE_SIZE * hardware.groupSize() * Long.BYTES;
    }

    /** The name of the state's C type. */
    public String stateName() {
        return stateName;
    }

    /** Defines the aliases {@code State}, {@code START}, {@code STEP}, {@code MERGE} and {@code FINISH}. */
    public void defineAliases() {
        source.define("typedef " + stateName + " State;");
        for (String function : List.of("start", "step", "merge", "finish")) {
            source.define("#define " + function.toUpperCase(Locale.ROOT) + " " + function + stateName);
        }
    }

    public String emitStart() {
        return "start" + stateName + "()";
    }

    /** Emits a statement that accumulates {@code element} into {@code variable}. */
    public String emitStep(String variable, String element) {
        return variable + " = step" + stateName + "(" + variable + ", " + element + ");\n";
    }

    public String emitFinish(String variable) {
        return "finish" + stateName + "(" + variable + ")";
    }

    /**
     * Emits an all-reduce of {@code variable} among the threads whose indices differ only in the bits from {@code low},
     * inclusive, to {@code high}, exclusive, both powers of two. Every thread of the work-group must execute it, and
     * all participants get identical bits.
     */
    public String emitAllReduce(String variable, String low, String high) {
        source.declare("SHARED u64 exchange[" + Accumulator.MAX_STATE_SIZE + " * GROUP];");
        source.define("""
                FUNCTION %1$s combine%1$s(%1$s state, int bit, int high, IN_SHARED %1$s* exchange) {
                  %2$s
                  for (; bit < high; bit <<= 1) {
                    BARRIER;
                    exchange[THREAD] = state;
                    BARRIER;
                    state = merge%1$s(exchange[THREAD & ~bit], exchange[THREAD | bit]);
                  }
                  return state;
                }
                """.formatted(stateName, source.hardware().hasShuffles() ? emitWarpShuffle() : ""));
        return "%1$s = combine%2$s(%1$s, %3$s, %4$s, (IN_SHARED %2$s*)exchange);\n"
                .formatted(variable, stateName, low, high);
    }

    // A compensated merge is not commutative in its rounding, so both threads of a pair use the same operand order.
    private String emitWarpShuffle() {
        source.define("""
                FUNCTION u32 shuffle32(u32 state, int bit) {
                  u32 other;
                  asm volatile("shfl.sync.bfly.b32 %0, %1, %2, 31, 0xffffffff;" : "=r"(other) : "r"(state), "r"(bit));
                  return other;
                }
                FUNCTION u64 shuffle64(u64 state, int bit) {
                  return (u64)shuffle32((u32)(state >> 32), bit) << 32 | shuffle32((u32)state, bit);
                }
                """);
        GpuPrimitiveEmitter primitives = new GpuPrimitiveEmitter(source);
        String shuffleCall = stateType.bytes() == Long.BYTES ? "shuffle64(" : "shuffle32(";
        String shuffled =
                primitives.fromBits(stateType, shuffleCall + primitives.toBits(stateType, "state.at[part]") + ", bit)");
        return """
                for (; bit < high && bit < %s; bit <<= 1) {
                  %s other;
                  UNROLL for (int part = 0; part < %s; part++) {
                    const %s received = %s;
                    const bool second = %s;
                    other.at[part] = second ? state.at[part] : received;
                    state.at[part] = second ? received : state.at[part];
                  }
                  state = merge%2$s(state, other);
                }
                """.formatted(
                        GpuCapabilities.WARP_SIZE,
                        stateName,
                        componentIndices.size(),
                        source.getTypeName(stateType),
                        shuffled,
                        accumulator.compensated() ? "THREAD & bit" : "false");
    }

    private void defineUpdate(
            KernelSourceBuilder helperSource, String prefix, String parameters, List<String> second, List<Term> next) {
        StringBuilder text =
                new StringBuilder("FUNCTION %1$s %2$s%1$s(%3$s) {\n".formatted(stateName, prefix, parameters));
        List<String> operands =
                Stream.concat(emitFields("a").stream(), second.stream()).toList();
        List<String> results = StatementEmitter.append(text, helperSource, LoopBody.of(next), operands);
        text.append(stateName + " next;\n");
        componentIndices.forEach(
                component -> text.append("next.at[" + component + "] = " + results.get(component) + ";\n"));
        helperSource.define(text + "return next;\n}");
    }

    private List<Term> createArguments(int first) {
        return componentIndices.stream()
                .<Term>map(component -> new Term.Argument(stateType, first + component))
                .toList();
    }

    private List<String> emitFields(String variable) {
        return componentIndices.stream()
                .map(component -> variable + ".at[" + component + "]")
                .toList();
    }
}
