// Times loops in a formula beside the same loops in Java. Run it with `bin/quadrille bench/formulas/loops.jsh`.
double timeOnce(Supplier<Matrix> loop) {
    long start = System.nanoTime();
    loop.get().eval();
    return (System.nanoTime() - start) / 1e6;
}

// The two alternate for three seconds, which cancels drift. The first two thirds of the runs are warm-up.
void compare(String name, String formula, Map<String, ?> variables, Supplier<Matrix> javaLoop) {
    List<double[]> pairs = new ArrayList<>();
    for (long end = System.nanoTime() + 3_000_000_000L; System.nanoTime() < end; ) {
        pairs.add(new double[] {timeOnce(javaLoop), timeOnce(() -> calc(formula, variables))});
    }
    var medians = matrix(pairs.toArray(double[][]::new)).tail(pairs.size() / 3 + 1).median(0);
    System.out.printf(Locale.ROOT, "%-36s Java %8.2f ms  formula %8.2f ms  ratio %.2f%n",
            name, medians.get(0), medians.get(1), medians.get(1) / medians.get(0));
}

for (int size : new int[] {8, 300}) {
    var a = rand(size, size).eval();
    compare("power iteration, " + size + " x " + size, """
            v = np.ones(len(a))
            for step in range(200):
                w = a @ v
                v = w / np.linalg.norm(w)
            v""", Map.of("a", a), () -> {
        var v = ones(size, 1);
        for (int step = 0; step < 200; step++) {
            var w = a.matmul(v);
            v = w.div(w.norm());
        }
        return v;
    });
    compare("stencil in place, " + size + " x " + size, """
            u = a.copy()
            for step in range(100):
                u[1:-1, 1:-1] = 0.25 * (u[2:, 1:-1] + u[:-2, 1:-1] + u[1:-1, 2:] + u[1:-1, :-2])
            u""", Map.of("a", a), () -> {
        var u = a.copy();
        for (int step = 0; step < 100; step++) {
            u.set("1:-1, 1:-1", u.slice("2:, 1:-1").add(u.slice(":-2, 1:-1"))
                    .add(u.slice("1:-1, 2:")).add(u.slice("1:-1, :-2")).mul(0.25));
        }
        return u;
    });
}

var x = randn(1000, 20).eval();
var y = rand(1000, 1).round().eval();
compare("logistic regression, 1000 x 20", """
        w = zeros(20, 1)
        for step in range(100):
            w = w - 0.001 * (x.T @ (sigmoid(x @ w) - y))
        w""", Map.of("x", x, "y", y), () -> {
    var w = zeros(20, 1);
    for (int step = 0; step < 100; step++) {
        w = w.sub(x.t().matmul(x.matmul(w).sigmoid().sub(y)).mul(0.001));
    }
    return w;
});

var points = randn(8, 4).eval();
var weights = randn(4, 4).eval();
compare("functions and reductions, 8 x 4", """
        def softmax(z):
            e = np.exp(z - z.max(axis=1, keepdims=True))
            return e / e.sum(axis=1, keepdims=True)
        h = points
        for step in range(100):
            h = softmax(np.maximum(np.tanh(h @ weights), 0))
        h""", Map.of("points", points, "weights", weights), () -> {
    var h = points;
    for (int step = 0; step < 100; step++) {
        var z = h.matmul(weights).tanh().maximum(0);
        var e = z.sub(z.max(1)).exp();
        h = e.div(e.sum(1));
    }
    return h;
});

compare("row recurrence, 200 x 4", """
        path = np.ones((200, 4))
        for t in range(1, 200):
            path[t] = 0.5 * path[t - 1] + points[t % 8] ** 2
        path""", Map.of("points", points), () -> {
    var path = ones(200, 4);
    for (int t = 1; t < 200; t++) {
        path.set(range(t, t + 1), ALL, path.row(t - 1).mul(0.5).add(points.row(t % 8).pow(2)));
    }
    return path;
});

compare("numbers only", """
        total = 0.0
        for i in range(1, 100_000):
            total += 1 / i
        total""", Map.of(), () -> {
    double total = 0;
    for (int i = 1; i < 100_000; i++) {
        total += 1.0 / i;
    }
    return scalar(total);
});
