package dev.quadrille.io.matlab;

import dev.quadrille.graph.DType;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import us.hebi.matlab.mat.types.MatlabType;

/** Maps MATLAB's numeric classes to element types, and back. */
final class MatlabTypes {
    private static final Map<MatlabType, DType> ELEMENT_TYPES = Map.of(
            MatlabType.Double, DType.F64,
            MatlabType.Single, DType.F32,
            MatlabType.Int8, DType.I8,
            MatlabType.UInt8, DType.U8,
            MatlabType.Int16, DType.I16,
            MatlabType.UInt16, DType.U16,
            MatlabType.Int32, DType.I32,
            MatlabType.UInt32, DType.U32,
            MatlabType.Int64, DType.I64,
            MatlabType.UInt64, DType.U64);

    private MatlabTypes() {}

    /** Returns null if {@code type} is not numeric. */
    static @Nullable DType findElementType(MatlabType type) {
        return ELEMENT_TYPES.get(type);
    }

    /** Returns null if the class called {@code className} is neither numeric nor logical. */
    static @Nullable DType findElementType(String className) {
        return className.equals("logical")
                ? DType.BOOL
                : ELEMENT_TYPES.entrySet().stream()
                        .filter(entry -> entry.getKey().name().equalsIgnoreCase(className))
                        .map(Map.Entry::getValue)
                        .findFirst()
                        .orElse(null);
    }

    /** A logical array has the class uint8 and a flag. */
    static MatlabType getMatlabType(DType type) {
        return ELEMENT_TYPES.entrySet().stream()
                .filter(entry -> entry.getValue() == type)
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse(MatlabType.UInt8);
    }
}
