// Times large plots from materialized matrices to the bytes of a PNG. Run it with `quadrille run`.
void measurePlot(String name, Supplier<dev.quadrille.plot.Plot> plot) {
    double[] seconds = new double[8];
    for (int iteration = 0; iteration < seconds.length; iteration++) {
        long start = System.nanoTime();
        plot.get().png();
        seconds[iteration] = (System.nanoTime() - start) / 1e9;
    }
    double[] warm = Arrays.stream(seconds).skip(3).sorted().toArray();
    System.out.printf(Locale.ROOT, "%-28s %8.3f %8.3f %8.3f%n", name, seconds[0], warm[warm.length / 2], warm[warm.length - 1]);
}

seed(1);
var randomWalk = randn(10_000_000, 1).cumsum(0).eval();
var x = randn(1_000_000, 1).eval();
var y = x.square().add(randn(1_000_000, 1)).eval();
var field = linspace(0, 20, 8192).sin().mul(linspace(0, 9, 8192).t().cos()).add(randn(8192, 8192)).eval();

System.out.printf("Seconds on %s with %d processors; warm is runs 4 to 8%n", randomWalk.device(), Runtime.getRuntime().availableProcessors());
System.out.printf("%-28s %8s %8s %8s%n", "", "first", "median", "slowest");
measurePlot("line, 10,000,000 points", () -> plot(randomWalk));
measurePlot("scatter, 1,000,000 points", () -> scatter(x, y));
measurePlot("heat map, 8192 x 8192", () -> heatmap(field));
