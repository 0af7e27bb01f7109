package dev.quadrille.cli;

import static dev.quadrille.testing.TestCommand.quadrille;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EchoedGradientIT {
    @Test
    void gradientsAreCorrectAfterShellEchoesIntermediates(@TempDir Path directory) {
        String out = quadrille(directory).runSuccessfully("""
                seed(3)
                var x = randn(6, 4)
                var y = randn(6, 2)
                var w1 = randn(4, 5)
                var w2 = randn(5, 2)
                var hidden = calc("tanh(x @ w1)", Map.of("x", x, "w1", w1))
                var scores = hidden.matmul(w2)
                var loss = scores.sub(y).square().sum()
                print(hidden)
                print(scores)
                print(loss)
                var firstGradient = grad(loss, w1)
                var secondGradient = grad(loss, w2)
                var error = scores.sub(y).mul(2)
                var expectedFirst = x.t().matmul(error.matmul(w2.t()).mul(hidden.square().rsub(1)))
                var firstAgrees = firstGradient.allClose(expectedFirst, 1e-12, 1e-12)
                var secondAgrees = secondGradient.allClose(hidden.t().matmul(error), 1e-12, 1e-12)
                var isFarFromZero = firstGradient.norm().item() > 1 && secondGradient.norm().item() > 1
                """).out();
        assertThat(out)
                .containsSubsequence(
                        "hidden ==> 6 x 5 F64", "scores ==> 6 x 2 F64", "loss ==> 1 x 1 F64", "firstGradient ==>")
                .contains("firstAgrees ==> true", "secondAgrees ==> true", "isFarFromZero ==> true")
                .doesNotContain("pending", "Exception");
    }
}
