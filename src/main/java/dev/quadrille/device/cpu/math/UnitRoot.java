package dev.quadrille.device.cpu.math;

/** A complex root of unity, {@code exp(-2 pi i * power / order)}. */
public record UnitRoot(double real, double imag) {
    /** Reduces the angle to the nearest quarter turn in integers, so that 1, -1, i and -i are exact. */
    public static UnitRoot of(long power, long order) {
        long quarters = 4 * (power % order);
        long quadrant = (quarters + order / 2) / order;
        double angle = Math.PI / 2 * ((double) (quarters - quadrant * order) / order);
        double cosine = Math.cos(angle);
        double sine = Math.sin(angle);
        return switch ((int) (quadrant % 4)) {
            case 0 -> new UnitRoot(cosine, -sine);
            case 1 -> new UnitRoot(-sine, -cosine);
            case 2 -> new UnitRoot(-cosine, sine);
            default -> new UnitRoot(sine, cosine);
        };
    }
}
