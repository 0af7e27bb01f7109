var a = matrix("4 1; 1 3");
var x = solve(a, column(1, 2));
var factors = cholesky(a);               // factor once
var y = factors.solve(column(5, 6));     // solve many times
var fit = polyfit(column(0, 1, 2, 3), column(1, 0, 3, 10), 2);    // 2, -3, 1
