package dev.quadrille.io.workspace;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonParseException;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.io.AtomicFile;
import dev.quadrille.io.format.InputFile;
import dev.quadrille.io.numpy.NpyFile;
import dev.quadrille.matrix.Matrix;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import javax.lang.model.SourceVersion;
import org.jspecify.annotations.Nullable;

/** Reads and writes a workspace: a .npz archive whose member {@code workspace.json} describes the variables. */
public final class WorkspaceFile {
    private static final String MANIFEST_MEMBER = "workspace.json";
    private static final String FORMAT = "quadrille-workspace";
    private static final int VERSION = 1;
    private static final int MAX_MANIFEST_BYTES = 1 << 30;
    private static final Gson GSON = new GsonBuilder().disableHtmlEscaping().create();

    private record ManifestHeader(@Nullable String format, int version) {}

    private record Manifest(String format, int version, Map<String, StoredValue> variables) {}

    private WorkspaceFile() {}

    /** Returns a description of each variable that was not saved. */
    public static List<String> write(Map<String, @Nullable Object> variables, Path path) {
        var encoder = new ValueEncoder();
        Map<String, StoredValue> stored = new LinkedHashMap<>();
        List<String> skipped = new ArrayList<>();
        variables.forEach((name, value) -> {
            try {
                stored.put(name, encoder.encode(value, name));
            } catch (QuadrilleException failure) {
                if (failure.code() == ErrorCode.INTERRUPTED) {
                    throw failure;
                }
                encoder.discardMembers(name);
                skipped.add(name + " (" + failure.detail() + ")");
            }
        });
        byte[] manifest = GSON.toJson(new Manifest(FORMAT, VERSION, stored)).getBytes(StandardCharsets.UTF_8);
        if (manifest.length >= MAX_MANIFEST_BYTES) {
            throw new QuadrilleException(
                    ErrorCode.SECTION_TOO_LARGE,
                    "saveWorkspace",
                    "strings and lists exceed " + MAX_MANIFEST_BYTES + " bytes");
        }
        AtomicFile.write("saveWorkspace", path, output -> {
            try (var archive = new ZipOutputStream(output)) {
                archive.putNextEntry(new ZipEntry(MANIFEST_MEMBER));
                archive.write(manifest);
                archive.closeEntry();
                archive.setLevel(Deflater.NO_COMPRESSION);
                for (Map.Entry<String, Matrix> member : encoder.getMembers().entrySet()) {
                    archive.putNextEntry(new ZipEntry(member.getKey() + ".npy"));
                    NpyFile.write(member.getValue(), Channels.newChannel(archive));
                }
            }
        });
        return skipped;
    }

    /** Returns the values by variable name. Each name is a Java identifier. */
    public static Map<String, Object> read(Path path) {
        var file = new InputFile("loadWorkspace", path);
        return file.read(() -> {
            String json = readManifest(file);
            try {
                ManifestHeader header = GSON.fromJson(json, ManifestHeader.class);
                if (header == null || !FORMAT.equals(header.format())) {
                    throw file.createFormatError(MANIFEST_MEMBER + " does not have format=" + FORMAT);
                }
                if (header.version() != VERSION) {
                    throw file.createError(
                            ErrorCode.UNSUPPORTED,
                            "the workspace has version " + header.version() + ", but this Quadrille reads version "
                                    + VERSION);
                }
                return decodeVariables(GSON.fromJson(json, Manifest.class), file);
            } catch (JsonParseException | IllegalArgumentException | DateTimeException invalid) {
                throw file.createFormatError(MANIFEST_MEMBER + " is invalid: " + invalid.getMessage());
            }
        });
    }

    private static Map<String, Object> decodeVariables(Manifest manifest, InputFile file) throws IOException {
        var decoder = new ValueDecoder(file);
        Map<String, Object> values = new LinkedHashMap<>();
        for (Map.Entry<String, StoredValue> variable :
                ValueDecoder.requireField(manifest.variables(), "variables").entrySet()) {
            if (!SourceVersion.isIdentifier(variable.getKey())) {
                throw new IllegalArgumentException(GSON.toJson(variable.getKey()) + " is not a variable name");
            }
            values.put(variable.getKey(), decoder.decode(variable.getValue()));
        }
        return values;
    }

    private static String readManifest(InputFile file) throws IOException {
        try (var archive = new ZipFile(file.path().toFile())) {
            ZipEntry entry = archive.getEntry(MANIFEST_MEMBER);
            if (entry == null) {
                throw file.createFormatError("it has no " + MANIFEST_MEMBER + "; read other .npz files with loadAll");
            }
            if (entry.getSize() >= MAX_MANIFEST_BYTES) {
                throw file.createFormatError(MANIFEST_MEMBER + " exceeds " + MAX_MANIFEST_BYTES + " bytes");
            }
            // ZipFile does not compare checksums itself.
            try (var input = new CheckedInputStream(archive.getInputStream(entry), new CRC32())) {
                byte[] bytes = input.readNBytes((int) entry.getSize());
                if (input.getChecksum().getValue() != entry.getCrc()) {
                    throw file.createFormatError(
                            "the checksum of " + MANIFEST_MEMBER + " is wrong, so the archive is damaged");
                }
                return new String(bytes, StandardCharsets.UTF_8);
            }
        }
    }
}
