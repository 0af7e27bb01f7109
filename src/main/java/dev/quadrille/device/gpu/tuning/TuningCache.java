package dev.quadrille.device.gpu.tuning;

import dev.quadrille.compiler.LruCache;
import dev.quadrille.device.BinaryCache;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The tuned settings of one device model, stored as one file for each shape class. */
public final class TuningCache implements TuningParameters {
    private static final int MAX_CACHED_CLASSES = 1024;

    /** Limited because tuning takes several seconds for each. */
    private static final int MAX_RECENT_MATMULS = 16;

    private final BinaryCache files;
    private final String identity;
    private final LruCache<String, List<Integer>> loadedSettings = new LruCache<>(MAX_CACHED_CLASSES);

    /** The settings that this process tuned, which apply even if the cache directory is not writable. */
    private final Map<String, List<Integer>> tunedSettings = new HashMap<>();

    private final LinkedHashMap<String, ShapeClass> recent = new LinkedHashMap<>();

    /** @param identity identifies the device and its compiler */
    public TuningCache(BinaryCache files, String identity) {
        this.files = files;
        this.identity = identity;
    }

    public static TuningCache openUserCache(String identity) {
        return new TuningCache(BinaryCache.ofUser("tuning"), identity);
    }

    @Override
    public List<Integer> getSetting(ShapeClass shapeClass) {
        String name = shapeClass.name();
        if (shapeClass instanceof MatmulShapeClass) {
            recent.putLast(name, shapeClass);
            if (recent.size() > MAX_RECENT_MATMULS) {
                recent.pollFirstEntry();
            }
        }
        List<Integer> setting = tunedSettings.containsKey(name)
                ? tunedSettings.get(name)
                : loadedSettings.get(name, _ -> read(shapeClass));
        return setting.isEmpty() || !shapeClass.isValidSetting(setting) ? shapeClass.defaults() : setting;
    }

    /** The shape classes of the matmuls that this process planned most recently. */
    public Stream<ShapeClass> recentMatmuls() {
        return recent.values().stream();
    }

    /** Stores {@code setting}. Defaults depend on each matmul's exact shape, so they are stored as an empty setting. */
    void store(ShapeClass shapeClass, List<Integer> setting) {
        int[] values = setting.equals(shapeClass.defaults())
                ? new int[0]
                : setting.stream().mapToInt(Integer::intValue).toArray();
        files.store(createKey(shapeClass), MemorySegment.ofArray(values).toArray(ValueLayout.JAVA_BYTE));
        tunedSettings.put(shapeClass.name(), Arrays.stream(values).boxed().toList());
    }

    private List<Integer> read(ShapeClass shapeClass) {
        return files.find(createKey(shapeClass))
                .map(bytes -> Arrays.stream(MemorySegment.ofArray(bytes).toArray(ValueLayout.JAVA_INT_UNALIGNED))
                        .boxed()
                        .toList())
                .orElse(List.of());
    }

    private String createKey(ShapeClass shapeClass) {
        return identity + "\n" + shapeClass.name() + "\n" + shapeClass.parameters();
    }
}
