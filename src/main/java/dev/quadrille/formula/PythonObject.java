package dev.quadrille.formula;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An instance of a {@link PythonClass}. */
final class PythonObject implements PythonCallable {
    private final PythonClass type;
    private final Map<String, Object> fields = new HashMap<>();

    /** The result of {@code super()}. */
    record BaseView(PythonClass base, PythonObject instance) {}

    PythonObject(PythonClass type) {
        this.type = type;
    }

    PythonClass getType() {
        return type;
    }

    boolean hasAttribute(String name) {
        return fields.containsKey(name) || type.findAttribute(name) != null;
    }

    Object getAttribute(CallDispatcher dispatcher, String name) {
        Object field = fields.get(name);
        return field != null ? field : type.bindAttribute(dispatcher, name, this);
    }

    void setField(String name, Object value) {
        if (type.findAttribute(name) instanceof PythonClass.DecoratedMethod) {
            throw new FormulaException("the property or method " + name + " of " + type.getName() + " is read-only");
        }
        fields.put(name, value);
    }

    /** Returns the text of an instance that defines one, and any other {@code value} unchanged. */
    static Object toDisplayed(CallDispatcher dispatcher, Object value) {
        for (String method : List.of("__str__", "__repr__")) {
            if (value instanceof PythonObject instance && instance.hasAttribute(method)) {
                return dispatcher.callMember(instance, method, CallArguments.NONE);
            }
        }
        return value;
    }

    /** Calls a method such as {@code __add__} or {@code __radd__}; returns null if neither operand has one. */
    static @Nullable Object applyOperator(
            CallDispatcher dispatcher, BinaryOperatorKind operator, Object left, Object right) {
        String name = switch (operator) {
            case DIVIDE -> "truediv";
            case LEFT_SHIFT -> "lshift";
            case RIGHT_SHIFT -> "rshift";
            default -> operator.getMethodName().toLowerCase(Locale.ROOT);
        };
        if (left instanceof PythonObject instance && instance.hasAttribute("__" + name + "__")) {
            return dispatcher.callMember(left, "__" + name + "__", CallArguments.of(right));
        }
        return right instanceof PythonObject instance && instance.hasAttribute("__r" + name + "__")
                ? dispatcher.callMember(right, "__r" + name + "__", CallArguments.of(left))
                : null;
    }

    @Override
    public Object call(CallDispatcher dispatcher, CallArguments arguments) {
        return dispatcher.callValue(getAttribute(dispatcher, "__call__"), arguments);
    }

    @Override
    public String toString() {
        return "<" + type.getName() + " object>";
    }
}
