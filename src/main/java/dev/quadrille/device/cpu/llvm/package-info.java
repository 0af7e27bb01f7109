/**
 * Compiles and links LLVM IR in the process, through the C API of {@code libLLVM}.
 *
 * <p>In: the text of a module. Out: a function that Java can call.
 */
@NullMarked
package dev.quadrille.device.cpu.llvm;

import org.jspecify.annotations.NullMarked;
