package dev.quadrille.session;

import dev.quadrille.device.ByteSizes;

/**
 * Cumulative counts for the session, over all devices.
 *
 * @param compiles the kernels that were compiled
 * @param cacheHits the kernel requests that needed no compilation
 * @param launches the kernels and library calls that were launched
 * @param transfers the copies between the host and a device with its own memory
 * @param liveBytes the bytes that matrices occupy, including unreachable ones that are not yet collected
 */
public record Stats(long compiles, long cacheHits, long launches, long transfers, long liveBytes) {
    @Override
    public String toString() {
        return compiles + " compiles, " + cacheHits + " cache hits, " + launches + " launches, " + transfers
                + " transfers, " + ByteSizes.format(liveBytes) + " live";
    }
}
