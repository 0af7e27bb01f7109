var x = randn(1000, 3).withColumnNames("age", "dose", "weight");
var y = x.matmul(column(2, -1, 0.5)).add(randn(1000, 1).mul(0.1));
var z = x.sub(x.mean(0)).div(x.std(0));          // lazy: fused when a value is needed
print(lstsq(hstack(ones(1000, 1), z), y));
heatmap(corr(x)).title("Correlations").save("corr.png");
