package dev.quadrille.device.gpu.emitter;

import dev.quadrille.graph.DType;

/** Emits functions that load or store {@code width} adjacent elements in one aligned access. */
public final class VectorizedAccess {
    private VectorizedAccess() {}

    /** Defines a union of one vector, {@code whole}, and its elements, {@code at[]}. Returns the type's name. */
    public static String defineType(KernelSourceBuilder source, DType type, int width) {
        String storageType = switch (width * type.bytes()) {
            case 1 -> "u8";
            case 2 -> "u16";
            case 4 -> "u32";
            case 8 -> "uint2";
            default -> "uint4";
        };
        String name = type + "x" + width;
        source.define("typedef union { %s whole; %s at[%s]; } %s;"
                .formatted(storageType, source.getTypeName(type), width, name));
        return name;
    }

    /** Defines a function {@code (to, from)} that loads a vector from global memory, and returns its name. */
    public static String defineLoad(KernelSourceBuilder source, DType type, int width) {
        return defineLoadFunction(source, type, width, "load", "GLOBAL");
    }

    /** Like {@link #defineLoad}, for shared memory. */
    public static String defineSharedLoad(KernelSourceBuilder source, DType type, int width) {
        return defineLoadFunction(source, type, width, "loadShared", "IN_SHARED");
    }

    /** Defines a function {@code (to, from)} that stores a vector to global memory, and returns its name. */
    public static String defineStore(KernelSourceBuilder source, DType type, int width) {
        return defineStoreFunction(source, type, width, "store", "GLOBAL");
    }

    /** Like {@link #defineStore}, for shared memory. */
    public static String defineSharedStore(KernelSourceBuilder source, DType type, int width) {
        return defineStoreFunction(source, type, width, "storeShared", "IN_SHARED");
    }

    private static String defineLoadFunction(
            KernelSourceBuilder source, DType type, int width, String prefix, String addressSpace) {
        String vectorType = defineType(source, type, width);
        source.define("""
                FUNCTION void %1$s%2$s(%3$s* to, %4$s const %3$s* from) {
                  %2$s value;
                  value.whole = ((%4$s const %2$s*)from)->whole;
                  UNROLL for (int v = 0; v < %5$s; v++) to[v] = value.at[v];
                }
                """.formatted(prefix, vectorType, source.getTypeName(type), addressSpace, width));
        return prefix + vectorType;
    }

    private static String defineStoreFunction(
            KernelSourceBuilder source, DType type, int width, String prefix, String addressSpace) {
        String vectorType = defineType(source, type, width);
        source.define("""
                FUNCTION void %1$s%2$s(%4$s %3$s* to, const %3$s* from) {
                  %2$s value;
                  UNROLL for (int v = 0; v < %5$s; v++) value.at[v] = from[v];
                  ((%4$s %2$s*)to)->whole = value.whole;
                }
                """.formatted(prefix, vectorType, source.getTypeName(type), addressSpace, width));
        return prefix + vectorType;
    }
}
