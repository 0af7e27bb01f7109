package dev.quadrille.compiler.ir;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.Lists;
import dev.quadrille.graph.Primitive;
import dev.quadrille.graph.Term;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Straight-line code for one element, without common subexpressions. It contains no sizes, offsets or user-supplied
 * scalars, so equal bodies share compiled code. What every preparation of a kernel needs is computed once.
 */
public final class LoopBody {
    private final List<Instruction> instructions;
    private final List<Integer> results;
    private int hash;
    private final int cost;
    private final int widestBytes;

    private LoopBody(List<Instruction> instructions, List<Integer> results) {
        this.instructions = instructions;
        this.results = results;
        int totalCost = 0;
        int widest = 1;
        for (int index = 0; index < instructions.size(); index++) {
            Instruction instruction = instructions.get(index);
            widest = Math.max(widest, instruction.type().bytes());
            totalCost += switch (instruction) {
                case Instruction.Apply apply -> apply.primitive().cost();
                case Instruction.Lookup _ -> Primitive.Cost.SLOW;
                case Instruction.Argument _ -> 1;
                case Instruction.Literal _ -> 0;
            };
        }
        this.cost = totalCost;
        this.widestBytes = widest;
    }

    public static LoopBody of(List<Term> results) {
        ValueNumbering numbering = new ValueNumbering();
        List<Integer> instructionIndices = Lists.map(results, numbering::getOrAddInstruction);
        return new LoopBody(List.copyOf(numbering.instructions), instructionIndices);
    }

    public List<Instruction> instructions() {
        return instructions;
    }

    /** The indices of the instructions that produce the body's results. */
    public List<Integer> results() {
        return results;
    }

    /** The estimated cost of one element, in additions. */
    public int getCost() {
        return cost;
    }

    /** The size of the widest type that the body computes in. */
    public int getWidestBytes() {
        return widestBytes;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof LoopBody that
                        && instructions.equals(that.instructions)
                        && results.equals(that.results));
    }

    @Override
    public int hashCode() {
        if (hash == 0) {
            hash = 31 * instructions.hashCode() + results.hashCode();
        }
        return hash;
    }

    @Override
    public String toString() {
        return instructions + " -> " + results;
    }

    public DType resultType(int result) {
        return instructions.get(results.get(result)).type();
    }

    /**
     * Returns the results as terms with {@code arguments} substituted. The substitute for a lookup table must be a
     * {@link Term.Argument}.
     */
    public List<Term> substituteArguments(List<Term> arguments) {
        return rewriteTerms(term -> switch (term) {
            case Term.Argument argument -> arguments.get(argument.index());
            case Term.Lookup lookup ->
                new Term.Lookup(
                        lookup.type(), ((Term.Argument) arguments.get(lookup.table())).index(), lookup.position());
            case Term.Literal _, Term.Apply _ -> term;
        });
    }

    /** Returns the results as terms, applying {@code rewriter} to each instruction's term in post-order. */
    public List<Term> rewriteTerms(UnaryOperator<Term> rewriter) {
        List<Term> values = new ArrayList<>(instructions.size());
        for (Instruction instruction : instructions) {
            values.add(rewriter.apply(
                    switch (instruction) {
                        case Instruction.Argument argument -> new Term.Argument(argument.type(), argument.index());
                        case Instruction.Literal literal -> new Term.Literal(literal.type(), literal.bits());
                        case Instruction.Apply apply ->
                            new Term.Apply(apply.type(), apply.primitive(), Lists.map(apply.operands(), values::get));
                        case Instruction.Lookup lookup ->
                            new Term.Lookup(lookup.type(), lookup.table(), values.get(lookup.indexOperand()));
                    }));
        }
        return Lists.map(results, values::get);
    }

    private static final class ValueNumbering {
        private final List<Instruction> instructions = new ArrayList<>();
        private final Map<Instruction, Integer> instructionIndices = new HashMap<>();
        private final IdentityHashMap<Term, Integer> visited = new IdentityHashMap<>();

        int getOrAddInstruction(Term term) {
            Integer cached = visited.get(term);
            if (cached != null) {
                return cached;
            }
            int instructionIndex = instructionIndices.computeIfAbsent(toInstruction(term), added -> {
                instructions.add(added);
                return instructions.size() - 1;
            });
            visited.put(term, instructionIndex);
            return instructionIndex;
        }

        private Instruction toInstruction(Term term) {
            return switch (term) {
                case Term.Argument argument -> new Instruction.Argument(term.type(), argument.index());
                case Term.Literal literal -> new Instruction.Literal(term.type(), literal.bits());
                case Term.Lookup lookup ->
                    new Instruction.Lookup(term.type(), lookup.table(), getOrAddInstruction(lookup.position()));
                case Term.Apply apply -> {
                    List<Integer> operands = new ArrayList<>();
                    for (Term operand : apply.operands()) {
                        operands.add(getOrAddInstruction(operand));
                    }
                    yield new Instruction.Apply(term.type(), apply.primitive(), List.copyOf(operands));
                }
            };
        }
    }
}
