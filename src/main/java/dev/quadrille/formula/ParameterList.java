package dev.quadrille.formula;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The parameters of a Python function, to which it binds arguments by Python's rules. A parameter {@code *name} receives
 * a tuple of the remaining positional arguments. The parameters after it, or after a lone {@code *}, are keyword-only.
 * A last parameter {@code **name} receives a dictionary of the remaining keyword arguments.
 */
final class ParameterList {
    private final String functionName;
    private final List<String> declarations;
    private final String[] names;
    private final int positionalCount;
    private final boolean hasVarargs;
    private final boolean hasKeywordDict;

    ParameterList(String functionName, List<String> declarations) {
        this.functionName = functionName;
        this.declarations = declarations;
        this.names = new String[declarations.size()];
        int starIndex = names.length;
        for (int i = 0; i < names.length; i++) {
            boolean isStarred = declarations.get(i).startsWith("*");
            // Interning makes the comparison with a literal or a token an identity test.
            names[i] = declarations.get(i).replace("*", "").intern();
            starIndex = isStarred ? Math.min(i, starIndex) : starIndex;
        }
        this.positionalCount = starIndex;
        this.hasKeywordDict = !declarations.isEmpty() && declarations.getLast().startsWith("**");
        this.hasVarargs = starIndex < names.length - (hasKeywordDict ? 1 : 0) && !names[starIndex].isEmpty();
    }

    String getFunctionName() {
        return functionName;
    }

    int size() {
        return names.length;
    }

    /** Returns an empty name for a lone {@code *}. */
    String getName(int index) {
        return names[index];
    }

    /** Returns -1 if there is no parameter {@code name}. */
    @SuppressWarnings("ReferenceEquality") // Literals and tokens are interned, so the first loop usually finds them.
    int indexOf(String name) {
        for (int i = 0; i < names.length; i++) {
            if (names[i] == name) {
                return i;
            }
        }
        for (int i = 0; i < names.length; i++) {
            if (names[i].equals(name)) {
                return i;
            }
        }
        return -1;
    }

    /** Whether each parameter has the positional argument at its index. */
    boolean isBoundByPosition(CallArguments arguments) {
        return arguments.values().size() == names.length
                && positionalCount == names.length
                && arguments.keywords().isEmpty();
    }

    /** Whether {@code keyword} names a parameter other than {@code *args} and {@code **kwargs}. */
    boolean hasKeyword(String keyword) {
        int index = indexOf(keyword);
        return index >= 0 && !declarations.get(index).startsWith("*");
    }

    /** Whether there is a parameter for each of {@code arguments}. */
    boolean hasParametersFor(CallArguments arguments) {
        List<String> keywords = arguments.keywords();
        for (int i = 0; i < keywords.size() && !hasKeywordDict; i++) {
            if (indexOf(keywords.get(i)) < 0) {
                return false;
            }
        }
        return hasVarargs || arguments.values().size() - keywords.size() <= positionalCount;
    }

    /** Returns the argument of each parameter, or null where the call has none. */
    @Nullable
    Object[] bind(CallArguments arguments) {
        @Nullable Object[] bound = new Object[names.length];
        List<Object> values = arguments.values();
        List<String> keywords = arguments.keywords();
        int givenCount = values.size() - keywords.size();
        int boundCount = Math.min(givenCount, positionalCount);
        for (int i = 0; i < boundCount; i++) {
            bound[i] = values.get(i);
        }
        if (hasVarargs) {
            bound[positionalCount] = List.copyOf(values.subList(boundCount, givenCount));
        } else if (boundCount < givenCount) {
            throw createMismatchError(givenCount + " positional arguments are too many");
        }
        Map<Object, Object> keywordDict = hasKeywordDict ? new LinkedHashMap<>() : null;
        if (keywordDict != null) {
            bound[names.length - 1] = keywordDict;
        }
        for (int i = 0; i < keywords.size(); i++) {
            if (keywordDict != null && !hasKeyword(keywords.get(i))) {
                keywordDict.put(keywords.get(i), values.get(givenCount + i));
                continue;
            }
            int index = indexOf(keywords.get(i));
            if (index < 0) {
                throw createMismatchError("there is no parameter " + keywords.get(i));
            }
            if (bound[index] != null) {
                throw createMismatchError(keywords.get(i) + " is given twice");
            }
            bound[index] = values.get(givenCount + i);
        }
        return bound;
    }

    /** Returns the argument at {@code index} of those that {@link #bind} returned. */
    Object requireArgument(@Nullable Object[] bound, int index) {
        Object value = bound[index];
        if (value == null) {
            throw createMismatchError(names[index] + " is missing");
        }
        return value;
    }

    FormulaException createMismatchError(String detail) {
        return new FormulaException(detail + "; the signature is " + this);
    }

    @Override
    public String toString() {
        return functionName + "(" + String.join(", ", declarations) + ")";
    }
}
