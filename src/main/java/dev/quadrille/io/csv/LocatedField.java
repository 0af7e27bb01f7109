package dev.quadrille.io.csv;

/** A field and its line number, for error messages. */
record LocatedField(String text, long line) {}
