package dev.quadrille.device.cpu.codegen;

import dev.quadrille.device.cpu.math.UnitRoot;
import dev.quadrille.graph.DType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Emits complex arithmetic and small discrete Fourier transforms, with one independent number in each lane. */
record ComplexEmitter(FunctionBuilder function, DType type, int lanes) {
    /** A vector of real parts and a vector of imaginary parts. */
    record Value(IrValue real, IrValue imag) {}

    /** Loads the pair of scalars at {@code address} into every lane. */
    Value loadBroadcast(IrValue address) {
        IrType scalar = IrType.of(type, 1);
        return new Value(
                function.splat(function.load(scalar, address), lanes),
                function.splat(function.load(scalar, function.offset(address, type, IrValue.ofIndex(1))), lanes));
    }

    /** Loads a vector of real parts and the vector of imaginary parts that follows it. */
    Value load(IrValue address) {
        IrType vector = IrType.of(type, lanes);
        return new Value(
                function.load(vector, address),
                function.load(vector, function.offset(address, type, IrValue.ofIndex(lanes))));
    }

    void store(Value value, IrValue address) {
        function.store(value.real, address);
        function.store(value.imag, function.offset(address, type, IrValue.ofIndex(lanes)));
    }

    Value conjugate(Value value) {
        return new Value(value.real, negate(value.imag));
    }

    Value multiply(Value left, Value right) {
        return new Value(
                multiplyAdd(left.real, right.real, negate(function.apply("fmul", left.imag, right.imag))),
                multiplyAdd(left.real, right.imag, function.apply("fmul", left.imag, right.real)));
    }

    Value scale(Value value, IrValue factor) {
        return new Value(function.apply("fmul", value.real, factor), function.apply("fmul", value.imag, factor));
    }

    /** The forward transform of {@code inputs}, whose count is odd or a power of two. */
    List<Value> transform(List<Value> inputs) {
        int count = inputs.size();
        if (count % 2 == 1) {
            return transformOdd(inputs);
        }
        int half = count / 2;
        List<Value> even = transform(
                IntStream.range(0, half).mapToObj(j -> inputs.get(2 * j)).toList());
        List<Value> odd = transform(
                IntStream.range(0, half).mapToObj(j -> inputs.get(2 * j + 1)).toList());
        Value[] outputs = new Value[count];
        for (int k = 0; k < half; k++) {
            Value rotated = rotate(odd.get(k), k, count);
            outputs[k] = combine("fadd", even.get(k), rotated);
            outputs[k + half] = combine("fsub", even.get(k), rotated);
        }
        return List.of(outputs);
    }

    // Inputs j and count - j have conjugate factors, so their sum takes the cosine and their difference the sine.
    private List<Value> transformOdd(List<Value> inputs) {
        int count = inputs.size();
        Value[] outputs = new Value[count];
        List<Value> sums = new ArrayList<>();
        List<Value> differences = new ArrayList<>();
        outputs[0] = inputs.getFirst();
        for (int j = 1; j <= count / 2; j++) {
            sums.add(combine("fadd", inputs.get(j), inputs.get(count - j)));
            differences.add(combine("fsub", inputs.get(j), inputs.get(count - j)));
            outputs[0] = combine("fadd", outputs[0], sums.getLast());
        }
        for (int k = 1; k <= count / 2; k++) {
            Value cosineSum = inputs.getFirst();
            Value sineSum = scale(
                    differences.getFirst(),
                    createConstant(-UnitRoot.of(k, count).imag()));
            for (int j = 1; j <= count / 2; j++) {
                UnitRoot root = UnitRoot.of((long) j * k, count);
                cosineSum = accumulate(cosineSum, sums.get(j - 1), root.real());
                sineSum = j == 1 ? sineSum : accumulate(sineSum, differences.get(j - 1), -root.imag());
            }
            outputs[k] = combine("fadd", cosineSum, multiplyByMinusI(sineSum));
            outputs[count - k] = combine("fsub", cosineSum, multiplyByMinusI(sineSum));
        }
        return List.of(outputs);
    }

    private Value rotate(Value value, int power, int order) {
        if (power == 0) {
            return value;
        }
        if (4 * power >= order) {
            return multiplyByMinusI(rotate(value, power - order / 4, order));
        }
        UnitRoot root = UnitRoot.of(power, order);
        return multiply(value, new Value(createConstant(root.real()), createConstant(root.imag())));
    }

    private Value multiplyByMinusI(Value value) {
        return new Value(value.imag, negate(value.real));
    }

    /** {@code (value + mirror) / 2 + factor * (value - mirror)}. */
    Value unpack(Value value, Value mirror, Value factor) {
        return accumulate(multiply(combine("fsub", value, mirror), factor), combine("fadd", value, mirror), 0.5);
    }

    /** {@code sum + weight * term}. */
    Value accumulate(Value sum, Value term, double weight) {
        IrValue factor = createConstant(weight);
        return new Value(multiplyAdd(term.real, factor, sum.real), multiplyAdd(term.imag, factor, sum.imag));
    }

    Value combine(String opcode, Value left, Value right) {
        return new Value(function.apply(opcode, left.real, right.real), function.apply(opcode, left.imag, right.imag));
    }

    private IrValue multiplyAdd(IrValue left, IrValue right, IrValue addend) {
        return function.call(left.type(), "llvm.fmuladd", left, right, addend);
    }

    private IrValue negate(IrValue value) {
        return function.emit(value.type(), "fneg " + value);
    }

    private IrValue createConstant(double value) {
        return IrValue.ofBits(type, type.bitsOf(value), lanes);
    }
}
