package dev.quadrille.device.cuda;

import java.util.ArrayList;
import java.util.List;

/** Measures GPU time with an event before and after each launch, which excludes the gaps between launches. */
final class CudaEventTimer {
    private final CudaStream stream;
    private final List<Long> events = new ArrayList<>();
    private int recordedCount;
    private boolean running;

    CudaEventTimer(CudaStream stream) {
        this.stream = stream;
    }

    /** Records an event if timing is active. Call it before and after each launch or library call. */
    void recordEvent() {
        if (running) {
            if (recordedCount == events.size()) {
                events.add(stream.cuda().getLong("cuEventCreate", 0));
            }
            stream.cuda().call("cuEventRecord", events.get(recordedCount++), stream.handle());
        }
    }

    double measureSeconds(Runnable action) {
        recordedCount = 0;
        running = true;
        try {
            action.run();
        } finally {
            running = false;
        }
        stream.finish();
        double milliseconds = 0;
        for (int start = 0; start < recordedCount; start += 2) {
            milliseconds += Float.intBitsToFloat(
                    stream.cuda().getInt("cuEventElapsedTime", events.get(start), events.get(start + 1)));
        }
        return milliseconds / 1e3;
    }
}
