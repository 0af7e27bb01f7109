package dev.quadrille.device.gpu.emitter;

import dev.quadrille.device.gpu.GpuDriver;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Builds the OpenCL C or CUDA C source of one kernel, and records the buffers and scalars bound to its parameters. */
public final class KernelSourceBuilder {
    /** Less than half of the int range, so that a loop counter can step past its bound without overflow. */
    private static final long INT32_INDEX_LIMIT = 1_000_000_000;

    private record Binding(DType typeName, BufferRef target) {}

    private final GpuCapabilities hardware;
    private final int groupSize;
    private final Set<String> definitions = new LinkedHashSet<>();
    private final Map<Binding, String> pointers = new LinkedHashMap<>();
    private final Set<Binding> written = new HashSet<>();
    private final Map<String, GpuCommand.Field> fields = new LinkedHashMap<>();
    private final Set<String> declarations = new LinkedHashSet<>();
    private final Map<BufferRef, String> sharedArrays = new HashMap<>();
    private int nameCount;
    private long maxIndex;

    public KernelSourceBuilder(GpuCapabilities hardware, int groupSize) {
        this.hardware = hardware;
        this.groupSize = groupSize;
    }

    public GpuCapabilities hardware() {
        return hardware;
    }

    /** Creates an identifier that is unique in the kernel. */
    public String createName(String prefix) {
        return prefix + nameCount++;
    }

    /** The C type of an element. {@code F16} is stored as its bits. */
    public String getTypeName(DType type) {
        if (type == DType.F64 && !hardware.hasDoubles()) {
            throw new QuadrilleException(
                    ErrorCode.UNSUPPORTED,
                    "opencl",
                    "this device has no double precision; convert F64 matrices with to(DType.F32) before moving"
                            + " them here, and integer ones before an operation that returns F64, or use(\"cpu\")");
        }
        return switch (type) {
            case BOOL -> "u8";
            case F16 -> "u16";
            case F32 -> "float";
            case F64 -> "double";
            default -> type.name().toLowerCase(Locale.ROOT);
        };
    }

    /** Adds a type, function or macro before the kernel, unless it is already defined. */
    public void define(String text) {
        definitions.add(text.strip());
    }

    List<String> definitions() {
        return List.copyOf(definitions);
    }

    /** Defines a compile-time constant. */
    public void defineConstant(String name, int value) {
        define("#define " + name + " " + value);
    }

    /** Makes NVIDIA's OpenCL compiler apply the register limit, which it ignores if the work-group size is declared. */
    public void limitRegisters() {
        if (hardware.dialect() == KernelDialect.OPENCL && hardware.capability() > 0) {
            define("#undef FIXED_GROUP\n#define FIXED_GROUP");
        }
    }

    /** Adds a statement at the start of the kernel, unless it is already there. */
    public void declare(String statement) {
        declarations.add(statement);
    }

    /** Records that the type {@code Index} must be able to represent {@code index}. */
    public void requireIndexRange(long index) {
        maxIndex = Math.max(maxIndex, Math.abs(index));
    }

    /** Declares an {@code Index} variable whose value is a kernel argument, and returns its name. */
    public String declareIndex(String name, long value) {
        requireIndexRange(value);
        declare("const Index " + name + " = (Index)" + addField(name, new GpuCommand.Field.Fixed(value)) + ";");
        return name;
    }

    /** Adds a 64-bit field to the scalar arguments, and returns an expression for it. */
    String addField(String name, GpuCommand.Field value) {
        fields.put(name, value);
        return "scalars." + name;
    }

    /** Binds {@code target} for reading, and returns the pointer's name. */
    public String bindInput(DType type, BufferRef target) {
        String array = sharedArrays.get(target);
        return array != null
                ? array
                : pointers.computeIfAbsent(new Binding(type, target), binding -> "buffer" + pointers.size());
    }

    /** Declares an array of {@code size} elements in shared memory, which later bindings of {@code target} refer to. */
    public String moveToSharedMemory(DType type, BufferRef target, long size) {
        String name = createName("array");
        declare("SHARED " + getTypeName(type) + " " + name + "[" + size + "];");
        sharedArrays.put(target, name);
        return name;
    }

    /** Binds {@code target} for writing, and returns the pointer's name. */
    public String bindOutput(DType type, BufferRef target) {
        written.add(new Binding(type, target));
        return bindInput(type, target);
    }

    /**
     * Builds a launch that runs {@code body} once for each value of {@code task} below {@code taskCount}, one per
     * thread.
     */
    public GpuCommand.Launch buildTaskLaunch(long taskCount, String body) {
        declareIndex("tasks", taskCount);
        String guardedBody = "const Index task = GROUP_X * GROUP + THREAD;\nif (task < tasks) {\n" + body + "}\n";
        return buildLaunch(Math.ceilDiv(taskCount, groupSize), 1, guardedBody);
    }

    /** Builds a launch of {@code body} on a grid of {@code groupsX} by {@code groupsY} work-groups. */
    public GpuCommand.Launch buildLaunch(long groupsX, long groupsY, String body) {
        List<String> pointerAdjustments = new ArrayList<>();
        if (hardware.dialect().usesSlabPointers()) {
            for (String name : pointers.values()) {
                pointerAdjustments.add(emitPointerOffset(
                        name, addField(name, new GpuCommand.Field.SlabOffset(pointerAdjustments.size()))));
            }
        }
        boolean scalarsInBuffer = (pointers.size() + fields.size()) * Long.BYTES > GpuCapabilities.MAX_ARGUMENT_BYTES;
        List<String> parameters = new ArrayList<>();
        pointers.forEach((binding, name) -> parameters.add(
                written.contains(binding)
                        ? "GLOBAL " + getTypeName(binding.typeName()) + "* " + name
                        : "GLOBAL const " + getTypeName(binding.typeName()) + "* RESTRICT " + name));
        parameters.add(
                scalarsInBuffer ? "GLOBAL const i64* RESTRICT scalarBuffer, const i64 start" : "const Scalars scalars");
        if (scalarsInBuffer && hardware.dialect().usesSlabPointers()) {
            pointerAdjustments.addFirst(emitPointerOffset("scalarBuffer", "start"));
        }
        String text = String.join(
                "\n",
                hardware.dialect().prelude() + "#define GROUP " + groupSize,
                "typedef " + (maxIndex < INT32_INDEX_LIMIT ? "i32" : "i64") + " Index;",
                "typedef struct { i64 " + String.join(", ", fields.keySet()) + "; } Scalars;",
                scalarsInBuffer ? "#define scalars (*(GLOBAL const Scalars*)scalarBuffer)" : "",
                String.join("\n", definitions),
                "KERNEL " + GpuDriver.ENTRY_POINT + "(" + String.join(", ", parameters) + ") {",
                String.join("\n", pointerAdjustments),
                String.join("\n", declarations),
                body,
                "}");
        List<BufferRef> buffers =
                pointers.keySet().stream().map(Binding::target).toList();
        return new GpuCommand.Launch(
                text, groupSize, groupsX, groupsY, buffers, List.copyOf(fields.values()), scalarsInBuffer);
    }

    private static String emitPointerOffset(String pointer, String bytes) {
        return pointer + " += " + bytes + " / sizeof(*" + pointer + ");";
    }
}
