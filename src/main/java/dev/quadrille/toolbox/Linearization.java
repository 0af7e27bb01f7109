package dev.quadrille.toolbox;

/**
 * A function's value and Jacobian at one point.
 *
 * @param elements the column-major matrix [J f], with {@code outputSize} rows and {@code inputSize + 1} columns
 */
@SuppressWarnings("ArrayRecordComponent")
public record Linearization(int outputSize, int inputSize, double[] elements) {
    /** Element {@code output} of the function's value. */
    public double getValue(int output) {
        return getDerivative(output, inputSize);
    }

    /** The derivative of element {@code output} with respect to element {@code input}. */
    public double getDerivative(int output, int input) {
        return elements[input * outputSize + output];
    }

    /** The index in {@code elements} of the last one that is not finite, so values come before derivatives; or -1. */
    public int findNonFinite() {
        int index = elements.length - 1;
        while (index >= 0 && Double.isFinite(elements[index])) {
            index--;
        }
        return index;
    }
}
