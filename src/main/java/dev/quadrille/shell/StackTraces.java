package dev.quadrille.shell;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** Corrects the snippet frames of an exception before JShell translates them to source lines. */
final class StackTraces {
    private static final String ENTRY_POINT = "do_it$";

    /** Holds the initializer of a {@code var}. The entry point calls it from the declaration's first line. */
    private static final String INITIALIZER_METHOD = ENTRY_POINT + "Aux";

    /** The frames of Quadrille and of the JDK, which users cannot act on. */
    private static final Pattern INTERNAL_CLASS = Pattern.compile("(dev\\.quadrille|java|javax|jdk|sun)\\.");

    private StackTraces() {}

    /** Applies {@code adjustment} to each frame of the exception and its causes, and removes internal frames and names. */
    static void correctFrames(Throwable thrown, UnaryOperator<StackTraceElement> adjustment) {
        Set<Throwable> visited = Collections.newSetFromMap(new IdentityHashMap<>());
        for (Throwable cause = thrown; cause != null && visited.add(cause); cause = cause.getCause()) {
            List<StackTraceElement> frames = new ArrayList<>();
            String calleeName = "";
            for (StackTraceElement frame : cause.getStackTrace()) {
                if (!calleeName.equals(INITIALIZER_METHOD)
                        && !INTERNAL_CLASS.matcher(frame.getClassName()).lookingAt()) {
                    frames.add(adjustment.apply(renameSyntheticMethod(frame)));
                }
                calleeName = frame.getMethodName();
            }
            cause.setStackTrace(frames.toArray(StackTraceElement[]::new));
        }
    }

    private static StackTraceElement renameSyntheticMethod(StackTraceElement frame) {
        String name = frame.getMethodName();
        if (!name.contains(ENTRY_POINT)) {
            return frame;
        }
        return new StackTraceElement(
                frame.getClassName(),
                name.startsWith("lambda$") ? "lambda" : ENTRY_POINT,
                frame.getFileName(),
                frame.getLineNumber());
    }
}
