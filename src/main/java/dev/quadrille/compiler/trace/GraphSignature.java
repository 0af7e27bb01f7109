package dev.quadrille.compiler.trace;

import java.util.List;

/**
 * The structure of a traced graph, without data or scalar values. It is the planner's input.
 *
 * @param irNodes the nodes in topological order
 * @param outputs the indices of the nodes to materialize; none of them is empty
 * @param allowsColumnMajor whether an output may be stored in column-major order
 * @param isHost whether the plan is for the host, where one more loop nest costs little
 */
public record GraphSignature(List<IrNode> irNodes, List<Integer> outputs, boolean allowsColumnMajor, boolean isHost) {}
