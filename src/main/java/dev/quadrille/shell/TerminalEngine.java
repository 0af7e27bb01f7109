package dev.quadrille.shell;

import java.util.Map;
import jdk.jshell.spi.ExecutionControl;
import jdk.jshell.spi.ExecutionControl.ExecutionControlException;
import jdk.jshell.spi.ExecutionControlProvider;
import jdk.jshell.spi.ExecutionEnv;

/** Provides the execution engine of {@link TerminalShell}. jshell loads it as a service. */
public final class TerminalEngine implements ExecutionControlProvider {
    static final String NAME = "quadrilleTerminal";

    /** jshell creates its engines on the thread that runs the shell. */
    static final ScopedValue<EngineFactory> FACTORY = ScopedValue.newInstance();

    interface EngineFactory {
        ExecutionControl createEngine(ExecutionEnv environment) throws ExecutionControlException;
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public ExecutionControl generate(ExecutionEnv environment, Map<String, String> parameters)
            throws ExecutionControlException {
        return FACTORY.get().createEngine(environment);
    }
}
