/** Libraries that are resolved and added to the class path while the program runs. */
@NullMarked
package dev.quadrille.classpath;

import org.jspecify.annotations.NullMarked;
