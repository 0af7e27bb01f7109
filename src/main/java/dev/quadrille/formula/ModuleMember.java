package dev.quadrille.formula;

import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A Python module, one of its functions or a built-in function, as a value. */
final class ModuleMember {
    private static final ModuleMember NUMPY = new ModuleMember("np", null);

    /** The modules that need no import. */
    static final Map<String, ModuleMember> PREDEFINED = Map.of(
            "np",
            NUMPY,
            "numpy",
            NUMPY,
            "scipy",
            new ModuleMember("scipy", null),
            "math",
            new ModuleMember("math", null),
            "time",
            new ModuleMember("time", null));

    /** The other modules. */
    private static final Set<String> IMPORTABLE = Set.of("itertools", "functools", "dataclasses", "copy");

    private final String path;
    private final @Nullable NumPyFunction function;
    private final Map<String, Object> resolvedMembers = new ConcurrentHashMap<>();

    /** {@code function} is null for a module or a built-in function. */
    ModuleMember(String path, @Nullable NumPyFunction function) {
        this.path = path.intern();
        this.function = function;
    }

    /** Returns the constant, function or module that an import names by {@code path}. */
    static Object resolve(String path) {
        String[] names = path.split("\\.", 2);
        ModuleMember module = PREDEFINED.get(names[0]);
        if (module == null && !IMPORTABLE.contains(names[0])) {
            throw NumPyLibrary.createUnknownMemberError(names[0]);
        }
        if (module == null) {
            return NumPyLibrary.resolveMember(path);
        }
        return names.length == 1 ? module : module.getMember(names[1]);
    }

    /** Returns the key in {@link NumPyLibrary}, such as {@code np.linalg.norm}. */
    String getPath() {
        return path;
    }

    @Nullable
    NumPyFunction getFunction() {
        return function;
    }

    Object getMember(String name) {
        Object member = resolvedMembers.get(name);
        if (member == null) {
            member = name.equals("__name__")
                    ? path.substring(path.lastIndexOf('.') + 1)
                    : NumPyLibrary.resolveMember(path + "." + name);
            resolvedMembers.put(name, member);
        }
        return member;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ModuleMember member && path.equals(member.path);
    }

    @Override
    public int hashCode() {
        return path.hashCode();
    }

    @Override
    public String toString() {
        return path;
    }
}
