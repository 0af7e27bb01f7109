package dev.quadrille.toolbox;

import dev.quadrille.autodiff.GraphTemplate;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.Lists;
import dev.quadrille.graph.Node;
import dev.quadrille.runtime.PreparedGraph;
import dev.quadrille.session.Session;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The graph between some variables and some outputs, as a function of Java arrays. */
final class CompiledGraph {
    private final List<Node> parameters;
    private final List<Node> outputs;
    private final PreparedGraph graph;

    private CompiledGraph(List<Node> parameters, List<Node> outputs, PreparedGraph graph) {
        this.parameters = parameters;
        this.outputs = outputs;
        this.graph = graph;
    }

    /** Returns null if kernels on one device cannot compute {@code outputs} from {@code variables}. */
    static @Nullable CompiledGraph tryCompile(List<Node> variables, List<Node> outputs) {
        GraphTemplate template = GraphTemplate.capture(variables, outputs);
        if (template == null) {
            return null;
        }
        List<Node> parameters = Lists.map(
                variables,
                variable -> Session.current()
                        .hostAccess()
                        .allocate(variable.dtype(), variable.rows(), variable.cols())
                        .toNode(variable.device()));
        PreparedGraph graph = PreparedGraph.tryPrepare(parameters.getFirst(), template.instantiate(parameters));
        return graph == null ? null : new CompiledGraph(parameters, outputs, graph);
    }

    /** Sets the row-major elements of the variable at {@code index}. Each must be set before the first run. */
    void setVariable(int index, double... values) {
        Node parameter = parameters.get(index);
        DType type = parameter.dtype();
        MemorySegment elements = type == DType.F64 ? MemorySegment.ofArray(values) : allocateElements(parameter);
        for (int element = 0; type != DType.F64 && element < values.length; element++) {
            type.write(elements, element, type.bitsOf(values[element]));
        }
        graph.write(parameter, elements);
    }

    /** Writes the row-major elements of one output after another to {@code target}, from {@code offset} on. */
    void run(double[] target, int offset) {
        MemorySegment whole = MemorySegment.ofArray(target);
        List<MemorySegment> segments = new ArrayList<>(outputs.size());
        long start = offset;
        for (Node output : outputs) {
            segments.add(
                    output.dtype() == DType.F64
                            ? whole.asSlice(start * Double.BYTES, output.bytes())
                            : allocateElements(output));
            start += output.size();
        }
        graph.run(segments);
        int first = offset;
        for (int index = 0; index < outputs.size(); index++) {
            Node output = outputs.get(index);
            if (output.dtype() != DType.F64) {
                HostValues.copyElements(output, segments.get(index), target, first);
            }
            first += (int) output.size();
        }
    }

    private static MemorySegment allocateElements(Node node) {
        return MemorySegment.ofArray(new long[(int) Math.ceilDiv(node.bytes(), Long.BYTES)])
                .asSlice(0, node.bytes());
    }
}
