package dev.quadrille.device.cpu.codegen;

import dev.quadrille.device.cpu.llvm.Target;
import dev.quadrille.device.cpu.runtime.NativeMemory;
import dev.quadrille.graph.DType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Emits the instructions of one function, with structured control flow that it turns into phi nodes. */
final class FunctionBuilder {
    private final ModuleBuilder module;
    private final List<String> lines = new ArrayList<>(List.of("entry:"));
    private String block = "entry";
    private int nameCount;

    FunctionBuilder(ModuleBuilder module) {
        this.module = module;
    }

    ModuleBuilder getModule() {
        return module;
    }

    Target getTarget() {
        return module.getTarget();
    }

    void emit(String instruction) {
        lines.add("  " + instruction);
    }

    /** Emits an instruction with a result of {@code type}. */
    IrValue emit(IrType type, String instruction) {
        IrValue result = createValue(type);
        lines.add("  " + result.name() + " = " + instruction);
        return result;
    }

    IrValue apply(String opcode, IrValue left, IrValue right) {
        return emit(left.type(), opcode + " " + left + ", " + right.name());
    }

    /** Applies an integer operation with a constant right operand. */
    IrValue apply(String opcode, IrValue left, long right) {
        return apply(opcode, left, left.type().createConstant(Long.toString(right)));
    }

    IrValue add(IrValue left, IrValue right) {
        return apply("add", left, right);
    }

    IrValue subtract(IrValue left, IrValue right) {
        return apply("sub", left, right);
    }

    IrValue multiply(IrValue left, IrValue right) {
        return apply("mul", left, right);
    }

    IrValue min(IrValue left, IrValue right) {
        return call(left.type(), "llvm.smin", left, right);
    }

    /** Emits a comparison such as {@code icmp slt}. */
    IrValue compare(String predicate, IrValue left, IrValue right) {
        return emit(IrType.of(DType.BOOL, left.lanes()), predicate + " " + left + ", " + right.name());
    }

    IrValue isNonzero(IrValue value) {
        return compare("icmp ne", value, value.type().createZero());
    }

    /** Whether any lane of {@code mask} is true. */
    IrValue isAnyTrue(IrValue mask) {
        return mask.lanes() == 1 ? mask : isNonzero(cast("bitcast", mask, new IrType("i" + mask.lanes(), 1)));
    }

    IrValue select(IrValue condition, IrValue whenTrue, IrValue whenFalse) {
        return emit(whenTrue.type(), "select " + condition + ", " + whenTrue + ", " + whenFalse);
    }

    IrValue cast(String opcode, IrValue value, IrType type) {
        return value.type().equals(type) ? value : emit(type, opcode + " " + value + " to " + type);
    }

    /** Repeats a scalar in {@code lanes} lanes. */
    IrValue splat(IrValue scalar, int lanes) {
        if (lanes == 1) {
            return scalar;
        }
        IrType type = scalar.type().withLanes(lanes);
        IrValue first = insert(type.createPoison(), scalar, IrValue.ofIndex(0));
        return emit(type, "shufflevector " + first + ", " + type + " poison, <" + lanes + " x i32> zeroinitializer");
    }

    /** Lane i of the result is lane {@code sourceLane(i)} of the concatenation of {@code first} and {@code second}. */
    IrValue shuffle(IrValue first, IrValue second, IntUnaryOperator sourceLane) {
        IrValue mask = IrType.of(DType.I32, first.lanes()).createSequence(sourceLane);
        return emit(first.type(), "shufflevector " + first + ", " + second + ", " + mask);
    }

    /** Transposes as many vectors as each has lanes. Each round exchanges one bit of the vector and the lane index. */
    void transpose(IrValue[] vectors) {
        int lanes = vectors.length;
        for (int round = 1; round < lanes; round *= 2) {
            int bit = round;
            for (int index = 0; index < lanes; index++) {
                if ((index & bit) == 0) {
                    IrValue low = vectors[index];
                    IrValue high = vectors[index + bit];
                    vectors[index] = shuffle(low, high, lane -> (lane & bit) == 0 ? lane : lanes + lane - bit);
                    vectors[index + bit] = shuffle(low, high, lane -> (lane & bit) == 0 ? lane + bit : lanes + lane);
                }
            }
        }
    }

    IrValue extract(IrValue vector, IrValue lane) {
        return vector.lanes() == 1
                ? vector
                : emit(vector.type().withLanes(1), "extractelement " + vector + ", " + lane);
    }

    IrValue insert(IrValue vector, IrValue scalar, IrValue lane) {
        return vector.lanes() == 1
                ? scalar
                : emit(vector.type(), "insertelement " + vector + ", " + scalar + ", " + lane);
    }

    /** The address {@code index} elements of {@code type} after {@code base}; a vector of indices gives a vector. */
    IrValue offset(IrValue base, DType type, IrValue index) {
        return emit(
                IrType.POINTER.withLanes(index.lanes()),
                "getelementptr " + IrType.inMemory(type, 1) + ", " + base + ", " + index);
    }

    IrValue load(IrType type, IrValue address) {
        return emit(type, "load " + type + ", " + address + ", align 1");
    }

    void store(IrValue value, IrValue address) {
        emit("store " + value + ", " + address + ", align 1");
    }

    /** Requests {@code bytes} from {@code address} on for the L2 cache. */
    void prefetch(IrValue address, long bytes) {
        for (long offset = 0; offset < bytes; offset += NativeMemory.CACHE_LINE_BYTES) {
            call(
                    IrType.VOID,
                    "llvm.prefetch",
                    offset(address, DType.U8, IrValue.ofIndex(offset)),
                    IrValue.ofBits(DType.I32, 0, 1),
                    IrValue.ofBits(DType.I32, 2, 1),
                    IrValue.ofBits(DType.I32, 1, 1));
        }
    }

    /** Loads entry {@code index} of an array of {@code i64}. */
    IrValue loadIndex(IrValue array, int index) {
        return load(IrType.I64, offset(array, DType.I64, IrValue.ofIndex(index)));
    }

    /** Loads entry {@code index} of an array of {@code i64} as an address. */
    IrValue loadPointer(IrValue array, int index) {
        return load(IrType.POINTER, offset(array, DType.I64, IrValue.ofIndex(index)));
    }

    /** Calls a function. The parser declares intrinsics and adds their type suffixes. */
    IrValue call(IrType result, String name, IrValue... arguments) {
        String instruction = "call " + result + " @" + name + "(" + join(List.of(arguments)) + ")";
        if (result.equals(IrType.VOID)) {
            emit(instruction);
            return result.createPoison();
        }
        return emit(result, instruction);
    }

    /** Calls an internal function, which {@code body} defines at the first call with this {@code name}. */
    IrValue callInternal(
            IrType result,
            String name,
            List<IrValue> arguments,
            BiFunction<FunctionBuilder, List<IrValue>, IrValue> body) {
        module.define(name, result, arguments, body);
        return call(result, name, arguments.toArray(IrValue[]::new));
    }

    /** Emits if-else and merges the values of the two branches. */
    List<IrValue> branch(IrValue condition, Supplier<List<IrValue>> whenTrue, Supplier<List<IrValue>> whenFalse) {
        return branch(condition, "", whenTrue, whenFalse);
    }

    /** As {@link #branch}, for a {@code condition} that is rarely true. */
    List<IrValue> branchRarely(IrValue condition, Supplier<List<IrValue>> whenTrue, Supplier<List<IrValue>> whenFalse) {
        return branch(condition, ", !prof !0", whenTrue, whenFalse);
    }

    void runEither(IrValue condition, Runnable whenTrue, Runnable whenFalse) {
        branch(condition, withoutValues(whenTrue), withoutValues(whenFalse));
    }

    void runIf(IrValue condition, Runnable body) {
        branch(condition, withoutValues(body), List::of);
    }

    /** Emits a do-while loop over {@code begin <= index < end}, and returns the final values of the carried state. */
    List<IrValue> loop(
            IrValue begin,
            IrValue end,
            long step,
            List<IrValue> initial,
            BiFunction<IrValue, List<IrValue>, List<IrValue>> body) {
        List<IrValue> state = new ArrayList<>(initial);
        state.add(begin);
        List<IrValue> last = repeat(state, current -> {
            IrValue index = current.getLast();
            List<IrValue> next = new ArrayList<>(body.apply(index, current.subList(0, initial.size())));
            next.add(apply("add nsw", index, step));
            next.add(compare("icmp slt", next.getLast(), end));
            return next;
        });
        return last.subList(0, initial.size());
    }

    /** As {@link #loop}, for a range that may be empty. */
    List<IrValue> loopGuarded(
            IrValue begin,
            IrValue end,
            long step,
            List<IrValue> initial,
            BiFunction<IrValue, List<IrValue>, List<IrValue>> body) {
        return branch(compare("icmp slt", begin, end), () -> loop(begin, end, step, initial, body), () -> initial);
    }

    /** As {@link #loopGuarded}, with a step of 1 and one carried value. */
    IrValue reduceGuarded(IrValue begin, IrValue end, IrValue initial, BiFunction<IrValue, IrValue, IrValue> body) {
        return loopGuarded(
                        begin, end, 1, List.of(initial), (index, state) -> List.of(body.apply(index, state.getFirst())))
                .getFirst();
    }

    /** As {@link #loopGuarded}, with a step of 1 and no carried state. */
    void forEachGuarded(IrValue begin, IrValue end, Consumer<IrValue> body) {
        runIf(compare("icmp slt", begin, end), () -> forEach(begin, end, 1, body));
    }

    /** As {@link #loop}, with no carried state. */
    void forEach(IrValue begin, IrValue end, long step, Consumer<IrValue> body) {
        loop(begin, end, step, List.of(), (index, state) -> {
            body.accept(index);
            return state;
        });
    }

    /** Emits {@code body} for each vector of {@code count} elements, at least {@code lanes}. The last one may overlap. */
    void forEachVector(IrValue count, int lanes, Consumer<IrValue> body) {
        IrValue last = apply("sub", count, lanes);
        forEach(IrValue.ofIndex(0), count, lanes, index -> body.accept(min(index, last)));
    }

    /** Emits a do-while loop. {@code body} returns the next state, followed by the condition for another iteration. */
    List<IrValue> repeat(List<IrValue> initial, UnaryOperator<List<IrValue>> body) {
        String preheader = block;
        String header = "loop" + nameCount++;
        emit("br label %" + header);
        beginBlock(header);
        int firstPhi = lines.size();
        List<IrValue> current = new ArrayList<>();
        for (IrValue value : initial) {
            current.add(createValue(value.type()));
            lines.add("");
        }
        List<IrValue> next = body.apply(current);
        for (int index = 0; index < initial.size(); index++) {
            String phi = formatPhi(initial.get(index), preheader, next.get(index), block);
            lines.set(firstPhi + index, "  " + current.get(index).name() + " = " + phi);
        }
        emit("br " + next.getLast() + ", label %" + header + ", label %" + header + ".exit");
        beginBlock(header + ".exit");
        return next.subList(0, initial.size());
    }

    static String join(List<IrValue> values) {
        StringBuilder text = new StringBuilder();
        for (IrValue value : values) {
            text.append(text.isEmpty() ? "" : ", ").append(value);
        }
        return text.toString();
    }

    @Override
    public String toString() {
        return String.join("\n", lines) + "\n";
    }

    private List<IrValue> branch(
            IrValue condition, String weights, Supplier<List<IrValue>> whenTrue, Supplier<List<IrValue>> whenFalse) {
        String name = "if" + nameCount++;
        emit("br " + condition + ", label %" + name + ".then, label %" + name + ".else" + weights);
        beginBlock(name + ".then");
        List<IrValue> trueValues = whenTrue.get();
        String trueBlock = block;
        emit("br label %" + name + ".end");
        beginBlock(name + ".else");
        List<IrValue> falseValues = whenFalse.get();
        String falseBlock = block;
        emit("br label %" + name + ".end");
        beginBlock(name + ".end");
        List<IrValue> merged = new ArrayList<>();
        for (int index = 0; index < trueValues.size(); index++) {
            IrValue value = trueValues.get(index);
            merged.add(emit(value.type(), formatPhi(value, trueBlock, falseValues.get(index), falseBlock)));
        }
        return merged;
    }

    private static Supplier<List<IrValue>> withoutValues(Runnable body) {
        return () -> {
            body.run();
            return List.of();
        };
    }

    private static String formatPhi(IrValue first, String firstBlock, IrValue second, String secondBlock) {
        return "phi " + first.type() + " [" + first.name() + ", %" + firstBlock + "], [" + second.name() + ", %"
                + secondBlock + "]";
    }

    private void beginBlock(String label) {
        block = label;
        lines.add(label + ":");
    }

    private IrValue createValue(IrType type) {
        return new IrValue(type, "%v" + nameCount++);
    }
}
