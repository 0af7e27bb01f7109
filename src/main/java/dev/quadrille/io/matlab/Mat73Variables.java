package dev.quadrille.io.matlab;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.io.format.InputFile;
import dev.quadrille.io.format.MemberSet;
import dev.quadrille.io.format.StoredArray;
import dev.quadrille.io.hdf5.DatasetElements;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.session.TerminalSanitizer;
import io.jhdf.HdfFile;
import io.jhdf.api.Attribute;
import io.jhdf.api.Dataset;
import io.jhdf.api.Group;
import io.jhdf.api.Node;
import java.io.IOException;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Reads the variables of a version 7.3 file, which is HDF5 with reversed axes and each class in an attribute. */
final class Mat73Variables {
    private final InputFile file;
    private final HdfFile root;
    private final MemberSet members;

    /** Guards against cycles of groups and references. */
    private final Set<Long> visitedGroups = new HashSet<>();

    private Mat73Variables(InputFile file, HdfFile root) {
        this.file = file;
        this.root = root;
        this.members = new MemberSet(file);
    }

    static <T> T open(InputFile file, MemberSet.Query<T> query) throws IOException {
        try (HdfFile root = new HdfFile(file.path())) {
            DatasetElements.checkFileLength(file, root);
            Mat73Variables variables = new Mat73Variables(file, root);
            new TreeMap<>(root.getChildren()).forEach((name, node) -> {
                // Groups such as #refs# hold the contents of cell arrays and objects.
                if (!name.startsWith("#")) {
                    variables.addNode(name, node);
                }
            });
            return query.apply(variables.members);
        }
    }

    private void addNode(String name, Node node) {
        file.checkInterrupt(Thread.currentThread());
        if (node.isLink() || (node.isGroup() && !visitedGroups.add(node.getAddress()))) {
            members.addOmitted(name, "a link");
            return;
        }
        Attribute classAttribute = node.getAttribute("MATLAB_class");
        String className = classAttribute == null ? "no class" : String.valueOf(classAttribute.getData());
        DType type = MatlabTypes.findElementType(className);
        InputFile member = file.member(name);
        if (type != null && node instanceof Dataset dataset) {
            members.add(name, () -> readDense(member, dataset, type));
        } else if (type != null && node instanceof Group group) {
            SparseEntries.addMember(members, name, () -> readSparse(member, group, type));
        } else if (className.equals("struct") && node instanceof Group group) {
            new TreeMap<>(group.getChildren()).forEach((field, child) -> addField(name, field, child));
        } else {
            members.addOmitted(name, TerminalSanitizer.sanitize(className));
        }
    }

    /** A field of a struct array is a dataset of references, without a class. */
    private void addField(String struct, String field, Node child) {
        if (child instanceof Dataset dataset
                && dataset.getAttribute("MATLAB_class") == null
                && dataset.getDataFlat() instanceof long[] addresses) {
            for (int index = 0; index < addresses.length; index++) {
                addNode(struct + "(" + (index + 1) + ")." + field, root.getNodeByAddress(addresses[index]));
            }
        } else {
            addNode(struct + "." + field, child);
        }
    }

    private Matrix readDense(InputFile member, Dataset dataset, DType type) throws IOException {
        if (dataset.getAttribute("MATLAB_empty") != null) {
            // The dataset of an empty array holds its shape.
            long[] shape = readIntegers(dataset);
            if (LongStream.of(shape).noneMatch(size -> size == 0)) {
                throw member.createFormatError("an empty array has the shape " + Arrays.toString(shape));
            }
            return StoredArray.of(member, shape, false).read(type, _ -> {});
        }
        DatasetElements elements = new DatasetElements(member, root, dataset, true);
        if (!elements.isNumeric()) {
            throw member.createError(ErrorCode.UNSUPPORTED, "not numbers");
        }
        return type == DType.BOOL ? elements.read().to(DType.BOOL) : elements.read();
    }

    /** A sparse matrix is a group in compressed sparse column form. Without entries, it has only the column offsets. */
    private static SparseEntries readSparse(InputFile member, Group group, DType type) {
        long rows = ((Number) group.getAttribute("MATLAB_sparse").getData()).longValue();
        long[] columnOffsets = readIntegers((Dataset) group.getChild("jc"));
        Object values = group.getChild("data") instanceof Dataset data ? data.getData() : null;
        SparseEntries entries =
                new SparseEntries(member, rows, columnOffsets.length - 1, type == DType.BOOL, values instanceof Map);
        if (values == null) {
            return entries;
        }
        long[] rowIndices = readIntegers((Dataset) group.getChild("ir"));
        Object real = values instanceof Map<?, ?> parts ? parts.get("real") : values;
        Object imaginary = values instanceof Map<?, ?> parts ? parts.get("imag") : null;
        for (int column = 0; column + 1 < columnOffsets.length; column++) {
            if (columnOffsets[column] > columnOffsets[column + 1]) {
                throw member.createFormatError("the column offsets of the sparse matrix decrease");
            }
            for (int entry = Math.toIntExact(columnOffsets[column]); entry < columnOffsets[column + 1]; entry++) {
                entries.add(
                        rowIndices[entry],
                        column,
                        real instanceof double[] parts ? parts[entry] : 1,
                        imaginary instanceof double[] parts ? parts[entry] : 0);
            }
        }
        return entries;
    }

    private static long[] readIntegers(Dataset dataset) {
        Object values = dataset.getDataFlat();
        return IntStream.range(0, Array.getLength(values))
                .mapToLong(index -> ((Number) Array.get(values, index)).longValue())
                .toArray();
    }
}
