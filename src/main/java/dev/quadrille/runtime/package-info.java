/**
 * Evaluation, storage, in-place writes and graph retention.
 *
 * <p>The input is unevaluated nodes; the output is the same nodes, materialized on a device. One lock serializes all work
 * on devices.
 */
@NullMarked
package dev.quadrille.runtime;

import org.jspecify.annotations.NullMarked;
