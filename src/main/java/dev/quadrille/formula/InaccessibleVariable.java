package dev.quadrille.formula;

/**
 * The value of a variable that is in scope but cannot be read, so that a formula reports it instead of reading a
 * shadowed variable.
 *
 * @param reason the rest of an error message that starts with the variable's name
 */
public record InaccessibleVariable(String reason) {}
