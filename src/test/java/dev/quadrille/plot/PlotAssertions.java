package dev.quadrille.plot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Assertions on the errors of plot functions. */
final class PlotAssertions {
    private PlotAssertions() {}

    static void assertRejected(ErrorCode code, String messagePrefix, ThrowingCallable call, String... messageParts) {
        assertThatThrownBy(call)
                .hasMessageStartingWith(messagePrefix)
                .isInstanceOfSatisfying(QuadrilleException.class, error -> {
                    assertThat(error.code()).isEqualTo(code);
                    assertThat(messageParts)
                            .allSatisfy(part -> assertThat(error).hasMessageContaining(part));
                });
    }
}
