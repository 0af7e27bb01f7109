package dev.quadrille.compiler.ir;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.Lists;
import dev.quadrille.graph.Term;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/** Accumulates the inputs and sinks of a loop nest. */
public final class LoopNestBuilder {
    private final long rows;
    private final long cols;
    private final List<LoopInput> inputs = new ArrayList<>();
    private final List<Sink> sinks = new ArrayList<>();
    private final List<Term> values = new ArrayList<>();

    public LoopNestBuilder(long rows, long cols) {
        this.rows = rows;
        this.cols = cols;
    }

    /** Returns the argument for {@code input}, reusing that of an equal input. */
    public Term.Argument addInput(LoopInput input) {
        int index = inputs.indexOf(input);
        if (index < 0) {
            index = inputs.size();
            inputs.add(input);
        }
        return new Term.Argument(input.type(), index);
    }

    /** Returns {@code value} as a run-time argument, so that the generated code does not depend on it. */
    public Term addIndexConstant(long value) {
        return addInput(new LoopInput.Constant(DType.I64, value));
    }

    public void addSink(Sink sink, Term value) {
        sinks.add(sink);
        values.add(value);
    }

    /**
     * Inlines the sinks of {@code loopNest} that {@code sinkFilter} accepts, mapping its inputs with
     * {@code inputMapper}.
     */
    void inline(LoopNest loopNest, Function<LoopInput, Term> inputMapper, Predicate<Sink> sinkFilter) {
        List<Term> results = loopNest.body().substituteArguments(Lists.map(loopNest.inputs(), inputMapper));
        for (int index = 0; index < results.size(); index++) {
            if (sinkFilter.test(loopNest.sinks().get(index))) {
                addSink(loopNest.sinks().get(index), results.get(index));
            }
        }
    }

    /** Store-to-load forwarding: returns the stored value if {@code input} loads what a sink of this builder stores. */
    Term forwardOrAddInput(LoopInput input) {
        if (input instanceof LoopInput.Load load) {
            int index = sinks.lastIndexOf(new Sink.Store(load.type(), load.buffer(), load.indexMap()));
            if (index >= 0) {
                return values.get(index);
            }
        }
        return addInput(input);
    }

    /** Drops unused inputs and renumbers the rest in order of first use, so that equal expressions get equal bodies. */
    public LoopNest build() {
        LoopBody body = LoopBody.of(values);
        List<LoopInput> used = new ArrayList<>();
        List<Term> renumbered = new ArrayList<>(Collections.nCopies(inputs.size(), Term.literal(DType.I64, 0)));
        for (Instruction instruction : body.instructions()) {
            int index = switch (instruction) {
                case Instruction.Argument argument -> argument.index();
                case Instruction.Lookup lookup -> lookup.table();
                case Instruction.Literal _, Instruction.Apply _ -> -1;
            };
            if (index >= 0 && renumbered.get(index) instanceof Term.Literal) {
                renumbered.set(index, new Term.Argument(inputs.get(index).type(), used.size()));
                used.add(inputs.get(index));
            }
        }
        LoopBody canonical = used.equals(inputs) ? body : LoopBody.of(body.substituteArguments(renumbered));
        return new LoopNest(rows, cols, List.copyOf(used), canonical, List.copyOf(sinks));
    }
}
