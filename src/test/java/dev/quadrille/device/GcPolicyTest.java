package dev.quadrille.device;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class GcPolicyTest {
    private static final long MEBIBYTE = 1 << 20;

    private final GcPolicy policy = new GcPolicy(16, 8 * MEBIBYTE);

    @Test
    void youngCollectionIsDueWhenGrowthExceedsThreshold() {
        policy.recordSweep(100 * MEBIBYTE);
        assertThat(policy.isYoungCollectionDue(108 * MEBIBYTE, MEBIBYTE)).isFalse();
        assertThat(policy.isYoungCollectionDue(109 * MEBIBYTE, MEBIBYTE)).isTrue();
        assertThat(policy.isYoungCollectionDue(109 * MEBIBYTE, 4 * MEBIBYTE)).isFalse();
    }

    @Test
    void releaseLowersBaseline() {
        policy.recordSweep(100 * MEBIBYTE);
        policy.recordRelease(10 * MEBIBYTE);
        assertThat(policy.isYoungCollectionDue(19 * MEBIBYTE, MEBIBYTE)).isTrue();
    }

    @Test
    void fullCollectionIsDueAtQuarterOfSmallBudget() {
        assertThat(policy.isFullCollectionDue(25 * MEBIBYTE, 100 * MEBIBYTE)).isFalse();
        assertThat(policy.isFullCollectionDue(26 * MEBIBYTE, 100 * MEBIBYTE)).isTrue();
    }
}
