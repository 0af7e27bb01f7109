var a = matrix("1 2 3; 4 5 6");
print(a.mul(10).add(1));
print(a.matmul(a.t()));
print(a.slice(":, 1:"));          // Python's slices: every row, and the columns from 1
double last = a.get(-1, -1);      // 6.0

var centred = a.sub(a.mean(0));
var shares = a.div(a.sum(1));
double total = a.sum().item();    // 21.0

print(calc("(a - mean(a, 0)) / std(a, 0)", Map.of("a", a)));

var top = a.row(0);
a.set(0, 0, 100);
print(top);                       // still 1 2 3

seed(1);
var area = rand(200, 1).mul(100).add(40);
var age = rand(200, 1).mul(60);
var price = area.mul(3).sub(age).add(randn(200, 1).mul(15));
save(hstack(area, age, price).withColumnNames("area", "age", "price"), "houses.csv");

var houses = load("houses.csv").dropNaN();
print(houses.describe());
print(houses.filterRows(houses.col("age").lt(10)).head(3));

var x = hstack(ones(houses.rows(), 1), houses.cols("area", "age"));
var y = houses.col("price");
var coefficients = lstsq(x, y);   // near 0, 3 and -1
scatter(y, x.matmul(coefficients)).yLabel("predicted").colorBy(houses.col("age")).save("fit.png");

var features = houses.cols("area", "age");
var z = features.sub(features.mean(0)).div(features.std(0));
var dear = y.gt(y.median());
var w = zeros(2, 1);
for (int step = 0; step < 100; step++) {
    var score = z.matmul(w);
    var loss = score.exp().log1p().sub(score.mul(dear)).mean();
    w = w.sub(grad(loss, w));
}
print(z.matmul(w).gt(0).eq(dear).mean());     // the share classified rightly

var big = randn(1000, 1000).eval();
var energy = big.mul(2).tanh().square().sum();
print(explain(energy));
print(timeit(() -> big.mul(2).tanh().square().sum()));

print(devices());
print(big.on("cpu").sum());

try {
    a.matmul(a);
} catch (QuadrilleException error) {
    IO.println(error.code() + ": " + error.getMessage());     // INNER_SIZE_MISMATCH
}
