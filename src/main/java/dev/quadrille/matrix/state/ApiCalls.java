package dev.quadrille.matrix.state;

import dev.quadrille.matrix.MatrixMetadata;
import java.util.Arrays;

/** Finds the name of the user's call on the stack, for errors that are detected in code that many operations share. */
public final class ApiCalls {
    private static final String ROOT_PACKAGE = "dev.quadrille";

    private ApiCalls() {}

    /** The outermost public API method among the library frames that directly lead to this call. */
    public static String findCurrentOperation() {
        return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
                .walk(frames -> frames.takeWhile(ApiCalls::isLibraryFrame)
                        .filter(ApiCalls::isApiFrame)
                        .map(StackWalker.StackFrame::getMethodName)
                        .reduce((_, outer) -> outer)
                        .orElse("matrix"));
    }

    // The search ends at the user's code, so that a call in the body of iterate or timeit keeps its own name.
    private static boolean isLibraryFrame(StackWalker.StackFrame frame) {
        Class<?> type = frame.getDeclaringClass();
        return type.getClassLoader() == null || type.getProtectionDomain() == ApiCalls.class.getProtectionDomain();
    }

    private static boolean isApiFrame(StackWalker.StackFrame frame) {
        Class<?> type = frame.getDeclaringClass();
        boolean isApiType = MatrixMetadata.class.isAssignableFrom(type)
                || type.getPackageName().equals(ROOT_PACKAGE + ".functions")
                || type.getName().equals(ROOT_PACKAGE + ".io.Tables")
                || type.getName().equals(ROOT_PACKAGE + ".sparse.SparseMatrix");
        return isApiType
                && !frame.getMethodName().equals("calc")
                && Arrays.stream(type.getMethods())
                        .anyMatch(method -> method.getName().equals(frame.getMethodName()));
    }
}
