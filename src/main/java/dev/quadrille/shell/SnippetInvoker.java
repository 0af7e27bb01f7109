package dev.quadrille.shell;

import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/** Invokes a compiled snippet, either directly or with timing. */
interface SnippetInvoker {
    SnippetInvoker DIRECT = snippet -> snippet.invoke(null);

    /** Calls {@code snippet}, the static method that JShell generated, and returns the value to display. */
    @Nullable
    Object invokeSnippet(Method snippet) throws ReflectiveOperationException;
}
