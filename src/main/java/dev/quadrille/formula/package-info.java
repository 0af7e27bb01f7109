/**
 * Formulas in NumPy's notation. Input: text, its variables and the classes whose functions it may call. Output: the
 * values that the same calls give in Java.
 *
 * <p>{@code Lexer} and the two parsers build a syntax tree, which {@code StatementExecutor} and {@code
 * ExpressionEvaluator} run on {@code FormulaArray}s. {@code CallDispatcher} sends each call to {@code PythonBuiltins},
 * {@code NumPyLibrary} or the Java methods of {@code FunctionRegistry}. {@link dev.quadrille.formula.FormulaEvaluator} is
 * the entry point.
 */
@NullMarked
package dev.quadrille.formula;

import org.jspecify.annotations.NullMarked;
