package dev.quadrille.shell;

import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeModel;
import java.lang.classfile.instruction.LineNumber;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The instrumented bytecode of the loaded snippet classes.
 *
 * <p>JShell recompiles a class whenever a variable or method that it uses gets a new wrapper. Instrumentation removes
 * those references, so the result usually differs only by the number of import lines above the class. Keeping the
 * loaded class then keeps its instances usable.
 */
final class LoadedClasses {
    /** Stack maps follow from the instructions, and computing them would load classes. */
    private static final ClassFile NORMALIZER =
            ClassFile.of(ClassFile.ConstantPoolSharingOption.NEW_POOL, ClassFile.StackMapsOption.DROP_STACK_MAPS);

    private final Map<String, ClassModel> classesByName = new HashMap<>();

    /** By wrapper class: the line numbers in JShell's latest source minus those in the loaded bytecode. */
    private final Map<String, Integer> lineOffsets = new HashMap<>();

    void add(ClassModel instrumented) {
        classesByName.put(WrapperClasses.getBinaryName(instrumented), instrumented);
    }

    /** Records the line numbers of recompiled classes, and returns whether nothing else has changed in them. */
    boolean acceptRecompiled(List<ClassModel> recompiled) {
        for (ClassModel instrumented : recompiled) {
            if (WrapperClasses.isWrapper(instrumented.thisClass())) {
                lineOffsets.put(
                        WrapperClasses.getBinaryName(instrumented),
                        findFirstLine(instrumented) - findFirstLine(getLoaded(instrumented)));
            }
        }
        return recompiled.stream()
                .allMatch(instrumented -> Arrays.equals(
                        normalize(instrumented, 0),
                        normalize(getLoaded(instrumented), getLineOffset(WrapperClasses.getBinaryName(instrumented)))));
    }

    /** Returns the frame with the line number that JShell expects. */
    StackTraceElement adjustLineNumber(StackTraceElement frame) {
        int offset = getLineOffset(frame.getClassName());
        return offset == 0
                ? frame
                : new StackTraceElement(
                        frame.getClassName(),
                        frame.getMethodName(),
                        frame.getFileName(),
                        frame.getLineNumber() + offset);
    }

    private int getLineOffset(String className) {
        return lineOffsets.getOrDefault(WrapperClasses.getTopLevelClassName(className), 0);
    }

    private ClassModel getLoaded(ClassModel recompiled) {
        return Objects.requireNonNull(classesByName.get(WrapperClasses.getBinaryName(recompiled)));
    }

    /** The default constructor has the line of the class header. */
    private static int findFirstLine(ClassModel wrapper) {
        return wrapper.methods().stream()
                .flatMap(method -> method.code().stream())
                .flatMap(CodeModel::elementStream)
                .filter(LineNumber.class::isInstance)
                .mapToInt(element -> ((LineNumber) element).line())
                .min()
                .orElse(0);
    }

    private static byte[] normalize(ClassModel model, int lineOffset) {
        return NORMALIZER.transformClass(
                model,
                ClassTransform.transformingMethodBodies((code, element) -> copyElement(element, code, lineOffset)));
    }

    private static void copyElement(CodeElement element, CodeBuilder code, int lineOffset) {
        code.with(element instanceof LineNumber number ? LineNumber.of(number.line() + lineOffset) : element);
    }
}
