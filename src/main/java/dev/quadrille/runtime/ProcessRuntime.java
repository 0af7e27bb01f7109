package dev.quadrille.runtime;

import dev.quadrille.compiler.Counters;

/** The runtime objects of this process, which every matrix and the session share. */
public final class ProcessRuntime {
    public static final Counters COUNTERS = new Counters();
    public static final DeviceRegistry REGISTRY = new DeviceRegistry(COUNTERS);
    public static final DeviceContexts CONTEXTS = new DeviceContexts(REGISTRY, COUNTERS);
    public static final GraphEvaluator EVALUATOR = new GraphEvaluator(CONTEXTS);
    public static final LoopRunner LOOPS = new LoopRunner(CONTEXTS, EVALUATOR);

    private ProcessRuntime() {}
}
