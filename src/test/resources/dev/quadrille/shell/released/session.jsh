var x = rand(4096, 512).eval();
print(explain(x.softmax(1)));
print(profile(() -> x.matmul(x.t()).max(1)));
print(timeit(() -> x.exp().sum()));
