package dev.quadrille.sparse.direct;

import dev.quadrille.graph.Interrupts;
import dev.quadrille.session.Session;
import dev.quadrille.sparse.csr.CsrPattern;
import dev.quadrille.sparse.csr.SparseArrays;
import java.util.Arrays;

/**
 * The approximate minimum degree ordering of Amestoy, Davis and Duff, on a quotient graph. A vertex starts as a variable,
 * and becomes an element, which stands for the clique of its neighbours, when it is eliminated. Variables with equal
 * adjacency are merged, and a variable's weight counts those that it represents.
 */
final class MinimumDegree {
    private static final int NONE = -1;
    private static final int INTERRUPT_INTERVAL = 64;

    private final int size;

    /** The list of a variable has its elements, then its variables. It never grows, so it is updated in place. */
    private final int[] adjacency;

    /** The variables of each element, in order of elimination. */
    private int[] cliques;

    private int cliquesEnd;

    /** A variable's offset in {@code adjacency}, or an element's in {@code cliques}. */
    private final int[] starts;

    /** The length of a list; {@code NONE} for an element that another has absorbed. */
    private final int[] lengths;

    private final int[] elementCounts;

    /** 0 for anything that is not a variable, and negated for the variables of the current pivot's clique. */
    private final int[] weights;

    /** A variable's approximate external degree, or the total weight of an element's clique. */
    private final int[] degrees;

    /** For an element, {@code stamp} plus the weight of its variables outside the pivot's clique. Also marks list members. */
    private final long[] marks;

    private long stamp = 1;

    // Doubly linked lists of the variables with each degree. While a variable is in the pivot's clique it is in a hash
    // chain instead, and previous holds its hash.
    private final int[] heads;
    private final int[] next;
    private final int[] previous;
    private final int[] hashHeads;
    private int minDegree;

    /** Circular lists of the variables that are eliminated together. */
    private final int[] nextMerged;

    private final int[] order;
    private int orderedCount;
    private int remainingWeight;

    private MinimumDegree(CsrPattern graph) {
        size = graph.rows();
        adjacency = graph.columnIndices().clone();
        cliques = SparseArrays.allocateInts(size);
        starts = graph.rowPointers().clone();
        lengths = SparseArrays.allocateInts(size);
        elementCounts = SparseArrays.allocateInts(size);
        weights = SparseArrays.allocateInts(size);
        degrees = SparseArrays.allocateInts(size);
        marks = new long[size];
        heads = SparseArrays.createFilled(size + 1, NONE);
        next = SparseArrays.allocateInts(size);
        previous = SparseArrays.allocateInts(size);
        hashHeads = SparseArrays.createFilled(size, NONE);
        nextMerged = SparseArrays.createIdentity(size);
        order = SparseArrays.allocateInts(size);
    }

    /** Returns the vertices of {@code graph}, which is symmetric and has no diagonal, in elimination order. Throws as soon as the factor is known to exceed the memory budget. */
    static int[] computeOrder(String operation, CsrPattern graph) {
        MinimumDegree ordering = new MinimumDegree(graph);
        ordering.initialize();
        long maxElements = Session.current().hostAccess().getHostBudget() / Double.BYTES;
        for (int step = 0; ordering.remainingWeight > 0; step++) {
            if (step % INTERRUPT_INTERVAL == 0) {
                Interrupts.throwIfInterrupted(operation);
            }
            long cliqueSize = ordering.eliminateNext();
            // The clique is stored in a square front, and at least as a triangle in the factor.
            long elementCount = 3 * (cliqueSize * cliqueSize / 2);
            if (elementCount > maxElements) {
                throw SupernodeAnalysis.createMemoryError(operation, graph, "over ", elementCount);
            }
        }
        return ordering.order;
    }

    /** Vertices of very high degree are ordered last, because updating their lists would take quadratic time. */
    private void initialize() {
        double denseDegree = Math.max(16, 10 * Math.sqrt(size));
        int last = size;
        for (int vertex = 0; vertex < size; vertex++) {
            int degree = starts[vertex + 1] - starts[vertex];
            if (degree > denseDegree) {
                order[--last] = vertex;
                lengths[vertex] = NONE;
            } else {
                lengths[vertex] = degree;
                weights[vertex] = 1;
                insertVariable(vertex, degree);
            }
        }
        remainingWeight = last;
    }

    /** Eliminates a variable of minimum degree, and returns the total weight of its clique. */
    private int eliminateNext() {
        while (heads[minDegree] == NONE) {
            minDegree++;
        }
        int pivot = heads[minDegree];
        removeVariable(pivot);
        appendToOrder(pivot);
        int begin = buildClique(pivot);
        int end = cliquesEnd;
        computeSetDifferences(begin, end);
        int cliqueWeight = 0;
        for (int index = begin; index < end; index++) {
            updateVariable(cliques[index], pivot);
            cliqueWeight -= weights[cliques[index]];
        }
        stamp += size + 1;
        for (int index = begin; index < end; index++) {
            if (weights[cliques[index]] < 0) {
                mergeEqualVariables(previous[cliques[index]]);
            }
        }
        cliquesEnd = begin;
        for (int index = begin; index < end; index++) {
            int variable = cliques[index];
            int weight = -weights[variable];
            if (weight > 0) {
                weights[variable] = weight;
                insertVariable(variable, Math.min(degrees[variable] + cliqueWeight, remainingWeight) - weight);
                cliques[cliquesEnd++] = variable;
            }
        }
        starts[pivot] = begin;
        lengths[pivot] = cliquesEnd - begin;
        degrees[pivot] = cliqueWeight;
        return cliqueWeight;
    }

    /** Appends the variables that {@code pivot} reaches to {@code cliques}, absorbs its elements, and returns the offset. */
    private int buildClique(int pivot) {
        int start = starts[pivot];
        int length = lengths[pivot];
        lengths[pivot] = NONE;
        if (cliques.length - cliquesEnd < Math.min(degrees[pivot], remainingWeight)) {
            compactCliques();
        }
        int begin = cliquesEnd;
        for (int index = 0; index < length; index++) {
            int neighbour = adjacency[start + index];
            if (index < elementCounts[pivot]) {
                for (int member = 0; member < lengths[neighbour]; member++) {
                    addToClique(cliques[starts[neighbour] + member]);
                }
                lengths[neighbour] = NONE;
            } else {
                addToClique(neighbour);
            }
        }
        return begin;
    }

    private void addToClique(int variable) {
        if (weights[variable] > 0) {
            weights[variable] = -weights[variable];
            removeVariable(variable);
            cliques[cliquesEnd++] = variable;
        }
    }

    private void computeSetDifferences(int begin, int end) {
        for (int index = begin; index < end; index++) {
            int variable = cliques[index];
            int start = starts[variable];
            for (int position = start; position < start + elementCounts[variable]; position++) {
                int element = adjacency[position];
                marks[element] =
                        (marks[element] < stamp ? stamp + degrees[element] : marks[element]) + weights[variable];
            }
        }
    }

    /** Prunes the list of {@code variable}, adds {@code pivot} to it, and bounds its degree outside the pivot's clique. */
    private void updateVariable(int variable, int pivot) {
        int start = starts[variable];
        int end = start;
        long degree = 0;
        int hash = 0;
        for (int position = start; position < start + elementCounts[variable]; position++) {
            int element = adjacency[position];
            if (lengths[element] != NONE && marks[element] > stamp) {
                degree += marks[element] - stamp;
                hash += element;
                adjacency[end++] = element;
            } else {
                // The pivot's clique contains this one.
                lengths[element] = NONE;
            }
        }
        int elementsEnd = end;
        for (int position = start + elementCounts[variable]; position < start + lengths[variable]; position++) {
            int neighbour = adjacency[position];
            if (weights[neighbour] > 0) {
                degree += weights[neighbour];
                hash += neighbour;
                adjacency[end++] = neighbour;
            }
        }
        if (end == start) {
            // Its only neighbours are in the pivot's clique, so eliminating it now causes no fill.
            lengths[variable] = NONE;
            appendToOrder(variable);
            return;
        }
        // There is a free slot, because the pivot or one of its elements was pruned.
        adjacency[end] = adjacency[elementsEnd];
        adjacency[elementsEnd] = adjacency[start];
        adjacency[start] = pivot;
        elementCounts[variable] = elementsEnd - start + 1;
        lengths[variable] = end - start + 1;
        degrees[variable] = (int) Math.min(degrees[variable], degree);
        int bucket = Math.floorMod(hash, size);
        previous[variable] = bucket;
        next[variable] = hashHeads[bucket];
        hashHeads[bucket] = variable;
    }

    private void mergeEqualVariables(int bucket) {
        for (int first = hashHeads[bucket]; first != NONE && next[first] != NONE; first = next[first]) {
            if (weights[first] == 0) {
                continue;
            }
            for (int index = 0; index < lengths[first]; index++) {
                marks[adjacency[starts[first] + index]] = stamp;
            }
            for (int second = next[first]; second != NONE; second = next[second]) {
                if (lengths[second] == lengths[first] && isListMarked(second)) {
                    weights[first] += weights[second];
                    weights[second] = 0;
                    lengths[second] = NONE;
                    int successor = nextMerged[first];
                    nextMerged[first] = nextMerged[second];
                    nextMerged[second] = successor;
                }
            }
            stamp++;
        }
        hashHeads[bucket] = NONE;
    }

    private boolean isListMarked(int variable) {
        for (int index = 0; index < lengths[variable]; index++) {
            if (marks[adjacency[starts[variable] + index]] != stamp) {
                return false;
            }
        }
        return true;
    }

    private void appendToOrder(int variable) {
        remainingWeight -= Math.abs(weights[variable]);
        weights[variable] = 0;
        int member = variable;
        do {
            order[orderedCount++] = member;
            member = nextMerged[member];
        } while (member != variable);
    }

    /** Drops the cliques of absorbed elements, and leaves room for a clique of all remaining variables. */
    private void compactCliques() {
        int length = 0;
        for (int index = 0; index < orderedCount; index++) {
            int element = order[index];
            if (lengths[element] > 0) {
                System.arraycopy(cliques, starts[element], cliques, length, lengths[element]);
                starts[element] = length;
                length += lengths[element];
            }
        }
        cliquesEnd = length;
        if (cliques.length - length < size) {
            cliques = Arrays.copyOf(cliques, (int) Math.min(2L * length + size, SparseArrays.MAX_SIZE));
        }
    }

    private void insertVariable(int variable, int degree) {
        degrees[variable] = degree;
        previous[variable] = NONE;
        next[variable] = heads[degree];
        if (heads[degree] != NONE) {
            previous[heads[degree]] = variable;
        }
        heads[degree] = variable;
        minDegree = Math.min(minDegree, degree);
    }

    private void removeVariable(int variable) {
        if (next[variable] != NONE) {
            previous[next[variable]] = previous[variable];
        }
        if (previous[variable] == NONE) {
            heads[degrees[variable]] = next[variable];
        } else {
            next[previous[variable]] = next[variable];
        }
    }
}
