package dev.quadrille.device.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CudaToolkitTest {
    @Test
    void searchesToolkitsAndPythonEnvironmentsOnPath(@TempDir Path root) throws IOException {
        Path toolkit = Files.createDirectories(root.resolve("toolkit/lib64"));
        Path wheel = Files.createDirectories(root.resolve("venv/lib/python3.12/site-packages/nvidia/cu13/lib"));
        Map<String, String> environment = Map.of(
                "CUDA_HOME",
                root.resolve("toolkit").toString(),
                "PATH",
                root.resolve("venv/bin").toString());
        assertThat(CudaToolkit.listSearchDirectories(environment))
                .startsWith(toolkit)
                .contains(wheel);
    }

    @Test
    void neverSearchesRelativeDirectories() {
        assertThat(CudaToolkit.listSearchDirectories(Map.of("CUDA_HOME", "", "PATH", "./bin")))
                .allMatch(Path::isAbsolute);
    }
}
