package dev.quadrille.device.cpu.codegen;

import dev.quadrille.device.cpu.llvm.NativeFunction;
import dev.quadrille.device.cpu.llvm.Target;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;

/** Collects the functions of one module as text. */
final class ModuleBuilder {
    /** Without the width attributes, LLVM splits 512-bit vectors on Intel processors. */
    private static final String FOOTER = """
            attributes #0 = { nounwind "min-legal-vector-width"="512" "prefer-vector-width"="512" }
            !0 = !{!"branch_weights", i32 1, i32 200}
            """;

    private final Target target;
    private final StringBuilder text = new StringBuilder();
    private final Set<String> names = new HashSet<>();

    private ModuleBuilder(Target target) {
        this.target = target;
    }

    /** Returns a module whose entry point is emitted by {@code body}, which receives the argument array. */
    static String build(Target target, BiConsumer<FunctionBuilder, IrValue> body) {
        ModuleBuilder module = new ModuleBuilder(target);
        FunctionBuilder function = new FunctionBuilder(module);
        body.accept(function, new IrValue(IrType.POINTER, "%arguments"));
        function.emit("ret void");
        module.text.append("define void @" + NativeFunction.ENTRY_POINT + "(ptr noalias readonly %arguments) #0 {\n");
        return module.text.append(function).append("}\n").append(FOOTER).toString();
    }

    Target getTarget() {
        return target;
    }

    /**
     * Defines an internal function unless {@code name} is defined already. Its parameters have the types of
     * {@code arguments}.
     */
    void define(
            String name,
            IrType result,
            List<IrValue> arguments,
            BiFunction<FunctionBuilder, List<IrValue>, IrValue> body) {
        if (names.add(name)) {
            List<IrValue> parameters = new ArrayList<>();
            for (IrValue value : arguments) {
                parameters.add(new IrValue(value.type(), "%parameter" + parameters.size()));
            }
            FunctionBuilder function = new FunctionBuilder(this);
            IrValue value = body.apply(function, parameters);
            function.emit(result.equals(IrType.VOID) ? "ret void" : "ret " + value);
            text.append(
                    "define internal " + result + " @" + name + "(" + FunctionBuilder.join(parameters) + ") #0 {\n");
            text.append(function).append("}\n");
        }
    }

    /** Declares a function of the C math library with {@code arity} parameters of type {@code double}. */
    void declareMathFunction(String name, int arity) {
        if (names.add(name)) {
            text.append("declare double @" + name + (arity == 1 ? "(double)" : "(double, double)") + " nounwind\n");
        }
    }
}
