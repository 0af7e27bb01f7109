/**
 * The user-facing session: device selection, the memory budget, statistics, profiling and output.
 *
 * <p>Its inputs are user calls, which it delegates to the runtime. Its outputs are printable reports.
 */
@NullMarked
package dev.quadrille.session;

import org.jspecify.annotations.NullMarked;
