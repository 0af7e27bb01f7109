/** The {@code quadrille} command. It parses the arguments, runs a front end, and returns an exit status. */
@NullMarked
package dev.quadrille.cli;

import org.jspecify.annotations.NullMarked;
