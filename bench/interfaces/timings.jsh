// compare.py runs this in each front end. Each output line has "timed", a case name and the microseconds per call.
void printTiming(String name, Supplier<Matrix> expression) {
    IO.println("timed\t" + name + "\t" + timeit(() -> expression.get().get(0)).median() * 1e6);
}
for (int size : new int[] {4, 16, 64, 2000}) {
    var a = rand(size, size).eval();
    var b = rand(size, size).eval();
    printTiming("add " + size + " x " + size, () -> a.add(b));
}
{
    var a = rand(2000, 2000).eval();
    printTiming("softmax(1) 2000 x 2000", () -> a.softmax(1));
}
