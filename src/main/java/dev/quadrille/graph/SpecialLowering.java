package dev.quadrille.graph;

/**
 * The special functions, in primitives. Each polynomial is a Chebyshev interpolant of the stated function on [-1, 1],
 * computed with 60 digits and listed from the highest power down.
 */
final class SpecialLowering {
    /** (1 + 2x) exp(x^2) erfc(x), in (x - 4) / (x + 4). */
    private static final double[] SCALED_ERFC = {
        9.655408225482863e-10,
        1.5712153638319064e-09,
        -1.2544825403855518e-08,
        -1.6357383982124768e-08,
        1.0683442926744586e-07,
        7.111912428010423e-08,
        -8.218020654813044e-07,
        2.980596055322769e-07,
        5.707239573693257e-06,
        -1.1225140354449658e-05,
        -2.439811794207995e-05,
        0.0001506231178516207,
        -0.00019925700412184815,
        -0.0007577737141838885,
        0.005031970032548695,
        -0.01619773397992426,
        0.0371675155318432,
        -0.06633036582050367,
        0.09373283499865172,
        -0.10103906603585294,
        0.0680970542546862,
        0.015379652102610162,
        -0.1396211168405625,
        1.2329951186255526
    };

    /** erfinv(x) / x, in w / 3 - 1 for w = -log(1 - x^2). */
    private static final double[] ERFINV_CENTRAL = {
        -2.992412449965611e-10,
        -1.7464278707660834e-09,
        7.0004130724063135e-09,
        9.081428930595508e-09,
        -6.269618803038916e-08,
        4.378491474930378e-08,
        2.7249848831772916e-07,
        -7.670039379467481e-07,
        2.992422598689565e-08,
        4.307416289840317e-06,
        -9.209264951016121e-06,
        -5.568625219273167e-06,
        6.559153551390515e-05,
        -0.00010761006984247841,
        -0.00015542174564679535,
        0.0009841180632147223,
        -0.0012742935269051566,
        -0.0030900906960069146,
        0.015799967277408934,
        -0.022576907976752252,
        -0.051643216989051104,
        0.7248912124984771,
        1.6235420064648298
    };

    /** erfinv(x) / (x sqrt(w)), in log(w) - 2.75. */
    private static final double[] ERFINV_TAIL = {
        1.9289023105679906e-08,
        -1.0483375247923058e-07,
        -1.5511584547053198e-07,
        9.46628172835254e-07,
        5.153019108109321e-07,
        -4.308794223196043e-06,
        -3.699369961109394e-07,
        1.331583717534762e-05,
        -4.874468367247044e-06,
        -2.9948200454837847e-05,
        2.9136113771534383e-05,
        4.210928201000195e-05,
        -9.120418550854394e-05,
        4.472305794523289e-06,
        0.00015685340685095097,
        -0.00018544235763400243,
        -1.7631935263393113e-05,
        0.000309228425526281,
        -0.0004695396588220514,
        0.00044847244296740874,
        -0.00045267937011270214,
        0.0007944202176893683,
        -0.0007753172666680124,
        -0.0048834070791657315,
        0.024995422564458268,
        0.9593838351876006
    };

    /** The same, in (log(w) - 5.25) / 1.5. */
    private static final double[] ERFINV_FAR_TAIL = {
        -2.873887606453788e-10,
        1.4223518210681679e-09,
        -3.828532470490839e-09,
        3.7250468245431633e-09,
        4.354837375211504e-08,
        -3.9952282460609347e-07,
        2.127219504119548e-06,
        -7.99605427709777e-06,
        1.847245488435338e-05,
        5.9049864937039295e-06,
        -0.0002907609335773405,
        0.001503602375058011,
        -0.004469364360562011,
        0.007913905200995884,
        0.9934182721202824
    };

    /** gammaln(x) / ((x - 1) (x - 2)), in 16 log(x) / 17 - 1. */
    private static final double[] GAMMALN_QUOTIENT = {
        1.6100997676834613e-12,
        -1.1675888188351158e-11,
        2.8969196104975766e-12,
        1.395368591606915e-10,
        -3.3357548485774556e-10,
        -5.520943252820917e-10,
        4.587673009909145e-09,
        -7.3884730210722995e-09,
        -2.706468615943683e-08,
        1.7593269283826352e-07,
        -2.0745900979501277e-07,
        -1.8419956958091092e-06,
        7.410062677888186e-06,
        9.540749608723937e-06,
        -7.376551544152018e-05,
        -0.00022658796853276085,
        -0.0010049933564054109,
        0.03469275371486584,
        -0.1887222026748407,
        0.3529478505321993
    };

    /** Stirling's series, in 1 / x^2. */
    private static final double[] STIRLING = {
        1.0 / 156, -691.0 / 360360, 1.0 / 1188, -1.0 / 1680, 1.0 / 1260, -1.0 / 360, 1.0 / 12
    };

    /** Above this, 1 is negligible beside the square. */
    private static final double LARGE_ARGUMENT = 0x1p28;

    private SpecialLowering() {}

    static Term erfc(Term x) {
        Term a = x.abs().min(x.constant(30));
        Term square = a.mul(a);
        Term scaled = evaluatePolynomial(SCALED_ERFC, a.sub(4).div(a.add(4)))
                .div(a.mul(2).add(1));
        // The exponential amplifies the rounding error of the square, so that error is corrected to first order.
        Term tail = scaled.fma(a.neg().fma(a, square), scaled).mul(square.neg().apply(Primitive.EXP));
        return x.lt(0).select(x.constant(2).sub(tail), x.eq(0).select(x.constant(1), tail));
    }

    static Term erfinv(Term x) {
        return invertErf(x, x.constant(1).sub(x).mul(x.add(1)));
    }

    static Term erfcinv(Term q) {
        return invertErf(q.constant(1).sub(q), q.mul(q.constant(2).sub(q)));
    }

    /** The logarithm of the absolute value of the gamma function. */
    static Term gammaln(Term x) {
        Term a = x.abs();
        Term log = a.apply(Primitive.LOG);
        Term isSmall = a.lt(1);
        Term variable =
                isSmall.select(a.apply(Primitive.LOG1P), log).mul(16.0 / 17).sub(1);
        Term product = a.sub(1).mul(isSmall.select(a, a.sub(2))).mul(evaluatePolynomial(GAMMALN_QUOTIENT, variable));
        Term reciprocal = x.constant(1).div(a);
        Term series = evaluatePolynomial(STIRLING, reciprocal.mul(reciprocal))
                .fma(reciprocal, x.constant((Math.log(Math.TAU) - 1) / 2));
        Term positive = a.lt(8)
                .select(
                        product.sub(isSmall.select(log, x.constant(0))).add(0),
                        a.sub(0.5).fma(log.sub(1), series));
        Term sine = a.sub(a.apply(Primitive.RINT)).abs().mul(Math.PI).apply(Primitive.SIN);
        Term reflected = x.constant(Math.log(Math.PI))
                .sub(sine.apply(Primitive.LOG))
                .sub(log)
                .sub(positive);
        Term isPole = x.le(x.constant(0)).and(a.eq(a.apply(Primitive.RINT)));
        return isPole.select(x.constant(Double.POSITIVE_INFINITY), x.lt(0).select(reflected, positive));
    }

    static Term asinh(Term x) {
        Term a = x.abs();
        Term square = a.mul(a);
        return copySign(
                computeInverseHyperbolic(
                        a, a.add(square.div(square.add(1).apply(Primitive.SQRT).add(1)))),
                x);
    }

    static Term acosh(Term x) {
        Term excess = x.sub(1);
        Term result =
                computeInverseHyperbolic(x, excess.add(excess.mul(x.add(1)).apply(Primitive.SQRT)));
        return x.lt(1).select(x.constant(Double.NaN), result);
    }

    static Term atanh(Term x) {
        Term a = x.abs();
        return copySign(
                a.mul(2).div(x.constant(1).sub(a)).apply(Primitive.LOG1P).mul(0.5), x);
    }

    static Term hypot(Term x, Term y) {
        double threshold = x.type() == DType.F32 ? 0x1p50 : 0x1p450;
        double factor = x.type() == DType.F32 ? 0x1p100 : 0x1p700;
        Term large = x.abs().max(y.abs());
        Term mayOverflow = large.gt(threshold);
        Term mayUnderflow = large.lt(1 / threshold);
        Term scale = mayOverflow.select(x.constant(1 / factor), mayUnderflow.select(x.constant(factor), x.constant(1)));
        Term inverseScale =
                mayOverflow.select(x.constant(factor), mayUnderflow.select(x.constant(1 / factor), x.constant(1)));
        Term first = large.mul(scale);
        Term second = x.abs().min(y.abs()).mul(scale);
        Term infinity = x.constant(Double.POSITIVE_INFINITY);
        Term root = first.fma(first, second.mul(second)).apply(Primitive.SQRT).mul(inverseScale);
        return x.abs().eq(infinity).or(y.abs().eq(infinity)).select(infinity, root);
    }

    static Term logAddExp(Term x, Term y) {
        Term distance = x.eq(y).select(x.constant(0), x.sub(y).abs());
        return x.max(y).add(distance.neg().apply(Primitive.EXP).apply(Primitive.LOG1P));
    }

    /** {@code complement} is 1 - x^2, computed without cancellation. */
    private static Term invertErf(Term x, Term complement) {
        Term w = complement.apply(Primitive.LOG).neg();
        Term logW = w.apply(Primitive.LOG);
        Term tail = logW.lt(3.75)
                .select(
                        evaluatePolynomial(ERFINV_TAIL, logW.sub(2.75)),
                        evaluatePolynomial(ERFINV_FAR_TAIL, logW.sub(5.25).mul(1 / 1.5)));
        Term ratio = w.lt(6)
                .select(evaluatePolynomial(ERFINV_CENTRAL, w.mul(1.0 / 3).sub(1)), tail.mul(w.apply(Primitive.SQRT)));
        return x.mul(complement.eq(0).select(w, ratio));
    }

    /** log(1 + excess), or log(2a) if {@code a} is so large that {@code excess} may have overflowed. */
    private static Term computeInverseHyperbolic(Term a, Term excess) {
        Term isLarge = a.gt(LARGE_ARGUMENT);
        return isLarge.select(a.sub(1), excess)
                .apply(Primitive.LOG1P)
                .add(isLarge.select(a.constant(Math.log(2)), a.constant(0)));
    }

    private static Term copySign(Term magnitude, Term sign) {
        return sign.lt(0).select(magnitude.neg(), sign.eq(0).select(sign, magnitude));
    }

    private static Term evaluatePolynomial(double[] coefficients, Term x) {
        Term value = x.constant(coefficients[0]);
        for (int index = 1; index < coefficients.length; index++) {
            value = value.fma(x, x.constant(coefficients[index]));
        }
        return value;
    }
}
