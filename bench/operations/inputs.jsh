// The inputs that cases.tsv refers to, and the timing loop, for compare.py.
Matrix a, b, r, c, v, thin, window, mask, mask2, keep, rows, cols, labels;

Matrix createRandom(long rowCount, long columnCount, DType type) {
    return (type.isFloating() ? rand(rowCount, columnCount, type) : randint(1, 1000, rowCount, columnCount).to(type)).eval();
}

// Each call gets a new view, because evaluating a view materializes it.
Supplier<Matrix> createOperand(long rowCount, long columnCount, DType type, String layout) {
    Matrix source = layout.equals("transposed") ? createRandom(columnCount, rowCount, type)
            : createRandom(rowCount, layout.equals("strided") ? 2 * columnCount : columnCount, type);
    return layout.equals("transposed") ? source::t : layout.equals("strided") ? () -> source.slice(ALL, range(0, 2 * columnCount, 2)) : () -> source;
}

Supplier<Matrix> firstOperand, secondOperand;

void prepareInputs(long rowCount, long columnCount, DType type, String layout) {
    firstOperand = createOperand(rowCount, columnCount, type, layout);
    secondOperand = createOperand(rowCount, columnCount, type, layout);
    r = createRandom(1, columnCount, type);
    c = createRandom(rowCount, 1, type);
    v = createRandom(rowCount * columnCount, 1, type);
    thin = createRandom(columnCount, 8, type);
    window = createRandom(3, 3, type);
    mask = rand(rowCount, columnCount).lt(0.5).eval();
    mask2 = rand(rowCount, columnCount).lt(0.5).eval();
    keep = rand(rowCount, 1).lt(0.5).eval();
    rows = randint(0, rowCount, rowCount, 1).eval();
    cols = randint(0, columnCount, columnCount, 1).eval();
    labels = randint(0, 100, rowCount * columnCount, 1).eval();
}

// The median seconds per call, over the second half of the calls. The calls after the first run for `seconds`.
double measureSeconds(Supplier<?> call, int minCallCount, double seconds) {
    List<Long> nanos = new ArrayList<>();
    for (long elapsedNanos = 0; nanos.size() < minCallCount || elapsedNanos < seconds * 1e9; elapsedNanos += nanos.size() > 1 ? nanos.getLast() : 0) {
        a = firstOperand.get();
        b = secondOperand.get();
        long start = System.nanoTime();
        if (call.get() instanceof Matrix result) {
            result.eval();
        }
        nanos.add(System.nanoTime() - start);
    }
    List<Long> warmNanos = nanos.subList(nanos.size() / 2, nanos.size()).stream().sorted().toList();
    return warmNanos.get(warmNanos.size() / 2) / 1e9;
}
