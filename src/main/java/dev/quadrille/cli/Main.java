package dev.quadrille.cli;

import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.shell.SnippetException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;

/** Runs the {@code quadrille} command. The exit status is 0 for success, 1 for a failure and 2 for a usage error. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) throws Exception {
        try {
            int status = execute(arguments);
            if (status == ExitCode.OK && System.out.checkError()) {
                throw new IOException("cannot write to standard output");
            }
            System.exit(status);
        } catch (Exception | Error failure) {
            System.exit(reportFailure(failure));
        }
    }

    /** The shell, the kernel and a script without options bypass picocli, whose class file version is too old for the AOT cache. */
    private static int execute(String[] arguments) throws Exception {
        var command = new QuadrilleCommand();
        if (arguments.length == 0) {
            return command.call();
        }
        if (arguments.length == 2 && arguments[0].equals("kernel") && arguments[1].endsWith(".json")) {
            command.runKernel(Path.of(arguments[1]));
            return ExitCode.OK;
        }
        if (arguments.length == 2
                && arguments[0].equals("run")
                && (arguments[1].equals("-") || isScript(arguments[1]))) {
            command.runScript(arguments[1], List.of());
            return ExitCode.OK;
        }
        int fileIndex = arguments[0].equals("--device") ? 2 : arguments[0].startsWith("--device=") ? 1 : 0;
        List<String> words = new ArrayList<>(List.of(arguments));
        if (fileIndex < arguments.length && isScript(arguments[fileIndex])) {
            if (fileIndex == 0) {
                command.runScript(words.removeFirst(), words);
                return ExitCode.OK;
            }
            words.addAll(fileIndex, List.of("run", "--"));
        }
        var commandLine = new CommandLine(command);
        Objects.requireNonNull(commandLine.getSubcommands().get("run")).setUnmatchedOptionsArePositionalParams(true);
        return commandLine
                .setExpandAtFiles(false)
                .setExecutionExceptionHandler((failure, _, _) -> reportFailure(failure))
                .execute(words.toArray(String[]::new));
    }

    /** A script that is run through its {@code #!} line is named by a path, which a subcommand never is. */
    private static boolean isScript(String argument) {
        return !argument.startsWith("-") && (argument.endsWith(".jsh") || argument.contains("/"));
    }

    /** Prints one line for an expected failure, and the stack trace for any other, which is a bug. */
    private static int reportFailure(Throwable failure) {
        String message = switch (failure) {
            case SnippetException snippet -> snippet.getReport();
            case NoSuchFileException missing -> "quadrille: there is no file " + missing.getFile();
            case AccessDeniedException denied -> "quadrille: no permission to use " + denied.getFile();

            case IOException _, QuadrilleException _ -> "quadrille: " + failure.getMessage();
            default -> {
                var trace = new StringWriter();
                failure.printStackTrace(new PrintWriter(trace));
                yield trace.toString();
            }
        };
        System.err.println(message);
        return ExitCode.SOFTWARE;
    }
}
