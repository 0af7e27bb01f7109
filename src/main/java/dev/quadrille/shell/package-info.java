/** Evaluates Java snippets for the terminal, scripts and the kernel. Input: source text. Output: values and errors. */
@NullMarked
package dev.quadrille.shell;

import org.jspecify.annotations.NullMarked;
