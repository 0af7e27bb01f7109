package dev.quadrille.formula;

import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_boolean;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

import dev.quadrille.formula.FormulaExpression.BinaryStep;
import dev.quadrille.formula.FormulaExpression.Call;
import dev.quadrille.formula.FormulaExpression.Chain;
import dev.quadrille.formula.FormulaExpression.Name;
import dev.quadrille.formula.FormulaExpression.Tuple;
import dev.quadrille.formula.FormulaStatement.Assignment;
import dev.quadrille.formula.FormulaStatement.AugmentedAssignment;
import dev.quadrille.formula.FormulaStatement.ForStatement;
import dev.quadrille.formula.FormulaStatement.IfStatement;
import dev.quadrille.formula.FormulaStatement.JumpStatement;
import dev.quadrille.formula.FormulaStatement.WhileStatement;
import dev.quadrille.formula.NumberExpressionEmitter.UnsupportedCodeException;
import dev.quadrille.matrix.Range;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Compiles a loop to JVM bytecode if it only computes with numbers, and each variable keeps its current type. Names
 * become local variables, so none of the formula's text enters the class.
 */
final class NumberLoopCompiler {
    private static final ClassDesc CLASS_NAME = ClassDesc.of(NumberLoop.class.getPackageName(), "GeneratedLoop");
    private static final ClassDesc RANGE = ClassDesc.of(Range.class.getName());
    private static final MethodTypeDesc RUN_TYPE =
            MethodTypeDesc.of(CD_boolean, CD_long.arrayType(), CD_long, CD_long, CD_long);

    private final CodeBuilder code;
    private final NumberExpressionEmitter expressions;

    /** The targets of {@code continue} and {@code break}. */
    private record JumpTargets(Label next, Label exit) {}

    private NumberLoopCompiler(CodeBuilder code, NumberExpressionEmitter expressions) {
        this.code = code;
        this.expressions = expressions;
    }

    /** Returns null if {@code loop} uses anything but numbers, in the current scope of {@code executor}. */
    static @Nullable NumberLoop tryCompile(FormulaStatement loop, StatementExecutor executor) {
        List<NumberExpressionEmitter> emitters = new ArrayList<>();
        try {
            byte[] classFile = ClassFile.of()
                    .build(
                            CLASS_NAME,
                            builder -> builder.withInterfaceSymbols(ClassDesc.of(NumberLoop.Code.class.getName()))
                                    .withMethodBody(
                                            INIT_NAME,
                                            MTD_void,
                                            0,
                                            code -> code.aload(0)
                                                    .invokespecial(CD_Object, INIT_NAME, MTD_void)
                                                    .return_())
                                    .withMethodBody("run", RUN_TYPE, ClassFile.ACC_PUBLIC, code -> {
                                        emitters.add(new NumberExpressionEmitter(code, executor));
                                        new NumberLoopCompiler(code, emitters.getLast()).emitMethod(loop);
                                    }));
            Class<?> generated =
                    MethodHandles.lookup().defineHiddenClass(classFile, true).lookupClass();
            return emitters.getLast().createLoop((NumberLoop.Code)
                    generated.getDeclaredConstructor().newInstance());
        } catch (UnsupportedCodeException | FormulaException unsupported) {
            return null;
        } catch (ReflectiveOperationException failure) {
            throw new IllegalStateException("cannot load a compiled loop", failure);
        }
    }

    /** The variables are known only after the loop is emitted, so the code that loads them comes last. */
    private void emitMethod(FormulaStatement loop) {
        Label prologue = code.newLabel();
        Label breakExit = code.newLabel();
        Label epilogue = code.newLabel();
        code.goto_(prologue);
        Label start = code.newBoundLabel();
        int hasBreak = code.allocateLocal(TypeKind.INT);
        if (loop instanceof ForStatement counted) {
            emitCountedLoop(counted, code.parameterSlot(1), code.parameterSlot(2), code.parameterSlot(3), breakExit);
        } else {
            emitWhileLoop((WhileStatement) loop, breakExit);
        }
        code.iconst_0().istore(hasBreak).goto_(epilogue);
        code.labelBinding(breakExit).iconst_1().istore(hasBreak);
        code.labelBinding(epilogue);
        expressions.emitStateStores(code.parameterSlot(0));
        code.iload(hasBreak).ireturn().labelBinding(prologue);
        expressions.emitStateLoads(code.parameterSlot(0));
        code.goto_(start);
    }

    /** The three slots hold the next value, the step and the number of remaining iterations. */
    private void emitCountedLoop(ForStatement loop, int valueSlot, int stepSlot, int countSlot, Label breakExit) {
        emitLoop(loop.body(), breakExit, end -> {
            code.lload(countSlot).lconst_0().lcmp().ifle(end);
            code.lload(valueSlot);
            expressions.emitStore(loop.target(), TypeKind.LONG);
            code.lload(valueSlot).lload(stepSlot).ladd().lstore(valueSlot);
            code.lload(countSlot).lconst_1().lsub().lstore(countSlot);
        });
    }

    private void emitWhileLoop(WhileStatement loop, Label breakExit) {
        emitLoop(loop.body(), breakExit, end -> expressions.emitJumpIfFalse(loop.condition(), end));
    }

    /** {@code header} emits the start of an iteration, which jumps to the given label if there is none left. */
    private void emitLoop(List<FormulaStatement> body, Label breakExit, Consumer<Label> header) {
        Label end = code.newLabel();
        Label next = code.newBoundLabel();
        code.invokestatic(ClassDesc.of(StatementExecutor.class.getName()), "checkInterrupt", MTD_void);
        header.accept(end);
        emitBlock(body, new JumpTargets(next, breakExit));
        code.goto_(next).labelBinding(end);
    }

    private void emitBlock(List<FormulaStatement> statements, JumpTargets targets) {
        statements.forEach(statement -> emitStatement(statement, targets));
    }

    private void emitStatement(FormulaStatement statement, JumpTargets targets) {
        Label end = code.newLabel();
        switch (statement) {
            case Assignment assignment
            when assignment.targets().size() == 1 ->
                emitAssignment(assignment.targets().getFirst(), assignment.value());
            case AugmentedAssignment update ->
                emitAssignment(
                        update.target(),
                        new Chain(
                                update.target(),
                                List.of(new BinaryStep(update.operator(), update.value(), update.offset()))));
            case IfStatement branch -> {
                Label otherwise = code.newLabel();
                expressions.emitJumpIfFalse(branch.condition(), otherwise);
                emitBlock(branch.whenTrue(), targets);
                code.goto_(end).labelBinding(otherwise);
                emitBlock(branch.whenFalse(), targets);
            }
            case WhileStatement loop -> {
                emitWhileLoop(loop, end);
                emitBlock(loop.elseBody(), targets);
            }
            case ForStatement loop -> {
                emitRangeLoop(loop, end);
                emitBlock(loop.elseBody(), targets);
            }
            case JumpStatement jump -> code.goto_(jump.isBreak() ? targets.exit() : targets.next());
            default -> throw new UnsupportedCodeException();
        }
        code.labelBinding(end);
    }

    private void emitAssignment(FormulaExpression target, FormulaExpression value) {
        if (target instanceof Tuple names
                && value instanceof Tuple values
                && names.items().size() == values.items().size()
                && names.items().stream()
                                .map(item -> item instanceof Name name ? name.name() : "")
                                .distinct()
                                .count()
                        == names.items().size()) {
            List<TypeKind> types =
                    values.items().stream().map(expressions::emit).toList();
            for (int i = types.size() - 1; i >= 0; i--) {
                expressions.emitStore(names.items().get(i), types.get(i));
            }
        } else {
            expressions.emitStore(target, expressions.emit(value));
        }
    }

    private void emitRangeLoop(ForStatement loop, Label breakExit) {
        if (!(loop.iterable() instanceof Call call)
                || !expressions.resolveFunction(call).equals("range")) {
            throw new UnsupportedCodeException();
        }
        List<FormulaExpression> bounds = call.arguments().values();
        int valueSlot = code.allocateLocal(TypeKind.LONG);
        int stepSlot = code.allocateLocal(TypeKind.LONG);
        int countSlot = code.allocateLocal(TypeKind.LONG);
        NumberExpressionEmitter.requireSupported(!bounds.isEmpty() && bounds.size() <= 3);
        if (bounds.size() == 1) {
            code.lconst_0();
        }
        bounds.forEach(bound -> NumberExpressionEmitter.requireSupported(expressions.emit(bound) == TypeKind.LONG));
        if (bounds.size() < 3) {
            code.lconst_1();
        }
        code.lstore(stepSlot)
                .lstore(countSlot)
                .dup2()
                .lstore(valueSlot)
                .lload(countSlot)
                .lload(stepSlot);
        code.invokestatic(RANGE, "of", MethodTypeDesc.of(RANGE, CD_long, CD_long, CD_long));
        code.invokevirtual(RANGE, "size", MethodTypeDesc.of(CD_long)).lstore(countSlot);
        emitCountedLoop(loop, valueSlot, stepSlot, countSlot, breakExit);
    }
}
