package dev.quadrille.device.cpu.llvm;

/** The processor that code is generated for. */
public final class Target {
    private final String triple;
    private final String processor;
    private final String features;
    private final boolean isX86;
    private final boolean hasAvx;
    private final boolean hasAvx512;

    /** @param features LLVM's feature string, such as {@code +avx2,-avx512f}; the last entry for a feature applies */
    public Target(String triple, String processor, String features) {
        this.triple = triple;
        this.processor = processor;
        this.features = features;
        this.isX86 = triple.startsWith("x86_64");
        this.hasAvx = hasFeature("avx");
        this.hasAvx512 = hasAvx && hasFeature("avx512f") && hasFeature("avx512bw") && hasFeature("avx512vl");
    }

    public boolean isX86() {
        return isX86;
    }

    /** The size of a vector register. */
    public int getVectorBytes() {
        return hasAvx512 ? 64 : hasAvx ? 32 : 16;
    }

    /** Whether it has the AVX-512 subsets that add mask registers for every element size. */
    public boolean hasAvx512() {
        return hasAvx512;
    }

    public boolean hasAvx2() {
        return hasAvx && hasFeature("avx2");
    }

    public boolean hasFma() {
        return !isX86 || (hasAvx && hasFeature("fma"));
    }

    /** Whether it converts between {@code F16} and {@code F32} in hardware. */
    public boolean hasHalfConversion() {
        return !isX86 || (hasAvx && hasFeature("f16c"));
    }

    /** Whether it has masked loads and stores for elements of {@code elementBytes}. */
    public boolean hasMaskedAccess(int elementBytes) {
        return hasAvx512 || (hasAvx && elementBytes >= Integer.BYTES);
    }

    /** The same processor with {@code overrides}, such as {@code -avx512f}, applied to its features. */
    public Target withFeatures(String overrides) {
        return overrides.isEmpty() ? this : new Target(triple, processor, features + "," + overrides);
    }

    /** Everything that the generated code depends on. */
    @Override
    public String toString() {
        return triple + " " + processor + " " + features;
    }

    String getTriple() {
        return triple;
    }

    String getProcessor() {
        return processor;
    }

    String getFeatures() {
        return features;
    }

    private boolean hasFeature(String name) {
        String entries = features + ",";
        return entries.lastIndexOf("+" + name + ",") > entries.lastIndexOf("-" + name + ",");
    }
}
