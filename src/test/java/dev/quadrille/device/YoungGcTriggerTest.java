package dev.quadrille.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.lang.management.ManagementFactory;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class YoungGcTriggerTest {
    @Test
    void detectsCollectionsAfterJitCompilation() {
        YoungGcTrigger trigger = new YoungGcTrigger();
        assumeTrue(
                ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                        .anyMatch(option -> option.startsWith("-Xmn")),
                "needs the launcher's small young generation");
        long collectionCount = IntStream.range(0, 1000)
                .filter(iteration -> trigger.tryCollect())
                .count();
        assertThat(collectionCount).isGreaterThan(900);
    }
}
