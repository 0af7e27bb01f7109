/**
 * Emits LLVM IR with explicit vector types. It runs no code and needs no optimization pass.
 *
 * <p>In: a {@link dev.quadrille.device.cpu.codegen.FunctionSpec}, which holds operations, types and access patterns but
 * no sizes. Out: the text of a module.
 */
@NullMarked
package dev.quadrille.device.cpu.codegen;

import org.jspecify.annotations.NullMarked;
