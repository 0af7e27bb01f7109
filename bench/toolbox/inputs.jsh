// The inputs and helper functions of the Quadrille cases. inputs.py builds the same values.

Matrix noise(long count) {
    var index = arange(1.0, count + 1.0);
    return index.square().mod(1000003).mul(index).mod(1000003).mul(7919).mod(1000003).div(1000003).sub(0.5).eval();
}

Matrix createDecay(Matrix x) {
    return x.mul(-1.3).exp().mul(2.5).add(0.5).add(noise(x.rows()).mul(0.1)).eval();
}

double readPca(Pca result) {
    eval(result.scores(), result.explainedVariance());
    return result.explainedVariance().get(0);
}

var x50 = linspace(0, 4, 50).eval();
var x200k = linspace(0, 4, 200_000).eval();
var decay50 = createDecay(x50);
var decay200k = createDecay(x200k);
var points50 = noise(50).mul(4).add(2).eval();
var points200k = noise(200_000).mul(4).add(2).eval();
var knots = linspace(0, 2, 100).square().eval();
var heights = knots.mul(3).sin().eval();
var smallDesign = noise(150).reshape(50, 3).eval();
var design = noise(1_000_000).reshape(20_000, 50).eval();
var labels = design.slice(":, 1:5").sum(1).add(noise(20_000).mul(2)).gt(0).to(DType.F64).eval();

BinaryOperator<Matrix> decayModel = (x, p) -> x.mul(p.row(1).neg()).exp().mul(p.row(0)).add(p.row(2));
UnaryOperator<Matrix> diffuse = u -> u.shift(1, 0).add(u.shift(-1, 0)).sub(u.mul(2));
UnaryOperator<Matrix> rosenbrock = x -> {
    var head = x.slice(":-1");
    return x.slice("1:").sub(head.square()).square().mul(100).add(head.rsub(1).square()).sum();
};
UnaryOperator<Matrix> logisticLoss = w -> {
    var z = design.matmul(w);
    return z.softplus().sub(labels.mul(z)).sum();
};
OdeFunction react = (t, y) -> {
    var slow = y.row(0).mul(0.04).sub(y.row(1).mul(y.row(2)).mul(1e4));
    var fast = y.row(1).square().mul(3e7);
    return vstack(slow.neg(), slow.sub(fast), fast);
};

Matrix a, b, s, upper;

void createOperands(long size, long pageCount) {
    var elements = noise(pageCount * size * size);
    var pages = pageCount == 1 ? elements.reshape(size, size) : elements.reshape(pageCount, size, size);
    a = pages.div(Math.sqrt(size)).add(eye(size)).eval();
    b = pageCount == 1 ? noise(size) : noise(pageCount * size).reshape(pageCount, size, 1).eval();
    var product = a.t().matmul(a);
    s = product.add(product.t()).eval();
    upper = a.triu().eval();
}

// Prints the seconds of the first call if isFirstRound, and otherwise the result and the median seconds of a call.
void measure(DoubleSupplier call, double seconds, boolean isFirstRound) {
    var times = new ArrayList<Long>();
    double result = 0;
    for (long end = System.nanoTime() + (long) (seconds * 1e9); times.size() < 2 || System.nanoTime() < end; ) {
        long start = System.nanoTime();
        result = call.getAsDouble();
        times.add(System.nanoTime() - start);
    }
    var later = times.stream().skip(times.size() / 2).sorted().toList();
    IO.println(isFirstRound ? "" + times.getFirst() / 1e9 : result + " " + later.get(later.size() / 2) / 1e9);
}
