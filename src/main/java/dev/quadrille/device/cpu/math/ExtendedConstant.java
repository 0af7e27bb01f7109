package dev.quadrille.device.cpu.math;

import dev.quadrille.graph.Term;
import java.util.List;

/** Constants that the formulas need to more than the precision of {@code F32} or {@code F64}. */
@SuppressWarnings("ImmutableEnumChecker") // The lists come from List.of.
enum ExtendedConstant {
    HALF_PI(
            List.of(0x1.921fb6p0, -0x1.777a5cp-25, -0x1.ee59dap-50),
            List.of(0x1.921fb54442d18p0, 0x1.1a62633145c07p-54, -0x1.f1976b7ed8fbcp-110)),
    LN_2(
            List.of(0x1.62e43p-1, -0x1.05c61p-29, -0x1.950d88p-54),
            List.of(0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56, 0x1.7b57a079a1934p-111)),
    LOG2_E(
            List.of(0x1.715476p0, 0x1.4ae0cp-26, -0x1.e8883p-52),
            List.of(0x1.71547652b82fep0, 0x1.777d0ffda0d24p-56, -0x1.60bb8a5442ab9p-110)),
    LOG10_E(
            List.of(0x1.bcb7b2p-2, -0x1.5b235ep-27, -0x1.cd5954p-54),
            List.of(0x1.bcb7b1526e50ep-2, 0x1.95355baaafad3p-57, 0x1.ee191f71a3012p-112)),
    LOG10_2(
            List.of(0x1.344136p-2, -0x1.ec10cp-27, -0x1.0cee0ep-54),
            List.of(0x1.34413509f79ffp-2, -0x1.9dc1da994fd21p-59, 0x1.22f04d5a618a8p-114)),
    TWELFTH(
            List.of(0x1.555556p-4, -0x1.555556p-29, 0x1.555556p-54),
            List.of(0x1.5555555555555p-4, 0x1.5555555555555p-58, 0x1.5555555555555p-112));

    private final List<Double> singleParts;
    private final List<Double> doubleParts;

    /** Each part is the rounded remainder of the earlier ones. They are literals because BigDecimal takes 20 ms to load. */
    ExtendedConstant(List<Double> singleParts, List<Double> doubleParts) {
        this.singleParts = singleParts;
        this.doubleParts = doubleParts;
    }

    /** Returns the constant rounded to the type of {@code prototype}. */
    double getHigh(Term prototype) {
        return getPart(prototype, 0);
    }

    /** Returns the rounding error of {@link #getHigh}. */
    double getLow(Term prototype) {
        return getPart(prototype, 1);
    }

    /** Returns the constant minus its parts before {@code index}, rounded to the type of {@code prototype}. */
    double getPart(Term prototype, int index) {
        return FloatBits.selectByType(prototype, singleParts.get(index), doubleParts.get(index));
    }
}
