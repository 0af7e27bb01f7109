package dev.quadrille.matrix;

/** Computes the element at a row and a column. */
@FunctionalInterface
public interface ElementFunction {
    double at(long row, long column);
}
