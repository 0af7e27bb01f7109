var x = randn(100, 3);
var y = x.matmul(column(1, -2, 3));
var w = zeros(3, 1);
for (int step = 0; step < 200; step++) {
    var loss = x.matmul(w).sub(y).square().mean();
    w = w.sub(grad(loss, w).mul(0.1));
}
print(w);
