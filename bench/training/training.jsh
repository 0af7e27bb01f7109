// The training loop of notebooks/classifier.ipynb, for compare.py. Returns the median ms per step and the last loss.
String train(String file, int stepCount) {
    var inputs = loadAll(file);
    var objective = """
            scores = relu(X @ W1 + b1) @ W2 + b2
            mean(logSumExp(scores, 1) - sum(Y * scores, 1))""";
    var weights = new ArrayList<>(Stream.of("W1", "b1", "W2", "b2").map(inputs::get).toList());
    var velocities = new ArrayList<>(weights.stream().map(w -> zeros(w.rows(), w.cols(), w.dtype())).toList());
    var times = new double[stepCount];
    double lastLoss = 0;
    for (int step = 0; step < stepCount; step++) {
        long start = System.nanoTime();
        var loss = calc(objective, Map.of("X", inputs.get("X"), "Y", inputs.get("Y"),
                "W1", weights.get(0), "b1", weights.get(1), "W2", weights.get(2), "b2", weights.get(3)));
        var gradients = grads(loss, weights);
        for (int i = 0; i < weights.size(); i++) {
            velocities.set(i, velocities.get(i).mul(0.9).sub(gradients.get(i).mul(0.1)).detach());
            weights.set(i, weights.get(i).add(velocities.get(i)).detach());
        }
        eval(Stream.of(List.of(loss), weights, velocities).flatMap(List::stream).toList());
        lastLoss = loss.item();
        times[step] = (System.nanoTime() - start) / 1e6;
    }
    Arrays.sort(times, stepCount / 2, stepCount);
    return times[stepCount * 3 / 4] + " " + lastLoss;
}
