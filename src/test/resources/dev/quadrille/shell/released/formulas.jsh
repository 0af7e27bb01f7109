var X = randn(100, 4);
var W = randn(4, 3);
var b = zeros(1, 3);
var p = calc("softmax(X @ W + b, 1)", Map.of("X", X, "W", W, "b", b));
