package dev.quadrille.formula;

import dev.quadrille.graph.DType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Python's {@code type} and {@code isinstance}. */
final class PythonTypes {
    private static final Set<String> BUILT_IN_TYPES =
            Set.of("int", "float", "complex", "bool", "str", "list", "tuple", "dict", "set", "slice", "np.ndarray");

    private PythonTypes() {}

    /** The type of an array's element is its {@code DType}. */
    static Object getType(Object value) {
        if (value instanceof PythonObject instance) {
            return instance.getType();
        }
        if (value instanceof FormulaArray array && array.getRank() == 0) {
            return array.getType();
        }
        return new ModuleMember(
                switch (value) {
                    case FormulaArray _ -> "np.ndarray";
                    case Long _ -> "int";
                    case Double _, TrackedNumber _ -> "float";
                    case Boolean _ -> "bool";
                    case String _ -> "str";
                    case ArrayList<?> _ -> "list";
                    case List<?> _ -> "tuple";
                    case Map<?, ?> _ -> "dict";
                    case Set<?> _ -> "set";
                    case SliceValue _ -> "slice";
                    default -> FormulaValues.describeType(FormulaValues.getType(value));
                },
                null);
    }

    static boolean isInstance(Object value, Object type) {
        if (type instanceof List<?> types) {
            return types.stream().anyMatch(each -> isInstance(value, each));
        }
        Object actual = getType(value);
        if (type instanceof PythonClass) {
            return actual instanceof PythonClass defined && defined.isSubclassOf(type);
        }
        String name = type.toString();
        if (BUILT_IN_TYPES.contains(name)) {
            return actual.equals(type)
                    || (name.equals("int") && value instanceof Boolean)
                    || (name.equals("float") && actual == DType.F64)
                    || (name.equals("complex") && actual == DType.C128);
        }
        if (!(type instanceof DType) && !NumPyTypes.isAbstractType(type)) {
            throw new FormulaException("isinstance takes a class, a built-in type or one of NumPy's, not " + type);
        }
        return actual instanceof DType elementType && NumPyTypes.isSubtype(elementType, type);
    }
}
