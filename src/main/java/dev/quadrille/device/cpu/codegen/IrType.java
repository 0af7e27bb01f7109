package dev.quadrille.device.cpu.codegen;

import dev.quadrille.graph.DType;
import java.util.function.IntUnaryOperator;

/** An LLVM type: a scalar if {@code lanes} is 1, and otherwise a vector. */
record IrType(String element, int lanes) {
    static final IrType VOID = new IrType("void", 1);
    static final IrType I64 = new IrType("i64", 1);
    static final IrType POINTER = new IrType("ptr", 1);

    /** The type in registers. {@code F16} is only stored and converted, so it is held as its bits. */
    static IrType of(DType type, int lanes) {
        String element = switch (type) {
            case BOOL -> "i1";
            case I8, U8 -> "i8";
            case I16, U16, F16 -> "i16";
            case I32, U32 -> "i32";
            case I64, U64 -> "i64";
            case F32 -> "float";
            case F64 -> "double";
            case C64, C128 -> throw new IllegalArgumentException("kernels have no complex type: " + type);
        };
        return new IrType(element, lanes);
    }

    /** The type in memory, where a {@code BOOL} is a byte. */
    static IrType inMemory(DType type, int lanes) {
        return of(type == DType.BOOL ? DType.U8 : type, lanes);
    }

    IrType withLanes(int count) {
        return new IrType(element, count);
    }

    /** The constant with {@code text}, a scalar literal, in every lane. */
    IrValue createConstant(String text) {
        return new IrValue(this, lanes == 1 ? text : "splat (" + element + " " + text + ")");
    }

    /** The integer constant whose lane i holds {@code valueOfLane(i)}. */
    IrValue createSequence(IntUnaryOperator valueOfLane) {
        StringBuilder text = new StringBuilder("<");
        for (int lane = 0; lane < lanes; lane++) {
            text.append(lane == 0 ? "" : ", ").append(element).append(' ').append(valueOfLane.applyAsInt(lane));
        }
        return new IrValue(this, lanes == 1 ? Integer.toString(valueOfLane.applyAsInt(0)) : text + ">");
    }

    IrValue createZero() {
        return new IrValue(this, "zeroinitializer");
    }

    IrValue createPoison() {
        return new IrValue(this, "poison");
    }

    @Override
    public String toString() {
        return lanes == 1 ? element : "<" + lanes + " x " + element + ">";
    }
}
