package dev.quadrille.shell;

import dev.quadrille.formula.InaccessibleVariable;
import dev.quadrille.matrix.Matrix;
import java.lang.classfile.ClassModel;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeModel;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.LocalVariable;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites calls of {@code calc(String)} in one method, so that the formula sees the local variables in scope.
 *
 * <p>A lambda or an inner class has no access to the variables around it that its Java code does not use. Their names
 * are passed without values, so that the formula reports them instead of reading a top-level variable of that name.
 */
final class LocalVariableCapture {
    private static final MethodTypeDesc HOOK_TYPE = MethodTypeDesc.of(
            ClassDesc.of(Matrix.class.getName()),
            ConstantDescs.CD_String,
            ConstantDescs.CD_String,
            ConstantDescs.CD_Object.arrayType());

    private LocalVariableCapture() {}

    static boolean isCalcCall(InvokeInstruction call) {
        return call.name().equalsString("calc")
                && call.owner().asInternalName().startsWith("dev/quadrille/")
                && call.typeSymbol().parameterCount() == 1;
    }

    /** Returns the names of the local variables and instance fields in {@code classes}. */
    static Stream<String> listDeclaredNames(Stream<ClassModel> classes) {
        return classes.flatMap(model -> Stream.concat(
                model.methods().stream()
                        .flatMap(method -> method.code().stream())
                        .flatMap(LocalVariableCapture::listLocals)
                        .map(local -> local.name().stringValue()),
                model.fields().stream()
                        .filter(_ -> !WrapperClasses.isWrapper(model.thisClass()))
                        .map(field -> field.fieldName().stringValue())));
    }

    private static Stream<LocalVariable> listLocals(CodeModel body) {
        return body.elementStream().filter(LocalVariable.class::isInstance).map(LocalVariable.class::cast);
    }

    /** Emits the call, with the formula on the stack. {@code visitedLabels} are those of {@code body} before the call. */
    static void emitCall(CodeBuilder code, CodeModel body, Set<Label> visitedLabels, Stream<String> enclosingNames) {
        List<LocalVariable> locals = listLocals(body)
                .filter(local ->
                        visitedLabels.contains(local.startScope()) && !visitedLabels.contains(local.endScope()))
                .toList();
        code.loadConstant(
                Stream.concat(locals.stream().map(local -> local.name().stringValue()), enclosingNames)
                        .distinct()
                        .collect(Collectors.joining(" ")));
        code.loadConstant(locals.size()).anewarray(ConstantDescs.CD_Object);
        for (int i = 0; i < locals.size(); i++) {
            ClassDesc type = locals.get(i).typeSymbol();
            code.dup()
                    .loadConstant(i)
                    .loadLocal(TypeKind.from(type), locals.get(i).slot());
            if (type.isPrimitive()) {
                Class<?> primitive = Class.forPrimitiveName(type.displayName());
                ClassDesc box = ClassDesc.of(
                        MethodType.methodType(primitive).wrap().returnType().getName());
                code.invokestatic(box, "valueOf", MethodTypeDesc.of(box, type));
            }
            code.aastore();
        }
        code.invokestatic(ClassDesc.of(SnippetHooks.class.getName()), "calc", HOOK_TYPE);
    }

    /** Returns the variables of a call that {@link #emitCall} emitted, over {@code topLevel}. */
    static Map<String, @Nullable Object> createScope(
            String names, @Nullable Object[] values, Map<String, @Nullable Object> topLevel) {
        if (names.isEmpty()) {
            return topLevel;
        }
        Map<String, @Nullable Object> locals = new HashMap<>();
        var inaccessible = new InaccessibleVariable(
                "is declared outside this lambda or method, so calc cannot read it; pass it in calc(formula, Map.of(...))");
        int index = 0;
        for (String name : names.split(" ")) {
            locals.put(name, index < values.length ? values[index] : inaccessible);
            index++;
        }
        return new VariableMap(
                name -> locals.containsKey(name) || topLevel.containsKey(name),
                name -> locals.containsKey(name) ? locals.get(name) : topLevel.get(name),
                () -> Stream.concat(locals.keySet().stream(), topLevel.keySet().stream()));
    }
}
