package dev.quadrille.device.gpu.templates;

import dev.quadrille.compiler.ir.BufferAccess;
import dev.quadrille.compiler.ir.Kernel;
import dev.quadrille.compiler.ir.LoopNest;
import dev.quadrille.compiler.ir.LoopTransforms;
import dev.quadrille.compiler.ir.Matmul;
import dev.quadrille.compiler.ir.SequentialLoop;
import dev.quadrille.compiler.ir.Sink;
import dev.quadrille.compiler.ir.Stage;
import dev.quadrille.device.gpu.emitter.BufferRef;
import dev.quadrille.device.gpu.emitter.CommandList;
import dev.quadrille.device.gpu.emitter.GpuCapabilities;
import dev.quadrille.device.gpu.emitter.GpuCommand;
import dev.quadrille.device.gpu.emitter.GpuPrimitiveEmitter;
import dev.quadrille.device.gpu.emitter.GpuReductionEmitter;
import dev.quadrille.device.gpu.emitter.KernelSourceBuilder;
import dev.quadrille.device.gpu.emitter.StatementEmitter;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.ReductionAxes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Emits a loop of small operands as one kernel of one work-group. The states and temporaries are in shared memory. The
 * threads divide the elements of each stage, and a barrier separates stages that depend on each other.
 */
public final class SequentialLoopTemplate {
    /** The scalar slots of the first iteration of a launch, and of the one after its last. */
    public static final int BEGIN_SLOT = -1;

    public static final int END_SLOT = -2;

    /** A stage that takes more steps on one thread is faster as a launch of its own. */
    private static final long MAX_STAGE_STEPS = 256;

    /** Limits the compile time. */
    private static final int MAX_STAGES = 256;

    /** The steps of one thread in a launch, which take a few milliseconds. */
    private static final long BATCH_STEPS = 1 << 16;

    private final SequentialLoop loop;
    private final List<Stage> stages;
    private final KernelSourceBuilder source;
    private final int groupSize;

    private SequentialLoopTemplate(SequentialLoop loop, List<Stage> stages, GpuCapabilities hardware) {
        this.loop = loop;
        this.stages = stages;
        boolean fitsWarp = stages.stream().allMatch(stage -> countTasks(stage) <= GpuCapabilities.WARP_SIZE);
        this.groupSize = fitsWarp ? Math.min(GpuCapabilities.WARP_SIZE, hardware.groupSize()) : hardware.groupSize();
        this.source = new KernelSourceBuilder(hardware, groupSize);
    }

    /** Returns the template for {@code loop} if it has only small loop nests and matmuls. */
    public static Optional<SequentialLoopTemplate> find(SequentialLoop loop, GpuCapabilities hardware) {
        List<Stage> stages = new ArrayList<>();
        Set<Integer> pointers = new HashSet<>();
        for (Kernel kernel : loop.kernels()) {
            if (!(kernel instanceof Kernel.Fused fused)) {
                return Optional.empty();
            }
            BufferAccess.getAllStages(fused).forEach(stage -> stages.addAll(splitByReductionAxes(stage)));
            pointers.addAll(BufferAccess.getReadSet(kernel));
        }
        pointers.removeAll(loop.findTemporaries());
        long sharedBytes = Stream.concat(
                        loop.findTemporaries().stream(), loop.carries().stream().map(SequentialLoop.Copy::target))
                .mapToLong(buffer -> loop.buffers().get(buffer).bytes() + Long.BYTES)
                .sum();
        SequentialLoopTemplate template = new SequentialLoopTemplate(loop, stages, hardware);
        boolean fits = stages.size() <= MAX_STAGES
                && hardware.fitsSharedMemory(sharedBytes)
                && pointers.size() + loop.carries().size() + loop.stacks().size() <= RowFusionGroup.MAX_POINTERS
                && loop.stacks().stream()
                        .allMatch(stack ->
                                loop.buffers().get(stack.source()).size() <= MAX_STAGE_STEPS * template.groupSize)
                && stages.stream()
                        .allMatch(stage -> (stage instanceof LoopNest || stage instanceof Matmul)
                                && template.countSteps(stage) <= MAX_STAGE_STEPS);
        return fits ? Optional.of(template) : Optional.empty();
    }

    /** The number of iterations for one launch. */
    public long getBatchSize() {
        return Math.ceilDiv(
                BATCH_STEPS, 1 + stages.stream().mapToLong(this::countSteps).sum());
    }

    public CommandList emit() {
        StringBuilder text = new StringBuilder();
        StringBuilder writeBack = new StringBuilder();
        for (SequentialLoop.Copy carry : loop.carries()) {
            String global = bindOutput(carry.target());
            String shared = moveToSharedMemory(carry.target());
            text.append(emitCopy(carry, global, shared));
            writeBack.append(emitCopy(carry, shared, global));
        }
        loop.findTemporaries().forEach(this::moveToSharedMemory);
        text.append("BARRIER;\nfor (i64 iteration = %s; iteration < %s; iteration++) {\n"
                .formatted(emitSlot(BEGIN_SLOT), emitSlot(END_SLOT)));
        Set<Integer> unsynchronized = new HashSet<>();
        for (Stage stage : stages) {
            if (!Collections.disjoint(unsynchronized, BufferAccess.getReadSet(stage))
                    || !Collections.disjoint(unsynchronized, BufferAccess.getWriteSet(stage))) {
                text.append("BARRIER;\n");
                unsynchronized.clear();
            }
            unsynchronized.addAll(BufferAccess.getWriteSet(stage));
            text.append(emitTasks(
                    countTasks(stage),
                    stage instanceof LoopNest nest ? emitLoopNest(nest) : emitMatmul((Matmul) stage)));
        }
        text.append("BARRIER;\n");
        for (SequentialLoop.Copy stack : loop.stacks()) {
            String row = "(%s + iteration * %s)"
                    .formatted(
                            bindOutput(stack.target()),
                            loop.buffers().get(stack.target()).size());
            text.append(emitCopy(stack, bindInput(stack.source()), row));
        }
        // A stack may read a state. The thread that has read an element is the one that overwrites it.
        loop.carries()
                .forEach(carry -> text.append(emitCopy(carry, bindInput(carry.source()), bindInput(carry.target()))));
        text.append("BARRIER;\n");
        if (loop.hasCondition()) {
            text.append("if (!" + bindInput(loop.condition()) + "[0]) break;\n");
        }
        CommandList commands = new CommandList(source.hardware());
        commands.add(source.buildLaunch(1, 1, text + "}\n" + writeBack));
        return commands;
    }

    /** Each part has only stores, or only reductions over the same axes, so that one thread can own each result. */
    private static List<Stage> splitByReductionAxes(Stage stage) {
        if (!(stage instanceof LoopNest nest)) {
            return List.of(stage);
        }
        return nest.sinks().stream()
                .map(SequentialLoopTemplate::findAxes)
                .distinct()
                .<Stage>map(axes ->
                        LoopTransforms.filterSinks(nest, sink -> findAxes(sink).equals(axes)))
                .toList();
    }

    private static Optional<ReductionAxes> findAxes(Sink sink) {
        return sink instanceof Sink.Reduce reduce ? Optional.of(reduce.axes()) : Optional.empty();
    }

    /** The number of results of {@code stage} that are computed independently. */
    private static long countTasks(Stage stage) {
        if (stage instanceof LoopNest nest) {
            return nest.elementCount() / countTerms(nest);
        }
        return stage instanceof Matmul matmul ? matmul.rows() * matmul.cols() : 1;
    }

    private static long countTerms(LoopNest nest) {
        return findAxes(nest.sinks().getFirst())
                .map(axes -> axes.groupSize(nest.rows(), nest.cols()))
                .orElse(1L);
    }

    private long countSteps(Stage stage) {
        return Math.ceilDiv(countTasks(stage), groupSize)
                * (stage instanceof LoopNest nest ? countTerms(nest) : ((Matmul) stage).innerSize());
    }

    private String emitLoopNest(LoopNest nest) {
        List<String> arguments = nest.inputs().stream()
                .map(input -> StatementEmitter.emitInput(source, nest, input))
                .toList();
        Optional<ReductionAxes> axes = findAxes(nest.sinks().getFirst());
        if (axes.isEmpty()) {
            return emitCoordinates("task", nest.cols()) + StatementEmitter.emitElement(source, nest, arguments);
        }
        StringBuilder prologue = new StringBuilder();
        StringBuilder epilogue = new StringBuilder();
        StringBuilder body = new StringBuilder(
                switch (axes.get()) {
                    case ALL -> emitCoordinates("term", nest.cols());
                    case EACH_ROW -> "const Index row = task, col = term;\n";
                    case EACH_COLUMN -> "const Index row = term, col = task;\n";
                });
        List<String> values = StatementEmitter.append(body, source, nest.body(), arguments);
        for (int index = 0; index < values.size(); index++) {
            Sink.Reduce reduce = (Sink.Reduce) nest.sinks().get(index);
            GpuReductionEmitter reduction = new GpuReductionEmitter(source, reduce.reduction(), reduce.type());
            String state = "state" + index;
            prologue.append("%s %s = %s;\n".formatted(reduction.stateName(), state, reduction.emitStart()));
            body.append(reduction.emitStep(state, values.get(index)));
            epilogue.append("%s[task] = %s;\n".formatted(bindOutput(reduce.buffer()), reduction.emitFinish(state)));
        }
        return "%sfor (Index term = 0; term < %s; term++) {\n%s}\n%s"
                .formatted(prologue, countTerms(nest), body, epilogue);
    }

    private String emitMatmul(Matmul matmul) {
        String sum = new GpuPrimitiveEmitter(source)
                .emitMultiplyAdd(
                        matmul.type(),
                        emitElement(matmul.left(), "row", "term"),
                        emitElement(
                                matmul.right(),
                                "(row / %s * %s + term)".formatted(matmul.getPageRows(), matmul.innerSize()),
                                "col"),
                        "sum");
        return emitCoordinates("task", matmul.cols())
                + "%s sum = 0;\nfor (Index term = 0; term < %s; term++) sum = %s;\n%s[task] = sum;\n"
                        .formatted(
                                source.getTypeName(matmul.type()),
                                matmul.innerSize(),
                                sum,
                                bindOutput(matmul.result()));
    }

    private String emitElement(Matmul.GemmOperand operand, String row, String column) {
        return "%s[%s + (i64)%s * %s + %s]"
                .formatted(
                        bindInput(operand.buffer()),
                        operand.offset(),
                        operand.transposed() ? column : row,
                        operand.leadingDimension(),
                        operand.transposed() ? row : column);
    }

    private static String emitCoordinates(String flatIndex, long cols) {
        return "const Index row = %1$s / %2$s, col = %1$s %% %2$s;\n".formatted(flatIndex, cols);
    }

    private String emitCopy(SequentialLoop.Copy copy, String from, String to) {
        return emitTasks(loop.buffers().get(copy.source()).size(), to + "[task] = " + from + "[task];\n");
    }

    private String emitTasks(long taskCount, String body) {
        String header = taskCount <= groupSize
                ? "if (THREAD < %s) {\nconst Index task = THREAD;\n"
                : "for (Index task = THREAD; task < %s; task += GROUP) {\n";
        return header.formatted(taskCount) + body + "}\n";
    }

    private String emitSlot(int slot) {
        return StatementEmitter.emitScalar(source, DType.I64, new GpuCommand.Field.Scalar(slot));
    }

    private String moveToSharedMemory(int buffer) {
        SequentialLoop.BufferType type = loop.buffers().get(buffer);
        return source.moveToSharedMemory(type.type(), new BufferRef.PlanBuffer(buffer), type.size());
    }

    private String bindInput(int buffer) {
        return source.bindInput(loop.buffers().get(buffer).type(), new BufferRef.PlanBuffer(buffer));
    }

    private String bindOutput(int buffer) {
        return source.bindOutput(loop.buffers().get(buffer).type(), new BufferRef.PlanBuffer(buffer));
    }
}
