import static java.lang.constant.ConstantDescs.CD_Double;
import static java.lang.constant.ConstantDescs.CD_Float;
import static java.lang.constant.ConstantDescs.CD_Long;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_boolean;
import static java.lang.constant.ConstantDescs.CD_int;

import java.io.IOException;
import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDesc;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.reflect.AccessFlag;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * A build step that replaces the {@code invokedynamic} calls of pattern switches, and of records' {@code equals} and
 * {@code hashCode}, by ordinary static methods. The JVM generates a class for each such call at its first use, which the
 * AOT cache does not store, and runs it slowly until C2 has compiled it. The planner and the code generator have about a
 * hundred of them. The behaviour of the classes is unchanged.
 */
final class DesugarDynamicCalls {
    private static final int HASH_MULTIPLIER = 31;

    private record Replacement(String name, MethodTypeDesc type, Consumer<CodeBuilder> body) {}

    private final ClassModel model;
    private final List<Replacement> replacements = new ArrayList<>();

    private DesugarDynamicCalls(ClassModel model) {
        this.model = model;
    }

    /** Rewrites the class files under {@code arguments[0]}. The class path must hold them and their dependencies. */
    static void main(String[] arguments) throws IOException {
        var resolver = ClassHierarchyResolver.ofResourceParsing(ClassLoader.getSystemClassLoader());
        ClassFile classFile = ClassFile.of(ClassFile.ClassHierarchyResolverOption.of(resolver.cached()));
        try (Stream<Path> files = Files.walk(Path.of(arguments[0]))) {
            for (Path file :
                    files.filter(path -> path.toString().endsWith(".class")).toList()) {
                var rewriter = new DesugarDynamicCalls(classFile.parse(file));
                byte[] rewritten = classFile.transformClass(
                        rewriter.model,
                        ClassTransform.transformingMethodBodies(
                                        method -> method.code().stream()
                                                .flatMap(code -> code.elementStream())
                                                .anyMatch(DesugarDynamicCalls::isReplaceable),
                                        rewriter::rewriteInstruction)
                                .andThen(ClassTransform.endHandler(rewriter::addReplacements)));
                if (!rewriter.replacements.isEmpty()) {
                    Files.write(file, rewritten);
                }
            }
        }
    }

    private static boolean isReplaceable(CodeElement element) {
        if (!(element instanceof InvokeDynamicInstruction call)) {
            return false;
        }
        return switch (call.bootstrapMethod().owner().displayName()) {
            case "ObjectMethods" -> !call.name().equalsString("toString");
            case "SwitchBootstraps" ->
                call.name().equalsString("typeSwitch")
                        && call.bootstrapArgs().stream().allMatch(ClassDesc.class::isInstance);
            default -> false;
        };
    }

    private void rewriteInstruction(CodeBuilder code, CodeElement element) {
        if (!isReplaceable(element)) {
            code.with(element);
            return;
        }
        var call = (InvokeDynamicInstruction) element;
        List<ConstantDesc> constants = call.bootstrapArgs();
        String name = call.name().stringValue();
        var replacement = new Replacement(name + "$" + replacements.size(), call.typeSymbol(), body -> {
            switch (name) {
                case "equals" -> emitEquals(body, findGetters(constants));
                case "hashCode" -> emitHashCode(body, findGetters(constants));
                default -> emitTypeSwitch(body, constants);
            }
        });
        replacements.add(replacement);
        code.invokestatic(
                getOwner(), replacement.name, replacement.type, model.flags().has(AccessFlag.INTERFACE));
    }

    private void addReplacements(ClassBuilder builder) {
        int flags = ClassFile.ACC_PRIVATE | ClassFile.ACC_STATIC | ClassFile.ACC_SYNTHETIC;
        replacements.forEach(method -> builder.withMethodBody(method.name, method.type, flags, method.body));
    }

    /** The constants of a record's call are its class, the names of its components, and then their getters. */
    private static List<DirectMethodHandleDesc> findGetters(List<ConstantDesc> constants) {
        return constants.stream()
                .skip(2)
                .map(DirectMethodHandleDesc.class::cast)
                .toList();
    }

    /** {@code (Object value, int firstIndex)}: the index of the first type that matches; -1 for null. */
    private static void emitTypeSwitch(CodeBuilder code, List<ConstantDesc> types) {
        Label nonNull = code.newLabel();
        code.aload(0).ifnonnull(nonNull).iconst_m1().ireturn().labelBinding(nonNull);
        for (int index = 0; index < types.size(); index++) {
            Label next = code.newLabel();
            code.aload(0).instanceOf((ClassDesc) types.get(index)).ifeq(next);
            code.iload(1).loadConstant(index).if_icmpgt(next);
            code.loadConstant(index).ireturn().labelBinding(next);
        }
        code.loadConstant(types.size()).ireturn();
    }

    private void emitEquals(CodeBuilder code, List<DirectMethodHandleDesc> getters) {
        Label different = code.newLabel();
        code.aload(1).instanceOf(getOwner()).ifeq(different);
        code.aload(1).checkcast(getOwner()).astore(2);
        for (DirectMethodHandleDesc getter : getters) {
            ClassDesc type = loadComponent(code, 0, getter);
            loadComponent(code, 2, getter);
            switch (TypeKind.from(type)) {
                case LONG -> code.lcmp().ifne(different);
                case DOUBLE ->
                    code.invokestatic(CD_Double, "compare", MethodTypeDesc.of(CD_int, type, type))
                            .ifne(different);
                case FLOAT ->
                    code.invokestatic(CD_Float, "compare", MethodTypeDesc.of(CD_int, type, type))
                            .ifne(different);
                case REFERENCE -> {
                    // Objects.equals would share one type profile between all records.
                    Label equal = code.newLabel();
                    code.if_acmpeq(equal);
                    loadComponent(code, 0, getter);
                    code.ifnull(different);
                    loadComponent(code, 0, getter);
                    loadComponent(code, 2, getter);
                    code.invokevirtual(CD_Object, "equals", MethodTypeDesc.of(CD_boolean, CD_Object));
                    code.ifeq(different).labelBinding(equal);
                }
                default -> code.if_icmpne(different);
            }
        }
        code.iconst_1().ireturn().labelBinding(different).iconst_0().ireturn();
    }

    private void emitHashCode(CodeBuilder code, List<DirectMethodHandleDesc> getters) {
        code.iconst_0();
        for (DirectMethodHandleDesc getter : getters) {
            code.loadConstant(HASH_MULTIPLIER).imul();
            ClassDesc type = loadComponent(code, 0, getter);
            switch (TypeKind.from(type)) {
                case LONG -> code.invokestatic(CD_Long, "hashCode", MethodTypeDesc.of(CD_int, type));
                case DOUBLE -> code.invokestatic(CD_Double, "hashCode", MethodTypeDesc.of(CD_int, type));
                case FLOAT -> code.invokestatic(CD_Float, "hashCode", MethodTypeDesc.of(CD_int, type));
                case REFERENCE -> {
                    Label nonNull = code.newLabel();
                    Label end = code.newLabel();
                    code.ifnonnull(nonNull).iconst_0().goto_(end).labelBinding(nonNull);
                    loadComponent(code, 0, getter);
                    code.invokevirtual(CD_Object, "hashCode", MethodTypeDesc.of(CD_int))
                            .labelBinding(end);
                }
                default -> {}
            }
            code.iadd();
        }
        code.ireturn();
    }

    /** Pushes a component of the record in the local variable {@code slot}, and returns its type. */
    private ClassDesc loadComponent(CodeBuilder code, int slot, DirectMethodHandleDesc getter) {
        ClassDesc type = getter.invocationType().returnType();
        code.aload(slot).getfield(getOwner(), getter.methodName(), type);
        return type;
    }

    private ClassDesc getOwner() {
        return model.thisClass().asSymbol();
    }
}
