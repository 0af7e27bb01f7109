package dev.quadrille.shell;

import java.lang.classfile.ClassModel;
import java.lang.classfile.CodeModel;
import java.lang.classfile.FieldModel;
import java.lang.classfile.Opcode;
import java.lang.classfile.constantpool.FieldRefEntry;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.constant.ClassDesc;
import java.lang.invoke.MethodType;
import java.lang.reflect.AccessFlag;
import java.lang.reflect.Field;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives each combination of a top-level variable's name and type one static field.
 *
 * <p>JShell keeps a variable in a static field of a wrapper class. Without a debugger it cannot redefine classes, so
 * whenever something that the declaration mentions changes, it makes a new wrapper, whose field is zero. Here all code
 * accesses the field of the first wrapper, the holder class. Wrappers are never unloaded, so a field that no longer
 * holds a variable is cleared.
 */
final class VariableStore {
    /** Finds a loaded snippet class by its binary name. */
    interface ClassFinder {
        Class<?> findClass(String name) throws ClassNotFoundException;
    }

    private record FieldSignature(String name, ClassDesc type) {}

    private final ClassFinder classFinder;
    private final Map<FieldSignature, String> holdersBySignature = new HashMap<>();
    private final Map<String, String> holdersByWrapper = new HashMap<>();
    private final Map<String, String> selfReadingVariablesByWrapper = new HashMap<>();
    private final Map<String, Field> fieldsByHolder = new ConcurrentHashMap<>();
    private volatile Map<String, String> holdersByVariableName = Map.of();

    VariableStore(ClassFinder classFinder) {
        this.classFinder = classFinder;
    }

    /** Registers the variable that {@code snippet} declares, before the class is loaded. */
    void register(ClassModel snippet) {
        if (!WrapperClasses.isWrapper(snippet.thisClass())) {
            return;
        }
        String className = WrapperClasses.getBinaryName(snippet);
        for (FieldModel field : snippet.fields()) {
            if (!field.flags().has(AccessFlag.SYNTHETIC)) {
                var signature = new FieldSignature(field.fieldName().stringValue(), field.fieldTypeSymbol());
                holdersByWrapper.put(className, holdersBySignature.computeIfAbsent(signature, _ -> className));
                if (isReadByInitializer(snippet, field)) {
                    selfReadingVariablesByWrapper.put(className, signature.name());
                }
            }
        }
    }

    private static boolean isReadByInitializer(ClassModel wrapper, FieldModel field) {
        return wrapper.methods().stream()
                .filter(method ->
                        WrapperClasses.isEntryPoint(method.methodName().stringValue()))
                .flatMap(method -> method.code().stream())
                .flatMap(CodeModel::elementStream)
                .anyMatch(element -> element instanceof FieldInstruction access
                        && access.opcode() == Opcode.GETSTATIC
                        && access.owner().equals(wrapper.thisClass())
                        && access.name().equals(field.fieldName()));
    }

    /** Returns the variable's name if the wrapper changes its type, and would read the new field's zero as its value. */
    Optional<String> findUninitializedRead(String wrapperClass) {
        return Optional.ofNullable(selfReadingVariablesByWrapper.get(wrapperClass))
                .filter(name -> holdersByVariableName.containsKey(name)
                        && !findHolderClass(wrapperClass).equals(holdersByVariableName.get(name)));
    }

    /** Returns the holder class; for anything but a top-level variable, the class that the reference names. */
    ClassDesc resolveOwner(FieldRefEntry field) {
        String holder = holdersBySignature.get(new FieldSignature(field.name().stringValue(), field.typeSymbol()));
        return holder != null && WrapperClasses.isWrapper(field.owner())
                ? ClassDesc.of(holder)
                : field.owner().asSymbol();
    }

    /** Returns the name of the class whose static field holds the variable that {@code wrapperClass} declares. */
    String findHolderClass(String wrapperClass) {
        return holdersByWrapper.getOrDefault(wrapperClass, wrapperClass);
    }

    /** Returns the field's class and then a supertype, by names that a redefinition does not affect. */
    List<String> findFallbackTypeNames(String holderClass, String variableName) {
        Class<?> type = getField(holderClass, variableName).getType();
        Class<?> supertype = type.getInterfaces().length > 0 ? type.getInterfaces()[0] : type.getSuperclass();
        return Stream.of(type, supertype, Object.class)
                .filter(Objects::nonNull)
                .map(Class::getCanonicalName)
                .toList();
    }

    /** Receives the holder class of each variable, by name. */
    void setHolderClasses(Map<String, String> holderClasses) {
        holdersByVariableName.forEach((name, holder) -> {
            if (!holder.equals(holderClasses.get(name))) {
                clearField(getField(holder, name));
            }
        });
        holdersByVariableName = holderClasses;
    }

    /** Returns the value of the variable {@code name}, or null if it has none. */
    @Nullable
    Object getValue(String name) {
        String holder = holdersByVariableName.get(name);
        try {
            return holder == null ? null : getField(holder, name).get(null);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException("cannot read the variable " + name, e);
        }
    }

    /** Returns a live view of the values by name. */
    Map<String, @Nullable Object> asMap() {
        return new VariableMap(
                name -> holdersByVariableName.containsKey(name),
                this::getValue,
                () -> holdersByVariableName.keySet().stream());
    }

    /** Whether the variable {@code name} exists, and its field accepts {@code value}. */
    boolean canStore(String name, @Nullable Object value) {
        String holder = holdersByVariableName.get(name);
        return holder != null
                && (value == null
                        || MethodType.methodType(getField(holder, name).getType())
                                .wrap()
                                .returnType()
                                .isInstance(value));
    }

    void setValue(String name, @Nullable Object value) {
        try {
            getField(Objects.requireNonNull(holdersByVariableName.get(name)), name)
                    .set(null, value);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException("cannot write the variable " + name, e);
        }
    }

    private static void clearField(Field field) {
        try {
            if (!field.getType().isPrimitive()) {
                field.set(null, null);
            }
        } catch (IllegalAccessException e) {
            throw new IllegalStateException("cannot release the variable " + field.getName(), e);
        }
    }

    /** A holder class has one variable. */
    private Field getField(String holderClass, String name) {
        return fieldsByHolder.computeIfAbsent(holderClass, _ -> findField(holderClass, name));
    }

    private Field findField(String holderClass, String name) {
        try {
            Field field = classFinder.findClass(holderClass).getDeclaredField(name);
            field.setAccessible(true);
            return field;
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("cannot find the variable " + name + " in " + holderClass, e);
        }
    }
}
