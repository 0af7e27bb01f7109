package dev.quadrille.compiler.trace;

import dev.quadrille.graph.Operation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A compact encoding of a traced graph: for each IR node, a header and its operands' indices. Each evaluation builds one
 * to look up its plan, so this class uses only arrays.
 */
final class GraphCode {
    static final int NO_OPERAND = -1;

    // The kinds of IR node. An operation that the header cannot describe is a parameter.
    static final int DATA = 0;
    static final int COLUMN_MAJOR_DATA = 1;
    static final int SLICE_DATA = 2;
    static final int SLICE = 3;
    static final int TRANSPOSED_DATA = 4;
    static final int SCALAR = 5;
    static final int APPLY = 6;
    static final int CAST = 7;
    static final int SELECT = 8;
    static final int IOTA = 9;
    static final int WHOLE_VIEW = 10;
    static final int RESHAPE = 11;
    static final int REDUCE = 12;
    static final int MATMUL = 13;
    static final int GUARD = 14;
    static final int STRIDED_STORE = 15;
    static final int PARAMETER = 16;

    private static final int WORDS_PER_NODE = 3;
    private static final int GROWTH_FACTOR = 4;
    private static final int[] NO_WORDS = {};

    // From the lowest bit, a header has the kind (5 bits), the type (4), two size numbers (6 each) and a variant (11).
    private static final int TYPE_SHIFT = 5;
    private static final int FIRST_SIZE_SHIFT = 9;
    private static final int SECOND_SIZE_SHIFT = 15;
    private static final int VARIANT_SHIFT = 21;

    private int[] words;
    private int length;

    /** The operands after the second, each preceded by the index of its node. */
    private int[] laterOperands = NO_WORDS;

    private int laterLength;
    private final ArrayList<Operation> parameters = new ArrayList<>();
    private int hash;

    GraphCode(int nodeCapacity) {
        words = new int[WORDS_PER_NODE * nodeCapacity];
    }

    static int encodeHeader(int kind, int typeOrdinal, int variant) {
        return kind | typeOrdinal << TYPE_SHIFT | variant << VARIANT_SHIFT;
    }

    /** The bits of a header for two numbers from a {@link SizeTable}. */
    static int encodeSizes(int first, int second) {
        return first << FIRST_SIZE_SHIFT | second << SECOND_SIZE_SHIFT;
    }

    void addNode(int header, int firstOperand, int secondOperand) {
        if (length == words.length) {
            words = Arrays.copyOf(words, GROWTH_FACTOR * length);
        }
        words[length] = header;
        words[length + 1] = firstOperand;
        words[length + 2] = secondOperand;
        length += WORDS_PER_NODE;
        hash = 31 * hash + header + firstOperand;
    }

    /** Adds an operand after the second to the latest node. */
    void addLaterOperand(int operand) {
        if (laterLength == laterOperands.length) {
            laterOperands = Arrays.copyOf(laterOperands, GROWTH_FACTOR * (laterLength + 2));
        }
        laterOperands[laterLength++] = length / WORDS_PER_NODE - 1;
        laterOperands[laterLength++] = operand;
    }

    /** @param parameterHash must be equal for equal operations */
    void addParameter(Operation operation, int parameterHash) {
        parameters.add(operation);
        hash = 31 * hash + parameterHash;
    }

    void clear() {
        length = 0;
        laterLength = 0;
        hash = 0;
        parameters.clear();
    }

    GraphCode copy() {
        GraphCode copy = new GraphCode(0);
        copy.words = Arrays.copyOf(words, length);
        copy.length = length;
        copy.laterOperands = Arrays.copyOf(laterOperands, laterLength);
        copy.laterLength = laterLength;
        copy.parameters.addAll(parameters);
        copy.hash = hash;
        return copy;
    }

    int getHeader(int nodeIndex) {
        return words[WORDS_PER_NODE * nodeIndex];
    }

    int getVariant(int nodeIndex) {
        return getHeader(nodeIndex) >>> VARIANT_SHIFT;
    }

    int getKind(int nodeIndex) {
        return getHeader(nodeIndex) & ((1 << TYPE_SHIFT) - 1);
    }

    /** The operation of each node of the kind {@link #PARAMETER}, in order. */
    List<Operation> getParameters() {
        return parameters;
    }

    /** The operands' indices for each node. */
    List<List<Integer>> decodeOperands() {
        List<List<Integer>> decoded = new ArrayList<>();
        int later = 0;
        for (int word = 0; word < length; word += WORDS_PER_NODE) {
            List<Integer> operands = new ArrayList<>();
            for (int index = 1; index < WORDS_PER_NODE && words[word + index] != NO_OPERAND; index++) {
                operands.add(words[word + index]);
            }
            for (; later < laterLength && laterOperands[later] == decoded.size(); later += 2) {
                operands.add(laterOperands[later + 1]);
            }
            decoded.add(List.copyOf(operands));
        }
        return decoded;
    }

    /** A hash of the nodes without their parameters. */
    int hashStructure() {
        return Arrays.hashCode(Arrays.copyOf(words, length));
    }

    int getHash() {
        return hash;
    }

    boolean hasSameNodes(GraphCode other) {
        return length == other.length
                && laterLength == other.laterLength
                && haveSamePrefix(words, other.words, length)
                && haveSamePrefix(laterOperands, other.laterOperands, laterLength)
                && (parameters.isEmpty() || parameters.equals(other.parameters));
    }

    // For a few words, this loop is several times faster than Arrays.equals until C2 has compiled it.
    static boolean haveSamePrefix(int[] first, int[] second, int length) {
        int difference = 0;
        for (int index = 0; index < length; index++) {
            difference |= first[index] ^ second[index];
        }
        return difference == 0;
    }
}
