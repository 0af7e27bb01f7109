var weights = randn(100, 100);
for (long epoch : progress("training", range(200))) {
    weights = weights.mul(0.99).eval();
}
