package dev.quadrille.shell;

import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeModel;
import java.lang.classfile.Label;
import java.lang.classfile.Opcode;
import java.lang.classfile.attribute.StackMapTableAttribute;
import java.lang.classfile.instruction.BranchInstruction;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.LabelTarget;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.constant.DynamicCallSiteDesc;
import java.lang.reflect.AccessFlag;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Instruments a snippet's bytecode: adds stop checks, intercepts {@code System.exit}, and redirects top-level methods
 * and variables to their latest definitions.
 */
final class SnippetInstrumenter {
    /**
     * No transformation changes a stack frame, so javac's stack maps are copied. Computing new ones would need the
     * supertypes of classes that are not loaded yet.
     */
    private static final ClassFile CLASS_FILES = ClassFile.of(ClassFile.StackMapsOption.DROP_STACK_MAPS);

    private static final ClassDesc HOOKS = ClassDesc.of(SnippetHooks.class.getName());
    private static final DirectMethodHandleDesc LINK =
            ConstantDescs.ofCallsiteBootstrap(HOOKS, "link", ConstantDescs.CD_CallSite);

    private final VariableStore variables;

    SnippetInstrumenter(VariableStore variables) {
        this.variables = variables;
    }

    /** {@code compiledClasses} are those that were compiled together with {@code snippet}. */
    byte[] instrument(ClassModel snippet, List<ClassModel> compiledClasses) {
        String wrapperName = WrapperClasses.getTopLevelClassName(WrapperClasses.getBinaryName(snippet));
        Supplier<Stream<String>> enclosingNames = () -> LocalVariableCapture.listDeclaredNames(compiledClasses.stream()
                .filter(each -> WrapperClasses.getTopLevelClassName(WrapperClasses.getBinaryName(each))
                        .equals(wrapperName)));
        return CLASS_FILES.transformClass(snippet, ClassTransform.transformingMethods((method, element) -> {
            if (element instanceof CodeModel body) {
                boolean isNested = !WrapperClasses.isWrapper(snippet.thisClass())
                        || body.parent().orElseThrow().flags().has(AccessFlag.SYNTHETIC);
                method.withCode(code -> instrument(body, code, isNested ? enclosingNames : Stream::empty));
            } else {
                method.with(element);
            }
        }));
    }

    /** Inserts a stop check at method entry and at each backward branch, which covers all recursion and loops. */
    private void instrument(CodeModel body, CodeBuilder code, Supplier<Stream<String>> enclosingNames) {
        Set<Label> visitedLabels = new HashSet<>();
        emitStopCheck(code);
        for (CodeElement element : body) {
            switch (element) {
                case LabelTarget target -> {
                    visitedLabels.add(target.label());
                    code.with(target);
                }
                case BranchInstruction jump
                when visitedLabels.contains(jump.target()) ->
                    emitStopCheck(code).with(jump);
                case InvokeInstruction call when isExit(call) -> code.invokestatic(HOOKS, "exit", call.typeSymbol());
                case InvokeInstruction call
                when LocalVariableCapture.isCalcCall(call) ->
                    LocalVariableCapture.emitCall(code, body, visitedLabels, enclosingNames.get());
                case InvokeInstruction call
                when isTopLevelMethod(call) ->
                    code.invokedynamic(DynamicCallSiteDesc.of(LINK, call.name().stringValue(), call.typeSymbol()));
                case FieldInstruction access ->
                    code.fieldAccess(
                            access.opcode(),
                            variables.resolveOwner(access.field()),
                            access.name().stringValue(),
                            access.typeSymbol());
                default -> code.with(element);
            }
        }
        body.findAttribute(Attributes.stackMapTable())
                .ifPresent(frames -> code.with(StackMapTableAttribute.of(frames.entries())));
    }

    private static CodeBuilder emitStopCheck(CodeBuilder code) {
        return code.invokestatic(HOOKS, "checkForStop", ConstantDescs.MTD_void);
    }

    private static boolean isTopLevelMethod(InvokeInstruction call) {
        return call.opcode() == Opcode.INVOKESTATIC
                && WrapperClasses.isWrapper(call.owner())
                && !WrapperClasses.isEntryPoint(call.name().stringValue());
    }

    private static boolean isExit(InvokeInstruction call) {
        return call.owner().name().equalsString("java/lang/System")
                && call.name().equalsString("exit");
    }
}
