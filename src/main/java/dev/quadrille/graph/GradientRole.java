package dev.quadrille.graph;

/** Why a node may depend on an earlier value of a variable without making a gradient incomplete. */
public enum GradientRole {
    /** No exemption: such a dependency is an error. */
    NONE,
    /** An explicit copy of its operand, which is a separate variable. */
    SNAPSHOT,
    /** A variable or a result of an earlier gradient; its history belongs to an earlier optimization step. */
    STEP_BOUNDARY
}
