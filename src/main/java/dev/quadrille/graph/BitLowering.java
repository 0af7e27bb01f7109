package dev.quadrille.graph;

/** Lowers the operations on bit patterns to primitives. */
final class BitLowering {
    // SplitMix64's increment and multipliers (Steele, Lea and Flood, 2014).
    private static final long GOLDEN_GAMMA = 0x9e3779b97f4a7c15L;
    private static final long FIRST_MULTIPLIER = 0xbf58476d1ce4e5b9L;
    private static final long SECOND_MULTIPLIER = 0x94d049bb133111ebL;

    private BitLowering() {}

    /** The output of SplitMix64 whose state is {@code counter} steps past {@code key}. */
    static Term randomBits(Term key, Term counter) {
        Term state = key.add(counter.mul(key.constant(GOLDEN_GAMMA)));
        Term firstMix = state.xor(state.shiftRight(30)).mul(key.constant(FIRST_MULTIPLIER));
        Term secondMix = firstMix.xor(firstMix.shiftRight(27)).mul(key.constant(SECOND_MULTIPLIER));
        return secondMix.xor(secondMix.shiftRight(31));
    }

    /** The upper half of the 128-bit product, by long multiplication of 32-bit digits. */
    static Term multiplyHigh(Term left, Term right) {
        Term lowest = getLowWord(left).mul(getLowWord(right));
        Term middle = getHighWord(left).mul(getLowWord(right)).add(getHighWord(lowest));
        Term otherMiddle = getLowWord(left).mul(getHighWord(right)).add(getLowWord(middle));
        return getHighWord(left)
                .mul(getHighWord(right))
                .add(getHighWord(middle))
                .add(getHighWord(otherMiddle));
    }

    /** Converts sign-magnitude to two's complement, which also makes -0.0 equal to 0.0. */
    static Term toSortKey(Term value) {
        DType keyType = DType.signed(value.type().bytes());
        Term magnitude = value.abs().reinterpret(keyType);
        Term ordered = value.lt(0).select(magnitude.neg(), magnitude);
        return value.isNaN().select(new Term.Literal(keyType, keyType.highestBits()), ordered);
    }

    static Term toOrderedBits(Term value) {
        DType keyType = DType.signed(value.type().bytes());
        Term highest = new Term.Literal(keyType, keyType.highestBits());
        return value.isNaN().select(highest, flipNegative(value.reinterpret(keyType)));
    }

    static Term fromOrderedBits(Term key) {
        return flipNegative(key).reinterpret(key.type() == DType.I32 ? DType.F32 : DType.F64);
    }

    // The IEEE encodings of negative numbers are in descending order, so their magnitude bits are inverted.
    private static Term flipNegative(Term bits) {
        return bits.lt(0)
                .select(bits.xor(new Term.Literal(bits.type(), bits.type().highestBits())), bits);
    }

    private static Term getLowWord(Term value) {
        return value.and(value.constant(0xffffffffL));
    }

    private static Term getHighWord(Term value) {
        return value.shiftRight(Integer.SIZE);
    }
}
