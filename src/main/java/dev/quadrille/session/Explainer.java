package dev.quadrille.session;

import dev.quadrille.compiler.KernelSummary;
import dev.quadrille.compiler.ir.Kernel;
import dev.quadrille.device.Backend;
import dev.quadrille.device.Device;
import dev.quadrille.graph.ArgReductions;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Operation;
import dev.quadrille.runtime.DeviceContext;
import dev.quadrille.runtime.DeviceContexts;
import dev.quadrille.runtime.DeviceRegistry;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Lists the transfers and kernels of an evaluation in order, without running them. */
final class Explainer {
    private final DeviceContexts contexts;
    private final DeviceRegistry registry;
    private final List<Explanation.Item> items = new ArrayList<>();
    private final Set<Node> listed = new HashSet<>();

    Explainer(DeviceContexts contexts, DeviceRegistry registry) {
        this.contexts = contexts;
        this.registry = registry;
    }

    /** Shows the kernels of {@code nodes} as compiled for {@code deviceName}, which does not have to be present. */
    Explanation explain(List<Node> nodes, String subject, String deviceName) {
        boolean isSameKind = registry.getBackend(deviceName)
                .equals(registry.getBackend(nodes.getFirst().device().name()));
        addItems(isSameKind ? nodes : nodes.stream().map(ArgReductions::expand).toList(), deviceName);
        return new Explanation(subject + " on " + deviceName, List.copyOf(items));
    }

    private void addItems(List<Node> nodes, String deviceName) {
        List<Node> targets = new ArrayList<>();
        for (Node node : nodes) {
            if (!node.isUnevaluated() || node.size() == 0 || !listed.add(node)) {
                continue;
            }
            if (node.operation() instanceof Operation.Transfer) {
                Node source = node.operands().getFirst();
                addItems(List.of(source), source.device().name());
                items.add(new Explanation.Transfer(source.device().name(), deviceName, node.bytes()));
            } else {
                targets.add(node);
            }
        }
        if (targets.isEmpty()) {
            return;
        }
        DeviceContext context = contexts.getContext(targets.getFirst().device());
        DeviceContext.PlannedTrace planned = context.plan(context.trace(targets, true));
        planned.trace().getInputs().getSources().forEach(input -> addItems(List.of(input), deviceName));
        Backend backend = registry.getBackend(deviceName);
        Device started = registry.findStarted(deviceName);
        for (Kernel kernel : planned.plan().kernels()) {
            KernelSummary summary =
                    KernelSummary.of(kernel, planned.trace().signature().irNodes());
            boolean cached = started != null && started.isCompiled(kernel);
            items.add(new Explanation.Launch(deviceName, summary, cached, backend.generateSource(kernel)));
        }
    }
}
