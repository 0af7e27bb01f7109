package dev.quadrille.device.cpu.codegen;

import dev.quadrille.graph.DType;

/** An SSA value or a constant. */
record IrValue(IrType type, String name) {
    static IrValue ofIndex(long value) {
        return new IrValue(IrType.I64, Long.toString(value));
    }

    /** The constant with {@code bits} in every lane. */
    static IrValue ofBits(DType type, long bits, int lanes) {
        if (type == DType.F64) {
            return IrType.of(type, lanes).createConstant("0x" + Long.toHexString(bits));
        }
        String text = switch (type) {
            case BOOL -> bits == 0 ? "false" : "true";
            // LLVM writes a float as the hexadecimal encoding of the equal double.
            case F32 -> "0x" + Long.toHexString(Double.doubleToLongBits(type.toDouble(bits)));
            default -> Long.toString(DType.signed(type.bytes()).bitsOf(bits));
        };
        return IrType.of(type, lanes).createConstant(text);
    }

    int lanes() {
        return type.lanes();
    }

    /** The value as an operand, with its type. */
    @Override
    public String toString() {
        return type + " " + name;
    }
}
