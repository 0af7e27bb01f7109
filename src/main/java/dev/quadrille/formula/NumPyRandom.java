package dev.quadrille.formula;

import static dev.quadrille.formula.NumPyLibrary.GENERATOR_METHOD_PREFIX;
import static dev.quadrille.formula.NumPyLibrary.define;

import dev.quadrille.graph.DType;
import dev.quadrille.linalg.Svd;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.ops.MatrixFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BiFunction;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import java.util.function.ToDoubleBiFunction;
import java.util.function.ToDoubleFunction;
import java.util.function.UnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;

/** {@code np.random}. The numbers are NumPy's for the same seed, and are generated on the host. */
final class NumPyRandom {
    private static final String GENERATOR = "self";
    private static final double MAX_PARAMETER = 1e15;
    private static final double PROBABILITY_TOLERANCE = 1e-7;

    /** The state behind {@code np.random.rand} and the other module-level functions. */
    private static volatile NumPyGenerator globalGenerator = new MersenneTwister(createSeed());

    private NumPyRandom() {}

    static void defineFunctions() {
        define("np.random.default_rng", "seed", call -> new Pcg64(getSeed(call)));
        define("np.random.RandomState", "seed", call -> new MersenneTwister(getSeed(call)));
        define("np.random.seed", "seed", call -> {
            globalGenerator = new MersenneTwister(getSeed(call));
            return PythonConstant.NONE;
        });
        defineMethod(
                "random",
                "size dtype",
                (call, random) -> call.getType(DType.F64) == DType.F64
                        ? sample(call, random::nextUniform)
                        : call.callLibrary(
                                "np.asarray", sample(call, () -> (random.next32Bits() >>> 8) * 0x1p-24), DType.F32));
        defineMethod("random_sample", "size", (call, random) -> sample(call, random::nextUniform));
        defineMethod("rand", "*size", (call, random) -> sample(call, random::nextUniform));
        defineMethod("standard_normal", "size dtype", (call, random) -> {
            if (call.getType(DType.F64) != DType.F64) {
                throw call.createError("dtype must be np.float64; write rng.standard_normal(size).astype(np.float32)");
            }
            return sample(call, random::nextNormal);
        });
        defineMethod("randn", "*size", (call, random) -> sample(call, random::nextNormal));
        defineMethod(
                "normal",
                "loc scale size",
                (call, random) -> sampleScaled(
                        call, random::nextNormal, getParameter(call, "loc", 0), getParameter(call, "scale", 1)));
        defineMethod("uniform", "low high size", (call, random) -> {
            Object low = getParameter(call, "low", 0);
            Object width = call.apply(BinaryOperatorKind.SUBTRACT, getParameter(call, "high", 1), low);
            return sampleScaled(call, random::nextUniform, low, width);
        });
        defineDistributions();
        defineDerivedDistributions();
        define("np.random.Generator", "bit_generator", call -> call.get("bit_generator"));
        defineMethod("integers", "low high size dtype endpoint", NumPyRandom::sampleIntegers);
        defineMethod("randint", "low high size dtype", NumPyRandom::sampleIntegers);
        defineMethod("permutation", "x", (call, random) -> permute(getPopulation(call, "x"), random));
        defineMethod("shuffle", "x", (call, random) -> {
            if (call.get("x") instanceof ArrayList<?> list) {
                List<Object> items = FormulaValues.toList(list);
                long[] order = random.nextPermutation(items.size());
                for (int i = 0; i < order.length; i++) {
                    SubscriptEvaluator.assign(list, List.of((long) i), items.get((int) order[i]), true);
                }
                return PythonConstant.NONE;
            }
            if (!(call.get("x") instanceof FormulaArray array)) {
                throw call.createError("x must be an array or a list; convert it with np.array");
            }
            array.replaceElements(permute(array, random));
            return PythonConstant.NONE;
        });
        defineMethod("choice", "a size replace p", (call, random) -> {
            if (!(call.get("a") instanceof List<?> items && !items.isEmpty() && items.getFirst() instanceof String)) {
                return choose(call, getPopulation(call, "a"), random);
            }
            FormulaArray indices = choose(call, NumPyLayout.createIndices(items.size()), random);
            List<Object> chosen = FormulaValues.toList(indices.reshape(-1));
            chosen.replaceAll(index -> items.get(SubscriptEvaluator.resolveListIndex(items, index)));
            return call.has("size") ? chosen : chosen.getFirst();
        });
    }

    private static void defineDistributions() {
        defineMethod(
                "exponential",
                "scale size",
                (call, random) -> sampleScaled(call, random::nextExponential, 0.0, getParameter(call, "scale", 1)));
        defineMethod(
                "lognormal",
                "mean sigma size",
                (call, random) -> call.callJava(
                        "exp",
                        sampleScaled(
                                call,
                                random::nextNormal,
                                getParameter(call, "mean", 0),
                                getParameter(call, "sigma", 1))));
        defineMethod(
                "gamma",
                "shape scale size",
                (call, random) -> sampleEach(
                        call,
                        DType.F64,
                        call.getOperand("shape"),
                        getParameter(call, "scale", 1),
                        (shape, scale) -> scale * NumPyDistributions.sampleGamma(random, shape)));
        defineMethod(
                "beta",
                "a b size",
                (call, random) -> sampleEach(
                        call,
                        DType.F64,
                        call.getOperand("a"),
                        call.getOperand("b"),
                        (a, b) -> NumPyDistributions.sampleBeta(random, a, b)));
        defineMethod("standard_exponential", "size", (call, random) -> sample(call, random::nextExponential));
        defineMethod(
                "poisson",
                "lam size",
                (call, random) -> sampleEach(
                        call,
                        DType.I64,
                        getParameter(call, "lam", 1),
                        0.0,
                        (mean, _) -> NumPyDistributions.samplePoisson(random, mean)));
        defineMethod(
                "binomial",
                "n p size",
                (call, random) -> sampleEach(call, DType.I64, call.getOperand("n"), call.getOperand("p"), (n, p) -> {
                    if (p > 1) {
                        throw call.createError("p=" + p + " is above 1");
                    }
                    return NumPyDistributions.sampleBinomial(random, n, p);
                }));
        defineMethod("multivariate_normal", "mean cov size", (call, random) -> {
            Matrix mean = call.getArray("mean").flatten().t();
            var svd = (Svd) call.callJava(
                    "svd", FormulaArray.of(call.getArray("cov").getMatrix().to(DType.F64)));
            long[] shape = getShape(call);
            var normals = (FormulaArray) sample(new long[] {countElements(shape), mean.size()}, random::nextNormal);
            Matrix samples = normals.getMatrix()
                    .matmul(svd.u().mul(svd.s().sqrt().reshape(1, -1)).t())
                    .add(mean);
            return FormulaArray.ofShape(samples, ArrayShapes.splice(shape, shape.length, 0, mean.size()));
        });
    }

    private static void defineDerivedDistributions() {
        defineMethod(
                "standard_cauchy",
                "size",
                (call, random) -> sample(call, () -> NumPyDistributions.sampleCauchy(random)));
        defineLocationScale("gumbel", random -> -Math.log(-Math.log1p(-random.nextUniform())));
        defineLocationScale("logistic", random -> -Math.log(1 / random.nextUniform() - 1));
        defineLocationScale("laplace", NumPyDistributions::sampleLaplace);
        defineWithParameter("standard_gamma", "shape", DType.F64, NumPyDistributions::sampleGamma);
        defineWithParameter("standard_t", "df", DType.F64, NumPyDistributions::sampleStudentT);
        defineWithParameter(
                "chisquare", "df", DType.F64, (random, df) -> 2 * NumPyDistributions.sampleGamma(random, df / 2));
        defineWithParameter("weibull", "a", DType.F64, (random, a) -> Math.pow(random.nextExponential(), 1 / a));
        defineWithParameter("pareto", "a", DType.F64, (random, a) -> Math.expm1(random.nextExponential() / a));
        defineWithParameter("geometric", "p", DType.I64, NumPyDistributions::sampleGeometric);
        defineMethod(
                "rayleigh",
                "scale size",
                (call, random) -> sampleScaled(
                        call, () -> Math.sqrt(2 * random.nextExponential()), 0.0, getParameter(call, "scale", 1)));
        defineMethod(
                "negative_binomial",
                "n p size",
                (call, random) -> sampleEach(call, DType.I64, call.getOperand("n"), call.getOperand("p"), (n, p) -> {
                    if (p == 0 || p > 1) {
                        throw call.createError("p=" + p + " must be above 0 and at most 1");
                    }
                    return NumPyDistributions.samplePoisson(
                            random, NumPyDistributions.sampleGamma(random, n) * (1 - p) / p);
                }));
        defineMethod("dirichlet", "alpha size", (call, random) -> {
            Object gammas = sampleVectors(
                    call,
                    "alpha",
                    alphas -> DoubleStream.of(alphas)
                            .map(alpha -> NumPyDistributions.sampleGamma(random, alpha))
                            .toArray());
            Object sums = call.callLibrary("np.expand_dims", call.callLibrary("np.sum", gammas, -1L), -1L);
            return call.apply(BinaryOperatorKind.DIVIDE, gammas, sums);
        });
        defineMethod(
                "multinomial",
                "n pvals size",
                (call, random) -> call.callLibrary(
                        "np.asarray",
                        sampleVectors(
                                call,
                                "pvals",
                                pvals -> NumPyDistributions.sampleMultinomial(random, call.getLong("n"), pvals)),
                        DType.I64));
    }

    private static void defineLocationScale(String name, ToDoubleFunction<NumPyGenerator> standardSampler) {
        defineMethod(
                name,
                "loc scale size",
                (call, random) -> sampleScaled(
                        call,
                        () -> standardSampler.applyAsDouble(random),
                        getParameter(call, "loc", 0),
                        getParameter(call, "scale", 1)));
    }

    private static void defineWithParameter(
            String name, String parameter, DType type, ToDoubleBiFunction<NumPyGenerator, Double> sampler) {
        defineMethod(
                name,
                parameter + " size",
                (call, random) -> sampleEach(
                        call,
                        type,
                        call.getOperand(parameter),
                        0.0,
                        (value, _) -> sampler.applyAsDouble(random, value)));
    }

    /** Each sample is a vector of the length of {@code parameter}, along the last axis. */
    private static FormulaArray sampleVectors(NumPyCall call, String parameter, UnaryOperator<double[]> sampler) {
        FormulaArray vector = call.getArray(parameter);
        double[] values = readParameter(call, vector, new long[] {vector.getSize()});
        long[] shape = getShape(call);
        long[] resultShape = ArrayShapes.splice(shape, shape.length, 0, values.length);
        double[] samples = new double[countElements(resultShape)];
        for (int offset = 0; offset < samples.length; offset += values.length) {
            System.arraycopy(sampler.apply(values), 0, samples, offset, values.length);
        }
        return FormulaArray.ofShape(MatrixFactory.column(samples), resultShape);
    }

    /** Calls {@code sampler} with the elements of two parameters, which are broadcast and must not be negative. */
    private static Object sampleEach(
            NumPyCall call, DType type, Object first, Object second, DoubleBinaryOperator sampler) {
        long[] shape = findSampleShape(call, first, second);
        double[] samples = new double[countElements(shape)];
        double[] firstValues = readParameter(call, first, shape);
        double[] secondValues = readParameter(call, second, shape);
        Arrays.setAll(
                samples,
                i -> sampler.applyAsDouble(firstValues[i % firstValues.length], secondValues[i % secondValues.length]));
        if (shape.length == 0) {
            return type == DType.I64 ? (Object) (long) samples[0] : (Object) samples[0];
        }
        return FormulaArray.ofShape(MatrixFactory.column(samples).to(type), shape);
    }

    private static double[] readParameter(NumPyCall call, Object parameter, long[] shape) {
        double[] values = parameter instanceof FormulaArray array
                ? Broadcasting.broadcastTo(array, shape).flatten().toVector()
                : new double[] {FormulaValues.toDouble(parameter, "a parameter")};
        for (double value : values) {
            if (!(value >= 0 && value < MAX_PARAMETER)) {
                throw call.createError("the parameter " + value + " is not between 0 and " + MAX_PARAMETER);
            }
        }
        return values;
    }

    private static long[] findSampleShape(NumPyCall call, Object first, Object second) {
        if (call.has("size") || !(first instanceof FormulaArray || second instanceof FormulaArray)) {
            return getShape(call);
        }
        return Broadcasting.findCommonShape(List.of(FormulaValues.toArray(first), FormulaValues.toArray(second)));
    }

    private static void defineMethod(
            String name, String parameters, BiFunction<NumPyCall, NumPyGenerator, Object> body) {
        Function<NumPyCall, Object> synchronizedBody = call -> {
            var generator = (NumPyGenerator) call.get(GENERATOR, globalGenerator);
            synchronized (generator) {
                return body.apply(call, generator);
            }
        };
        define("np.random." + name, parameters, synchronizedBody);
        define(GENERATOR_METHOD_PREFIX + name, GENERATOR + " " + parameters, synchronizedBody);
    }

    private static long createSeed() {
        return Integer.toUnsignedLong(ThreadLocalRandom.current().nextInt());
    }

    private static long getSeed(NumPyCall call) {
        long seed = call.getLong("seed", createSeed());
        if (seed < 0) {
            throw call.createError("seed=" + seed + " is negative");
        }
        return seed;
    }

    private static Object getParameter(NumPyCall call, String name, double defaultValue) {
        return call.has(name) ? call.getOperand(name) : defaultValue;
    }

    private static long[] getShape(NumPyCall call) {
        return call.has("size") ? call.getLongs("size") : new long[0];
    }

    private static int countElements(long[] shape) {
        if (LongStream.of(shape).anyMatch(size -> size < 0)) {
            throw new FormulaException("size=" + ArrayShapes.formatShape(shape) + " has a negative value");
        }
        return FormulaValues.checkLength(ArrayShapes.multiplySizes(shape));
    }

    private static Object sample(NumPyCall call, DoubleSupplier distribution) {
        return sample(getShape(call), distribution);
    }

    private static Object sample(long[] shape, DoubleSupplier distribution) {
        if (shape.length == 0) {
            return distribution.getAsDouble();
        }
        double[] values = new double[countElements(shape)];
        Arrays.setAll(values, _ -> distribution.getAsDouble());
        return FormulaArray.ofShape(MatrixFactory.column(values), shape);
    }

    private static Object sampleScaled(NumPyCall call, DoubleSupplier distribution, Object offset, Object scale) {
        long[] shape = findSampleShape(call, offset, scale);
        return call.apply(
                BinaryOperatorKind.ADD,
                offset,
                call.apply(BinaryOperatorKind.MULTIPLY, scale, sample(shape, distribution)));
    }

    private static Object sampleIntegers(NumPyCall call, NumPyGenerator random) {
        long low = call.has("high") ? call.getLong("low") : 0;
        long high = call.getLong(call.has("high") ? "high" : "low") + (call.getFlag("endpoint", false) ? 1 : 0);
        if (low >= high) {
            throw call.createError("low=" + low + " must be less than high=" + high);
        }
        long[] shape = getShape(call);
        long[] values = new long[countElements(shape)];
        Arrays.setAll(values, _ -> low + random.nextBounded(high - low - 1));
        if (call.getType(DType.I64).bytes() < Integer.BYTES) {
            throw call.createError("dtype must have 32 or 64 bits; convert the result with astype");
        }
        return shape.length == 0
                ? values[0]
                : call.convertType(FormulaArray.ofShape(FormulaValues.createIntegerColumn(values), shape));
    }

    private static FormulaArray getPopulation(NumPyCall call, String name) {
        return FormulaValues.isScalar(call.get(name))
                ? NumPyLayout.createIndices(call.getLong(name))
                : call.getArray(name);
    }

    private static FormulaArray selectRows(FormulaArray population, long[] indices, long... shape) {
        return NumPyLayout.selectAlong(
                population, 0, FormulaArray.ofShape(FormulaValues.createIntegerColumn(indices), shape));
    }

    private static FormulaArray permute(FormulaArray population, NumPyGenerator random) {
        long[] order =
                random.nextPermutation(FormulaValues.checkLength(population.getShape()[0]));
        return selectRows(population, order, order.length);
    }

    private static FormulaArray choose(NumPyCall call, FormulaArray population, NumPyGenerator random) {
        int length = FormulaValues.checkLength(population.getShape()[0]);
        long[] shape = getShape(call);
        long[] indices = new long[countElements(shape)];
        boolean hasReplacement = call.getFlag("replace", true);
        if (indices.length > length && (length == 0 || !hasReplacement)) {
            throw call.createError("cannot choose " + indices.length + " of " + length + " items");
        }
        if (!hasReplacement && call.has("p")) {
            return selectRows(population, chooseDistinct(call, length, indices.length, random), shape);
        } else if (!hasReplacement) {
            return selectRows(population, random.nextDistinct(length, indices.length), shape);
        } else if (call.has("p")) {
            double[] cumulative = accumulateProbabilities(readProbabilities(call, length));
            Arrays.setAll(indices, _ -> findFirstAbove(cumulative, random.nextUniform()));
        } else {
            Arrays.setAll(indices, _ -> random.nextBounded(length - 1));
        }
        return selectRows(population, indices, shape);
    }

    /** Draws the missing number of indices, without the chosen ones, until there are {@code count}. */
    private static long[] chooseDistinct(NumPyCall call, int length, int count, NumPyGenerator random) {
        double[] probabilities = readProbabilities(call, length);
        if (DoubleStream.of(probabilities)
                        .filter(probability -> probability > 0)
                        .count()
                < count) {
            throw call.createError("p has fewer than size=" + count + " positive values");
        }
        Set<Integer> chosen = new LinkedHashSet<>();
        while (chosen.size() < count) {
            chosen.forEach(index -> probabilities[index] = 0);
            double[] cumulative = accumulateProbabilities(probabilities.clone());
            for (int missing = count - chosen.size(); missing > 0; missing--) {
                chosen.add(findFirstAbove(cumulative, random.nextUniform()));
            }
        }
        return chosen.stream().mapToLong(index -> index).toArray();
    }

    private static double[] readProbabilities(NumPyCall call, int length) {
        double[] probabilities = call.getArray("p").flatten().toVector();
        double total = DoubleStream.of(probabilities).sum();
        if (probabilities.length != length
                || !(Math.abs(total - 1) <= PROBABILITY_TOLERANCE)
                || DoubleStream.of(probabilities).anyMatch(probability -> probability < 0)) {
            throw call.createError("p must be " + length + " probabilities that sum to 1");
        }
        return probabilities;
    }

    private static double[] accumulateProbabilities(double[] probabilities) {
        Arrays.parallelPrefix(probabilities, Double::sum);
        double last = probabilities[probabilities.length - 1];
        return DoubleStream.of(probabilities).map(sum -> sum / last).toArray();
    }

    private static int findFirstAbove(double[] ascending, double value) {
        int found = Arrays.binarySearch(ascending, value);
        int index = found < 0 ? -found - 1 : found;
        while (ascending[index] <= value) {
            index++;
        }
        return index;
    }
}
