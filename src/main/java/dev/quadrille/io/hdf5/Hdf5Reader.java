package dev.quadrille.io.hdf5;

import dev.quadrille.io.format.Excerpt;
import dev.quadrille.io.format.InputFile;
import dev.quadrille.io.format.LibraryCalls;
import dev.quadrille.io.format.MemberSet;
import dev.quadrille.matrix.Matrix;
import io.jhdf.HdfFile;
import io.jhdf.api.Dataset;
import io.jhdf.api.Group;
import io.jhdf.api.Link;
import io.jhdf.api.Node;
import io.jhdf.exceptions.HdfException;
import io.jhdf.links.SoftLink;
import io.jhdf.object.datatype.CompoundDataType;
import io.jhdf.object.datatype.StringData;
import io.jhdf.object.datatype.VariableLength;
import java.io.IOException;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Lists the datasets of an HDF5 file with jHDF. Links to other files are never followed. */
public final class Hdf5Reader {
    private static final String FORMAT_NAME = "HDF5";
    private static final int MAX_LINK_COUNT = 16;

    private final InputFile file;
    private final HdfFile root;
    private final MemberSet members;
    private final Set<Long> visitedAddresses = new HashSet<>();
    private final Set<String> attributeNames = new LinkedHashSet<>();

    private Hdf5Reader(InputFile file, HdfFile root) {
        this.file = file;
        this.root = root;
        this.members = new MemberSet(file);
    }

    /** Reads the dataset at the path {@code name}, or the only one if {@code name} is null. */
    public static Matrix read(InputFile file, @Nullable String name) throws IOException {
        String path = name == null ? null : name.replaceFirst("^/+", "");
        return open(file, path, members -> members.load(path));
    }

    public static Map<String, Matrix> readAll(InputFile file) throws IOException {
        return open(file, null, MemberSet::loadAll);
    }

    private static <T> T open(InputFile file, @Nullable String path, MemberSet.Query<T> query) throws IOException {
        return LibraryCalls.read(file, FORMAT_NAME, () -> {
            try (HdfFile root = DowngradingChannel.openFile(file.path())) {
                DatasetElements.checkFileLength(file, root);
                Hdf5Reader reader = new Hdf5Reader(file, root);
                if (path != null && reader.findNode(root, path, 0) instanceof Dataset dataset) {
                    reader.addDataset(path, dataset);
                } else {
                    reader.addGroup("", root);
                }
                T result = query.apply(reader.members);
                if (!reader.attributeNames.isEmpty()) {
                    file.printNotice("omitted the attributes " + Excerpt.ofAll(reader.attributeNames));
                }
                return result;
            }
        });
    }

    /** Resolves {@code path} through soft links, or returns null. */
    private @Nullable Node findNode(Group start, String path, int linkCount) {
        Node node = path.startsWith("/") ? root : start;
        for (String part : Pattern.compile("/")
                .splitAsStream(path)
                .filter(each -> !each.isEmpty())
                .toList()) {
            if (!(node instanceof Group group) || linkCount > MAX_LINK_COUNT) {
                return null;
            }
            node = group.getChildren().get(part);
            if (node instanceof SoftLink link) {
                node = findNode(group, link.getTargetPath(), linkCount + 1);
            }
        }
        return node;
    }

    private void addGroup(String prefix, Group group) {
        visitedAddresses.add(group.getAddress());
        new TreeMap<>(group.getChildren()).forEach((name, node) -> {
            file.checkInterrupt(Thread.currentThread());
            String path = prefix + name;
            if (node instanceof Link link) {
                members.addOmitted(path, "a link to " + Excerpt.of(link.getTargetPath()));
            } else if (!visitedAddresses.add(node.getAddress())) {
                members.addOmitted(path, "a hard link");
            } else if (node instanceof Group child) {
                addGroup(path + "/", child);
            } else if (node instanceof Dataset dataset) {
                addDataset(path, dataset);
            }
        });
    }

    private void addDataset(String path, Dataset dataset) {
        DatasetElements elements = new DatasetElements(file.member(path), root, dataset, false);
        if (elements.isNumeric()) {
            members.add(path, () -> {
                collectAttributeNames(dataset);
                return elements.read();
            });
        } else if (dataset.getDataType() instanceof CompoundDataType compound) {
            for (CompoundDataType.CompoundDataMember field : compound.getMembers()) {
                String name = path + "." + field.getName();
                if (DatasetElements.isNumeric(field)) {
                    members.add(
                            name, () -> new DatasetElements(file.member(name), root, dataset, false).readField(field));
                } else {
                    members.addOmitted(name, "not a number");
                }
            }
        } else {
            members.addOmitted(
                    path,
                    switch (dataset.getDataType()) {
                        case StringData _ -> "text";
                        case VariableLength sequence when sequence.isVariableLengthString() -> "text";
                        default -> "an unsupported datatype";
                    });
        }
    }

    private void collectAttributeNames(Dataset dataset) {
        try {
            attributeNames.addAll(new TreeSet<>(dataset.getAttributes().keySet()));
        } catch (HdfException unreadable) {
            attributeNames.add("(of " + dataset.getName() + ")");
        }
    }
}
