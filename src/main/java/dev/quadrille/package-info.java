/**
 * The entry point, {@link dev.quadrille.Workbench}, which inherits every free function from the {@code functions}
 * package.
 */
@NullMarked
package dev.quadrille;

import org.jspecify.annotations.NullMarked;
