package dev.quadrille.io.format;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.sparse.SparseMatrix;
import dev.quadrille.sparse.csr.CsrFactory;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The named matrices of an open file, which are read on demand, and the names of the members that are not matrices. */
public final class MemberSet {
    /** What a caller extracts from the members while their file is open. */
    @FunctionalInterface
    public interface Query<T> {
        T apply(MemberSet members) throws IOException;
    }

    private final InputFile file;
    private final Map<String, InputFile.ReadAction<Matrix>> readers = new LinkedHashMap<>();
    private final Map<String, InputFile.ReadAction<SparseMatrix>> sparseReaders = new HashMap<>();
    private final Map<String, String> omittedKinds = new LinkedHashMap<>();

    public MemberSet(InputFile file) {
        this.file = file;
    }

    /** Adds a member. {@code reader} may throw {@code UNSUPPORTED}, which omits it from {@link #loadAll}. */
    public void add(String name, InputFile.ReadAction<Matrix> reader) {
        if (readers.put(name, reader) != null) {
            throw file.createFormatError("two members are named " + Excerpt.of(name));
        }
    }

    /** Adds a sparse member, with a reader for each representation. */
    public void addSparse(
            String name, InputFile.ReadAction<Matrix> denseReader, InputFile.ReadAction<SparseMatrix> sparseReader) {
        add(name, denseReader);
        sparseReaders.put(name, sparseReader);
    }

    /** Like {@link #load}, as a sparse matrix. If {@code name} is null, a sparse member has priority over dense ones. */
    public SparseMatrix loadSparse(@Nullable String name) throws IOException {
        String selectedName = name == null && sparseReaders.size() == 1
                ? sparseReaders.keySet().iterator().next()
                : name;
        InputFile.ReadAction<SparseMatrix> reader = sparseReaders.get(selectedName);
        if (reader == null) {
            return new SparseMatrix(CsrFactory.fromDense(load(name)));
        }
        if (name == null) {
            readers.keySet().stream()
                    .filter(other -> !other.equals(selectedName))
                    .forEach(other -> addOmitted(other, "dense"));
            reportOmitted();
        }
        return reader.run();
    }

    /** Records a member that is not a matrix; {@code kind} is a noun phrase such as "text". */
    public void addOmitted(String name, String kind) {
        omittedKinds.put(name, kind);
    }

    /** Reads the matrix called {@code name}, or the only one if {@code name} is null. */
    public Matrix load(@Nullable String name) throws IOException {
        if (name != null && omittedKinds.containsKey(name)) {
            throw file.member(name)
                    .createError(ErrorCode.UNSUPPORTED, "not a numeric array (" + omittedKinds.get(name) + ")");
        }
        if (name == null) {
            reportOmitted();
        }
        String selectedName = MemberSelector.selectName(file, List.copyOf(readers.keySet()), name);
        return Objects.requireNonNull(readers.get(selectedName)).run();
    }

    /** Reads every matrix, and prints one notice that names the other members. */
    public Map<String, Matrix> loadAll() throws IOException {
        Map<String, Matrix> matrices = new LinkedHashMap<>();
        for (Map.Entry<String, InputFile.ReadAction<Matrix>> entry : readers.entrySet()) {
            file.checkInterrupt(Thread.currentThread());
            try {
                matrices.put(entry.getKey(), entry.getValue().run());
            } catch (QuadrilleException failure) {
                if (failure.code() != ErrorCode.UNSUPPORTED) {
                    throw failure;
                }
                addOmitted(entry.getKey(), file.member(entry.getKey()).getReason(failure));
            }
        }
        reportOmitted();
        return Collections.unmodifiableMap(matrices);
    }

    private void reportOmitted() {
        if (!omittedKinds.isEmpty()) {
            file.printNotice("omitted "
                    + Excerpt.formatList(omittedKinds.entrySet().stream()
                            .map(entry -> Excerpt.of(entry.getKey()) + " (" + entry.getValue() + ")")
                            .toList()));
        }
    }
}
