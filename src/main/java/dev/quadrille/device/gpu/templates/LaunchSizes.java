package dev.quadrille.device.gpu.templates;

/** Arithmetic for grid and work-group sizes. */
final class LaunchSizes {
    private LaunchSizes() {}

    /** The smallest power of two that is at least {@code count}, capped at {@code limit}, which is a power of two. */
    static int ceilPowerOfTwo(long count, int limit) {
        return count >= limit ? limit : Integer.highestOneBit((int) Math.max(1, 2 * count - 1));
    }

    /** The smallest worker count that finishes {@code tasks} in as few rounds as {@code limit} workers do. */
    static long countBalancedWorkers(long tasks, long limit) {
        return Math.ceilDiv(tasks, Math.ceilDiv(tasks, Math.max(1, limit)));
    }
}
