package dev.quadrille.formula;

import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The variables of one function call, comprehension or class body. Names are interned, and compared by identity. */
final class LocalScope {
    private static final int INITIAL_CAPACITY = 4;

    enum ScopeKind {
        FUNCTION,
        COMPREHENSION,
        CLASS
    }

    private final ScopeKind kind;
    private final @Nullable LocalScope parent;

    /** Each name is followed by its value. A scope has few variables, so a search is faster than hashing. */
    private Object[] entries = new Object[2 * INITIAL_CAPACITY];

    private int entryCount;

    /** The names that were declared {@code global} or {@code nonlocal}; null if there are none. */
    private @Nullable Set<String> globalNames;

    private @Nullable Set<String> nonlocalNames;

    LocalScope(ScopeKind kind, @Nullable LocalScope parent) {
        this.kind = kind;
        this.parent = parent;
    }

    /** Returns the innermost scope that is not of the {@code skipped} kind, or null for the global scope. */
    @Nullable
    LocalScope skipScopes(ScopeKind skipped) {
        return kind != skipped ? this : parent == null ? null : parent.skipScopes(skipped);
    }

    /** Returns the value of {@code name} in this scope or an enclosing one, or null. */
    @Nullable
    Object findValue(String name) {
        int index = findIndex(name);
        if (index >= 0) {
            return entries[index + 1];
        }
        return parent == null || (globalNames != null && globalNames.contains(name)) ? null : parent.findValue(name);
    }

    private int findIndex(Object name) {
        for (int i = 0; i < entryCount; i += 2) {
            if (entries[i] == name) {
                return i;
            }
        }
        return -1;
    }

    void declareGlobal(List<String> names) {
        globalNames = globalNames == null ? new HashSet<>() : globalNames;
        globalNames.addAll(names);
    }

    void declareNonlocal(List<String> names) {
        nonlocalNames = nonlocalNames == null ? new HashSet<>() : nonlocalNames;
        nonlocalNames.addAll(names);
    }

    /** Returns false, and assigns nothing, if {@code name} was declared {@code global}. */
    boolean tryAssign(String name, Object value) {
        if (globalNames != null && globalNames.contains(name)) {
            return false;
        }
        LocalScope owner = nonlocalNames != null && nonlocalNames.contains(name) ? findOwner(name) : this;
        owner.assign(name, value);
        return true;
    }

    private LocalScope findOwner(String name) {
        if (findIndex(name) >= 0) {
            return this;
        }
        if (parent == null) {
            throw new FormulaException("no enclosing function has the nonlocal variable " + name);
        }
        return parent.findOwner(name);
    }

    void assign(String name, Object value) {
        int index = findIndex(name);
        if (index < 0) {
            entries = entryCount < entries.length ? entries : Arrays.copyOf(entries, 2 * entryCount);
            index = entryCount;
            entries[index] = name;
            entryCount += 2;
        }
        entries[index + 1] = value;
    }

    void forEachVariable(BiConsumer<String, Object> action) {
        for (int i = 0; i < entryCount; i += 2) {
            action.accept((String) entries[i], entries[i + 1]);
        }
    }
}
