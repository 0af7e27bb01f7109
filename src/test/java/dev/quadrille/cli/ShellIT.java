package dev.quadrille.cli;

import static dev.quadrille.testing.TestCommand.quadrille;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.testing.TestCommand;
import dev.quadrille.testing.TestCommand.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShellIT {
    @TempDir
    Path directory;

    /** Uses one session, since a shell takes seconds to start. */
    @Test
    void echoesUntruncatedValuesAndShortErrorsWithoutWarnings() {
        Result result = quadrille(directory).runSuccessfully("""
                var m = arange(400).add(1000).reshape(20, 20)
                /reset
                var huge = rand(30_000, 30_000).exp().add(1)
                var storesNothing = session().stats().liveBytes() < 1_000_000
                Map.of("w", eye(2))
                int solve(int n) { return n; }
                session().memoryBudget(12 << 20)
                ones(1024, 1024).eval()
                ones(1024, 1024).eval()
                """);
        assertThat(result.out())
                .containsSubsequence(
                        "20 x 20 F64",
                        "1000",
                        "1399",
                        "huge ==> 30000 x 30000 F64",
                        "storesNothing ==> true",
                        "==> w: 2 x 2 F64",
                        "Workbench.solve(...)",
                        "out of memory",
                        "$N")
                .doesNotContain("WARN", "SLF4J", "Error", ".java:");
        assertThat(result.err()).isEmpty();
    }

    @Test
    void openRunsFileAsScriptAndFailedDeclarationsKeepValues() throws IOException {
        Files.writeString(directory.resolve("chain.jsh"), """
                var z = randn(3, 3)
                    // a comment between calls
                    .mul(0)
                    .add(7);
                if (z.rows() == 0) { z = null; }
                else { z = z.add(1); }
                """);
        Files.writeString(directory.resolve("failing.jsh"), "var y = z\n.add(1)\n.matmul(ones(2, 2))\nz = null");
        Result result = quadrille(directory).runSuccessfully("""
                /reset
                /open chain.jsh
                /open failing.jsh
                IO.println("z=" + z.sum().item())
                Matrix d = matrix("1 2")
                Matrix d = matrx("1 2")
                var d = List.of().get(0).toString()
                var total = d.sum()
                IO.println("d=" + d.sum().item())
                var d = "retyped"
                IO.println("total=" + total.item())
                int one() { return 1; }
                var first = one()
                int one() { return ""; }
                IO.println("one=" + one())
                long one() { return 2; }
                IO.println("first=" + first)
                y
                """);
        assertThat(result.out())
                .containsSubsequence(
                        ":3)", "/open stopped before", "failing.jsh:4", "z=72.0", "d=3.0", "total=3.0", "one=1")
                .containsSubsequence("first=1", "symbol:   variable y")
                .doesNotContain("illegal start", "do_it", "now null");
        assertThat(result.err()).isEmpty();
    }

    @Test
    void typedLinesContinueChainsAndHaveHintsCommandsAndHelp() {
        Result result = quadrille(directory).runSuccessfully("""
                int calls = 0
                Matrix make() { calls++; return row(1, 2); }
                var z = make() // a comment
                    .add(1)
                    .mull(2)
                    .mul(2)
                z = z.sub(1)
                    .add(z)
                double total = z
                    .sum()
                    .item()
                "ab"
                    .length()
                var sum = 1 + 2
                    * 3
                IO.println("total=" + total + " calls=" + calls + " sum=" + sum)
                "a" + make()
                    .sum()
                int n = 5; double n = n / 2.0
                z * 2
                z.transpose()
                calc("z @ z.T").item()
                %%calc
                for i in range(3):
                    n += i

                print(f"n={n}")
                %%end
                %who
                svd?
                var name = IO.readln()
                typed text
                /vars n
                """);
        assertThat(result.out())
                .containsSubsequence(
                        "did you mean mul?", " ==> 2", "total=18.0 calls=1 sum=7", "enter both as one line")
                .containsSubsequence("n ==> 2.5", "a.mul(b) or a.matmul(b)", "write m.t()", "==> 170.0", "n=5.5")
                .containsSubsequence("Matrix  1 x 2", "Svd svd(Matrix a)", "name ==> \"typed text\"", "double n = 5.5")
                .doesNotContain("illegal start", "Not valid", "self-referencing");
        assertThat(result.err()).isEmpty();
    }

    @Test
    void missingOpenClIsReportedAndCpuWorks() throws IOException {
        Path emptyVendorDirectory = Files.createDirectory(directory.resolve("vendors"));
        assertThat(createCommandWithoutOpenCl(emptyVendorDirectory, "run", "-")
                        .runSuccessfully("IO.println(ones(2, 3).sum().item())")
                        .out())
                .isEqualTo("6.0\n");
        assertThat(createCommandWithoutOpenCl(emptyVendorDirectory, "devices")
                        .runSuccessfully("")
                        .out())
                .contains(" cpu ")
                .containsPattern("opencl +not available: .*install");
        Result openClResult = createCommandWithoutOpenCl(emptyVendorDirectory, "--device", "opencl")
                .run("");
        assertThat(openClResult.status()).isEqualTo(1);
        assertThat(openClResult.err()).hasLineCount(1).contains("install");
    }

    private TestCommand createCommandWithoutOpenCl(Path emptyVendorDirectory, Object... arguments) {
        return quadrille(directory, arguments).withEnvironment("OCL_ICD_VENDORS", emptyVendorDirectory);
    }
}
