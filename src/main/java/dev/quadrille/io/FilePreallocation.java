package dev.quadrille.io;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.file.Path;

/**
 * Preallocates a file's blocks with one {@code fallocate} call, which is faster than allocation page by page on Linux.
 */
final class FilePreallocation {
    /** For smaller files, creating the downcall handles costs more time than preallocation saves. */
    private static final long MIN_BYTES = 64L << 20;

    private static final int FALLOC_FL_KEEP_SIZE = 1;

    private static final class Libc {
        static final MethodHandle FOPEN =
                createDowncallHandle("fopen", FunctionDescriptor.of(ADDRESS, ADDRESS, ADDRESS));
        static final MethodHandle FILENO = createDowncallHandle("fileno", FunctionDescriptor.of(JAVA_INT, ADDRESS));
        static final MethodHandle FCLOSE = createDowncallHandle("fclose", FunctionDescriptor.of(JAVA_INT, ADDRESS));
        static final MethodHandle FALLOCATE = createDowncallHandle(
                "fallocate", FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_INT, JAVA_LONG, JAVA_LONG));

        private static MethodHandle createDowncallHandle(String name, FunctionDescriptor signature) {
            Linker linker = Linker.nativeLinker();
            return linker.downcallHandle(linker.defaultLookup().findOrThrow(name), signature);
        }
    }

    private FilePreallocation() {}

    /**
     * Does not change the length of {@code file}. Errors are ignored, since the subsequent writes report a full disk.
     */
    static void preallocate(Path file, long byteCount) {
        if (byteCount < MIN_BYTES || !System.getProperty("os.name").equals("Linux")) {
            return;
        }
        try (Arena arena = Arena.ofConfined()) {
            var stream = (MemorySegment)
                    Libc.FOPEN.invokeExact(arena.allocateFrom(file.toString()), arena.allocateFrom("r+e"));
            if (stream.address() != 0) {
                int descriptor = (int) Libc.FILENO.invokeExact(stream);
                int _ = (int) Libc.FALLOCATE.invokeExact(descriptor, FALLOC_FL_KEEP_SIZE, 0L, byteCount);
                int _ = (int) Libc.FCLOSE.invokeExact(stream);
            }
        } catch (RuntimeException | Error unchecked) {
            throw unchecked;
        } catch (Throwable unexpected) {
            throw new IllegalStateException(unexpected);
        }
    }
}
