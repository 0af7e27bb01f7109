package dev.quadrille.testing;

/**
 * Selects this JVM's subset of a test's cases, all of them by default. A GPU compiler uses one core, so several JVMs
 * finish sooner: {@code -Dquadrille.shards=8}, with {@code -Dquadrille.shard} from 0 to 7.
 */
public final class Shard {
    private static final int COUNT = Integer.getInteger("quadrille.shards", 1);
    private static final int INDEX = Integer.getInteger("quadrille.shard", 0);

    private Shard() {}

    public static boolean includes(String caseName) {
        return Math.floorMod(caseName.hashCode(), COUNT) == INDEX;
    }
}
