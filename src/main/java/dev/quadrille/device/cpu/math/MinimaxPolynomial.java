package dev.quadrille.device.cpu.math;

import dev.quadrille.graph.DType;
import java.util.List;

/**
 * The minimax polynomials. {@code tools/derive_coefficients.py} generates the entries, so change them there.
 *
 * <p>Each entry gives the relative error of its fit for {@code F32} and {@code F64}, in units of 2^-24 and 2^-53.
 */
@SuppressWarnings("ImmutableEnumChecker") // The lists come from List.of.
enum MinimaxPolynomial {
    /** {@code exp(x) = 1 + x + x^2 P(x)}, within 0.053 and 0.034. */
    EXP(
            List.of(0x1.fffffcp-2, 0x1.55549p-3, 0x1.5558a4p-5, 0x1.123ae4p-7, 0x1.6a5c6p-10),
            List.of(
                    0x1.000000000000ap-1,
                    0x1.55555555554fdp-3,
                    0x1.5555555550657p-5,
                    0x1.1111111126e65p-7,
                    0x1.6c16c18499b48p-10,
                    0x1.a01a012f33435p-13,
                    0x1.a01998e9b245dp-16,
                    0x1.71df19b3e438ep-19,
                    0x1.28ae795bab1e2p-22,
                    0x1.ad9329c11bde4p-26)),
    /** {@code expm1(x) = x + x^2 P(x)}, within 0.008 and 0.0027. */
    EXPM1(
            List.of(0x1.p-1, 0x1.555554p-3, 0x1.5554fp-5, 0x1.111304p-7, 0x1.6d43a4p-10, 0x1.9e11fp-13),
            List.of(
                    0x1.p-1,
                    0x1.5555555555559p-3,
                    0x1.555555555554dp-5,
                    0x1.111111110f63ep-7,
                    0x1.6c16c16c1ab0fp-10,
                    0x1.a01a01b013597p-13,
                    0x1.a01a018e0e8b4p-16,
                    0x1.71ddf7d96854fp-19,
                    0x1.27e5132123da4p-22,
                    0x1.af5f9f96079acp-26,
                    0x1.1f1a93c521b4ap-29)),
    /** {@code sinh(x) = x + x^3 P(x^2)}, within 0.22 and 0.0024. */
    SINH(
            List.of(0x1.5554aep-3, 0x1.12290cp-7),
            List.of(
                    0x1.5555555555559p-3,
                    0x1.111111110f63bp-7,
                    0x1.a01a01b0152b4p-13,
                    0x1.71ddf7d3e87f1p-19,
                    0x1.af5faa20f22a6p-26)),
    /** {@code cosh(x) = 1 + x^2 P(x^2)}, within 0.0017 and 0.032. */
    COSH(
            List.of(0x1.p-1, 0x1.5554e4p-5, 0x1.6d517cp-10),
            List.of(
                    0x1.000000000000cp-1,
                    0x1.555555554fde2p-5,
                    0x1.6c16c18615b2ep-10,
                    0x1.a01995833844ep-16,
                    0x1.28b136c949b5ap-22)),
    /** {@code tanh(x) = x + x^3 P(x^2)}, within 0.076 and 0.092. */
    TANH(
            List.of(-0x1.555532p-2, 0x1.110704p-3, -0x1.b838ap-5, 0x1.5211c4p-6, -0x1.758facp-8),
            List.of(
                    -0x1.55555555554ffp-2,
                    0x1.111111110aca3p-3,
                    -0x1.ba1ba1b504c03p-5,
                    0x1.664f477a9f98fp-6,
                    -0x1.226e1626bd83p-7,
                    0x1.d6cf277a1fa3cp-9,
                    -0x1.7d689dd82e906p-10,
                    0x1.3365f3239e115p-11,
                    -0x1.df548e3ab794fp-13,
                    0x1.438f322d0d8bp-14,
                    -0x1.0da3a1bc60d71p-16)),
    /** {@code 2 atanh(x) = 2 x - x^3 P(x^2)}, within 0.014 and 0.011. */
    LOG(
            List.of(-0x1.55557ap-1, -0x1.995ed6p-2, -0x1.31e08p-2),
            List.of(
                    -0x1.5555555555592p-1,
                    -0x1.999999997ff2cp-2,
                    -0x1.24924941dfe6fp-2,
                    -0x1.c71c52159af0ep-3,
                    -0x1.74663ca73be59p-3,
                    -0x1.39a1efec094c7p-3,
                    -0x1.2f037297063fcp-3)),
    /** {@code 2 atanh(x / 2) = x + x^3 / 12 + x^5 P(x^2)}, within 0.00014 and 6.9e-07. */
    PRECISE_LOG(
            List.of(0x1.999ap-7, 0x1.245282p-9, 0x1.dfa076p-12),
            List.of(
                    0x1.9999999999996p-7,
                    0x1.2492492492f47p-9,
                    0x1.c71c71c598461p-12,
                    0x1.745d18286820bp-14,
                    0x1.3b13650ba5216p-16,
                    0x1.1120652451ca9p-18,
                    0x1.de3f032541accp-21,
                    0x1.eab8efe53db1bp-23)),
    /** {@code sin(x) = x + x^3 P(x^2)}, within 0.1 and 0.034. */
    SIN(
            List.of(-0x1.55553ep-3, 0x1.11049ap-7, -0x1.986c2cp-13),
            List.of(
                    -0x1.5555555555548p-3,
                    0x1.111111110f75p-7,
                    -0x1.a01a019bef8eep-13,
                    0x1.71de355c379d6p-19,
                    -0x1.ae5e51e9f8716p-26,
                    0x1.5d8d65293e28fp-33)),
    /** {@code cos(x) = 1 + x^2 P(x^2)}, within 0.0036 and 0.00056. */
    COS(
            List.of(-0x1.p-1, 0x1.555546p-5, -0x1.6c09c2p-10, 0x1.993cap-16),
            List.of(
                    -0x1.p-1,
                    0x1.555555555554ap-5,
                    -0x1.6c16c16c14e4p-10,
                    0x1.a01a019c66f2p-16,
                    -0x1.27e4f7d76919cp-22,
                    0x1.1ee9cb7f8c1fbp-29,
                    -0x1.8f9ea9cfdfbb5p-37)),
    /** {@code tan(x) = x + x^3 P(x^2)}, within 0.062 and 0.11. */
    TAN(
            List.of(
                    0x1.555572p-2,
                    0x1.110902p-3,
                    0x1.bba29ep-5,
                    0x1.54ef8ep-6,
                    0x1.89f30ep-7,
                    -0x1.66232ep-10,
                    0x1.4c59p-8),
            List.of(
                    0x1.55555555554efp-2,
                    0x1.11111111185d2p-3,
                    0x1.ba1ba1b448d9ap-5,
                    0x1.664f49aec7167p-6,
                    0x1.226e11a9c1fabp-7,
                    0x1.d6d94c675cbe6p-9,
                    0x1.7d5a329ad95bap-10,
                    0x1.38044acfea988p-11,
                    0x1.d1fe27035db5fp-13,
                    0x1.1f14cdbbe3dcap-13,
                    -0x1.c3588de54f6a5p-16,
                    0x1.792f2ac23ff1ep-14,
                    -0x1.7a9c16de80e0ep-15,
                    0x1.5f116046786f8p-16)),
    /** {@code asin(x) = x + x^3 P(x^2)}, within 0.082 and 0.13. */
    ASIN(
            List.of(0x1.5555c8p-3, 0x1.330206p-4, 0x1.747b72p-5, 0x1.8c415ap-6, 0x1.5959aap-5),
            List.of(
                    0x1.555555555539p-3,
                    0x1.333333336e7fp-4,
                    0x1.6db6db427c348p-5,
                    0x1.f1c72c3840962p-6,
                    0x1.6e89f45346ac7p-6,
                    0x1.1c6be075ee572p-6,
                    0x1.c6fdd9de8e28cp-7,
                    0x1.8ec25b411fa72p-7,
                    0x1.abd4da40e2fb9p-8,
                    0x1.3ff0e73f2e738p-6,
                    -0x1.09cd46f98e6bap-6,
                    0x1.056b6bbc0fbafp-5)),
    /** {@code atan(x) = x + x^3 P(x^2)}, within 0.05 and 0.042. */
    ATAN(
            List.of(
                    -0x1.55553cp-2,
                    0x1.999148p-3,
                    -0x1.2418d6p-3,
                    0x1.c030f4p-4,
                    -0x1.56e1ap-4,
                    0x1.d5dc7cp-5,
                    -0x1.f443c8p-6,
                    0x1.599322p-7,
                    -0x1.bf5362p-10),
            List.of(
                    -0x1.5555555555525p-2,
                    0x1.99999999954cp-3,
                    -0x1.249249237c8cap-3,
                    0x1.c71c717f42da4p-4,
                    -0x1.745d11a5de893p-4,
                    0x1.3b13663f89e4p-4,
                    -0x1.110e4e7e29ffbp-4,
                    0x1.e1bb88f18baadp-5,
                    -0x1.ae5df736da351p-5,
                    0x1.82d9497f2e19bp-5,
                    -0x1.59a019ffef8d9p-5,
                    0x1.2c26bcf5f69e3p-5,
                    -0x1.e9e2b7745a583p-6,
                    0x1.6820ffe85bc49p-6,
                    -0x1.c75ce5193edd8p-7,
                    0x1.d772d7321058cp-8,
                    -0x1.79f2d12658d4ap-9,
                    0x1.b398ce09467cfp-11,
                    -0x1.3ee2f366eb4e1p-13,
                    0x1.bb6a4b9f73b3cp-17)),
    /** {@code erf(x) = x + x P(x^2)}, within 0.025 and 0.12. */
    ERF(
            List.of(
                    0x1.06eba8p-3,
                    -0x1.81273ep-2,
                    0x1.ce2cf2p-4,
                    -0x1.b7f88cp-6,
                    0x1.54017p-8,
                    -0x1.a3d7ecp-11,
                    0x1.4916f2p-14),
            List.of(
                    0x1.06eba8214db68p-3,
                    -0x1.812746b0379b2p-2,
                    0x1.ce2f21a0408cfp-4,
                    -0x1.b82ce311edfd3p-6,
                    0x1.565bccf7e097bp-8,
                    -0x1.c02db0144c896p-11,
                    0x1.f9a2b74d41c63p-14,
                    -0x1.f4ca1fcfb3304p-17,
                    0x1.b97e3f4e3a5ecp-20,
                    -0x1.5bfe588500a7cp-23,
                    0x1.d6e311c60f273p-27,
                    -0x1.ab136970f52b5p-31)),
    /** {@code erf(1 + x) = 1 - exp(P(x))}, within 0.13 and 0.29. */
    LOG_ERFC(
            List.of(
                    -0x1.d97fcp0,
                    -0x1.51c99ep1,
                    -0x1.afaec8p-1,
                    -0x1.53a776p-5,
                    0x1.423c1ep-7,
                    -0x1.d4e1dap-10,
                    0x1.726bap-13),
            List.of(
                    -0x1.d97fbf27aa2a2p0,
                    -0x1.51c9b0006c1a4p1,
                    -0x1.afabc11a31337p-1,
                    -0x1.5477f0919a5c6p-5,
                    0x1.48c9d223c8f52p-7,
                    -0x1.033f37986399bp-9,
                    0x1.f1a781841ee53p-13,
                    0x1.b9f02ea6972b2p-16,
                    -0x1.c9cc289eb837bp-16,
                    0x1.48a265f5485c4p-17,
                    -0x1.2ee270c14d93p-19,
                    0x1.3f865b91b682dp-22,
                    0x1.095ac4ec7c1a3p-27,
                    -0x1.da45709146ca5p-27,
                    0x1.b6de2ff364b63p-29,
                    -0x1.8e089b21ceceap-32,
                    0x1.31a059b1b4d9dp-36));

    private final List<Double> f32Coefficients;
    private final List<Double> f64Coefficients;

    MinimaxPolynomial(List<Double> f32Coefficients, List<Double> f64Coefficients) {
        this.f32Coefficients = f32Coefficients;
        this.f64Coefficients = f64Coefficients;
    }

    /** The coefficients, lowest power first. */
    List<Double> getCoefficients(DType type) {
        return type == DType.F32 ? f32Coefficients : f64Coefficients;
    }
}
