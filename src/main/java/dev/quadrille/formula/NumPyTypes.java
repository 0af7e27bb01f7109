package dev.quadrille.formula;

import static dev.quadrille.formula.NumPyLibrary.define;

import dev.quadrille.graph.DType;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** NumPy's names and attributes of element types. */
final class NumPyTypes {
    /** The {@code kind} of each concrete subtype. */
    private static final Map<String, String> KINDS_BY_ABSTRACT_TYPE = Map.of(
            "np.floating", "f",
            "np.complexfloating", "c",
            "np.inexact", "fc",
            "np.signedinteger", "i",
            "np.unsignedinteger", "u",
            "np.integer", "iu",
            "np.number", "iufc",
            "np.generic", "biufc");

    private static final Map<String, DType> ATTRIBUTE_TYPES = new HashMap<>(Map.of(
            "bool_",
            DType.BOOL,
            "double",
            DType.F64,
            "single",
            DType.F32,
            "int_",
            DType.I64,
            "intp",
            DType.I64,
            "intc",
            DType.I32,
            "half",
            DType.F16,
            "cdouble",
            DType.C128,
            "csingle",
            DType.C64));

    /** The built-in types, and codes such as {@code f8}. */
    private static final Map<String, DType> OTHER_TYPES =
            new HashMap<>(Map.of("float", DType.F64, "int", DType.I64, "complex", DType.C128));

    static {
        for (DType type : DType.values()) {
            ATTRIBUTE_TYPES.put(formatName(type), type);
            OTHER_TYPES.put(getKind(type) + type.bytes(), type);
        }
    }

    private NumPyTypes() {}

    static void defineFunctions() {
        ATTRIBUTE_TYPES.forEach((name, type) -> NumPyLibrary.defineConstant("np." + name, type));
        define(String.join(" ", KINDS_BY_ABSTRACT_TYPE.keySet()), "x", call -> {
            throw call.createError("this type is abstract; write np.float64(x) or np.int64(x)");
        });
        define("np.dtype", "dtype", call -> call.getType(DType.F64));
        define("np.issubdtype", "dtype supertype", call -> isSubtype(call.getType(DType.F64), call.get("supertype")));
    }

    /** Returns NumPy's name, such as {@code float32}. */
    static String formatName(DType type) {
        String prefix = switch (getKind(type)) {
            case "f" -> "float";
            case "i" -> "int";
            case "u" -> "uint";
            case "c" -> "complex";
            default -> "bool";
        };
        return prefix + type.name().replaceAll("\\D", "");
    }

    private static String getKind(DType type) {
        return Character.toString(Character.toLowerCase(type.name().charAt(0)));
    }

    /** Returns the type that {@code value} stands for as a {@code dtype} argument, or null. */
    static @Nullable DType findType(Object value) {
        return value instanceof DType type
                ? type
                : ATTRIBUTE_TYPES.getOrDefault(value.toString(), OTHER_TYPES.get(value.toString()));
    }

    static boolean isAbstractType(Object value) {
        return KINDS_BY_ABSTRACT_TYPE.containsKey(value.toString());
    }

    static boolean isSubtype(DType type, Object supertype) {
        return KINDS_BY_ABSTRACT_TYPE.getOrDefault(supertype.toString(), "").contains(getKind(type))
                || findType(supertype) == type;
    }

    static @Nullable Object findAttribute(DType type, String name) {
        return switch (name) {
            case "name", "__name__" -> formatName(type);
            case "kind" -> getKind(type);
            case "itemsize" -> (long) type.bytes();
            case "type" -> type;
            default -> null;
        };
    }
}
