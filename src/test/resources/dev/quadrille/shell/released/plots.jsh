var t = linspace(0, 10, 300).withColumnNames("time (s)");
var waves = hstack(t.sin(), t.cos()).withColumnNames("sine", "cosine");
plot(t, waves).title("Two waves").yLabel("amplitude").save("waves.pdf");

var x = linspace(-2, 2, 80);
var bowl = x.t().square().add(x.square().mul(3));
var path = matrix("1.8 1.5; 1.1 -0.3; 0.6 0.1; 0.1 0");
contour(x, x, bowl).label("loss").overlay(plot(path.col(0), path.col(1))).equalAxes()
