package dev.quadrille.device.cuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quadrille.compiler.ir.IndexMap;
import dev.quadrille.compiler.ir.Kernel;
import dev.quadrille.compiler.ir.LoopBody;
import dev.quadrille.compiler.ir.LoopInput;
import dev.quadrille.compiler.ir.LoopNest;
import dev.quadrille.compiler.ir.Matmul;
import dev.quadrille.compiler.ir.Sink;
import dev.quadrille.compiler.ir.Stage;
import dev.quadrille.device.gpu.emitter.GpuCapabilities;
import dev.quadrille.device.gpu.emitter.KernelDialect;
import dev.quadrille.device.gpu.templates.TemplateSelector;
import dev.quadrille.graph.Axis;
import dev.quadrille.graph.AxisIndexMap;
import dev.quadrille.graph.BoundaryMap;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.Edge;
import dev.quadrille.graph.Primitive;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.graph.Reduction;
import dev.quadrille.graph.ReductionAxes;
import dev.quadrille.graph.Term;
import dev.quadrille.testing.Prerequisites;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** These tests need NVRTC but no GPU. */
class NvrtcTest {
    private static final int CAPABILITY = 90;

    private final Optional<Nvrtc> compiler = Nvrtc.choose(Nvrtc.findAll(CudaToolkit.NEWEST_VERSION), CAPABILITY);

    @BeforeEach
    void requireCompiler() {
        Prerequisites.require(compiler.isPresent(), "NVRTC");
    }

    @Test
    void templatesCompileAsCuda() {
        IndexMap dense = IndexMap.dense(1024, 1024);
        Term half = new Term.Argument(DType.F16, 0);
        Term wide = half.cast(DType.F64).apply(Primitive.ERF);
        List<Stage> stages = List.of(
                new LoopNest(
                        1024,
                        1024,
                        List.of(new LoopInput.Load(DType.F16, 0, dense)),
                        LoopBody.of(List.of(
                                wide,
                                half.cast(DType.F32).apply(Primitive.SIN).apply(Primitive.TAN),
                                wide.cast(DType.F16))),
                        List.of(
                                new Sink.Reduce(DType.F64, 1, Reduction.SUM, ReductionAxes.EACH_COLUMN),
                                new Sink.Reduce(DType.F32, 2, Reduction.MAX, ReductionAxes.EACH_ROW),
                                new Sink.Store(DType.F16, 3, dense))),
                new LoopNest(
                        1024,
                        1024,
                        List.of(new LoopInput.Load(DType.F16, 0, dense.transposed())),
                        LoopBody.of(List.of(half)),
                        List.of(new Sink.Store(DType.F16, 1, dense))),
                new LoopNest(
                        1024,
                        1024,
                        List.of(
                                new LoopInput.Load(DType.F32, 0, dense),
                                new LoopInput.Load(
                                        DType.F32,
                                        0,
                                        IndexMap.of(
                                                0,
                                                AxisIndexMap.ofStride(1024),
                                                new AxisIndexMap(1, new BoundaryMap(Edge.REFLECT, -1, 1, 1024))))),
                        LoopBody.of(List.of(new Term.Argument(DType.F32, 0).sub(new Term.Argument(DType.F32, 1)))),
                        List.of(new Sink.Store(DType.F32, 1, dense))),
                new Matmul(
                        DType.F32,
                        64,
                        64,
                        1024,
                        new Matmul.GemmOperand(0, 0, 1024, false),
                        new Matmul.GemmOperand(1, 0, 64, false),
                        2));
        Stream<Kernel> kernels = Stream.concat(
                stages.stream().map(stage -> new Kernel.Fused(List.of(stage), Set.of(), List.of())),
                Stream.of(
                        new Kernel.Scan(DType.I64, 1, 1024, Reduction.PRODUCT, Axis.AXIS_1, 0, 1),
                        new Kernel.Scatter(DType.F32, 1024, 2, 3, false, 0, 1, 2)));
        assertThat(kernels.flatMap(kernel ->
                        TemplateSelector.emitSources(kernel, GpuCapabilities.createTypical(KernelDialect.CUDA))))
                .hasSizeGreaterThan(8)
                .allSatisfy(source -> assertThat(compiler.orElseThrow().compile(source, CAPABILITY))
                        .startsWith(0x7f, 'E', 'L', 'F'));
    }

    @Test
    void failureIncludesCompilerLog() {
        assertThatThrownBy(() -> compiler.orElseThrow().compile("mystery x;", CAPABILITY))
                .isInstanceOf(QuadrilleException.class)
                .hasMessageContaining("mystery");
    }
}
