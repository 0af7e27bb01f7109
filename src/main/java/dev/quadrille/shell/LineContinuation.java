package dev.quadrille.shell;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jdk.jshell.ExpressionSnippet;
import jdk.jshell.JShell;
import jdk.jshell.Snippet.SubKind;
import jdk.jshell.SnippetEvent;
import jdk.jshell.VarSnippet;
import org.jspecify.annotations.Nullable;

/**
 * Continues the shell's previous snippet with a line that starts with a dot or a binary operator.
 *
 * <p>That snippet has already run, so its value replaces its expression, and no call is made twice. The result is that of
 * the joined lines in a script.
 */
final class LineContinuation {
    /** A sign directly before its operand starts a new expression. */
    private static final Pattern OPERATOR =
            Pattern.compile("\\s*(?:\\.(?!\\d)|[*&|^?:>=]|[-+/%<]\\s|<[<=]|!=|instanceof\\b)");

    private static final Pattern CLAUSE = Pattern.compile("\\s*(?:else|catch|finally)\\b");
    private static final Pattern ASSIGNMENT_PREFIX =
            Pattern.compile("(?:[\\w$.<>\\[\\],?\\s]+\\s)?([\\p{L}\\w$]+)\\s*=(?!=)");
    private static final String TYPE_MISMATCH_CODE = "compiler.err.prob.found.req";
    private static final String INTERMEDIATE_NAME = "$previous";

    private final SnippetEvaluator evaluator;
    private final JShell jshell;

    private @Nullable Link previous;

    /** What {@code previous} becomes again if the continuation that is running fails. */
    private @Nullable Link fallback;

    /**
     * A snippet that may be continued.
     *
     * @param prefix the text before the expression, such as {@code var x =}; empty for a bare expression
     * @param targetName the variable that {@code prefix} assigns, or an empty string
     * @param original that variable before the first line of the chain, if it existed
     * @param valueName the variable that holds the expression's value; null if the expression has not run
     */
    private record Link(
            String prefix,
            String expression,
            String targetName,
            @Nullable TypedValue original,
            @Nullable String valueName) {}

    LineContinuation(SnippetEvaluator evaluator, JShell jshell) {
        this.evaluator = evaluator;
        this.jshell = jshell;
    }

    static boolean isContinuation(String line) {
        return OPERATOR.matcher(line).lookingAt() || isClause(line);
    }

    static boolean isClause(String line) {
        return CLAUSE.matcher(line).lookingAt();
    }

    void clear() {
        previous = null;
        fallback = null;
    }

    /** Returns the variable that the snippet of the last {@link #beforeSnippet} assigns, or an empty string. */
    String getTargetName() {
        return previous == null ? "" : previous.targetName();
    }

    void beforeSnippet(String text) {
        Matcher assignment = ASSIGNMENT_PREFIX.matcher(text);
        boolean isAssignment = assignment.lookingAt();
        String prefix = isAssignment ? assignment.group() : "";
        String name = isAssignment ? assignment.group(1) : "";
        String expression = text.substring(prefix.length());
        // Holding the original value would defeat an assignment of null, which releases memory.
        TypedValue original = fallback != null
                ? fallback.original()
                : expression.matches("\\s*null\\W*") ? null : evaluator.findVariable(name);
        previous = new Link(fallback != null ? fallback.prefix() : prefix, expression, name, original, null);
    }

    void afterSnippet(@Nullable SnippetEvent event, boolean isSuccess) {
        Link link = previous;
        if (link == null || event == null) {
            previous = fallback;
        } else if (isSuccess) {
            String name = !link.targetName().isEmpty()
                    ? link.targetName()
                    : switch (event.snippet()) {
                        case VarSnippet variable
                        when variable.subKind() == SubKind.TEMP_VAR_EXPRESSION_SUBKIND -> variable.name();
                        case ExpressionSnippet expression -> expression.name();
                        default -> "";
                    };
            previous = name.isEmpty()
                    ? null
                    : new Link(link.prefix(), link.expression(), link.targetName(), link.original(), name);
        } else if (jshell.diagnostics(event.snippet())
                .noneMatch(error -> error.getCode().equals(TYPE_MISMATCH_CODE))) {
            // After a type mismatch, as in "double d = m", the chain is only unfinished.
            previous = fallback;
        }
        fallback = null;
    }

    /** Returns the code that completes the previous snippet with {@code line}. */
    String join(String line) throws SnippetException {
        var fragment = new SourceFragment(new ScriptSource("input", line), 0, line);
        if (isClause(line)) {
            throw ErrorReporter.reportRejection(
                    fragment, "the statement before has already run; write this on the line of its closing brace");
        }
        Link link = previous;
        Optional<ParsedExpression> parsed = link == null ? Optional.empty() : ParsedExpression.parse(link.expression());
        if (link == null || parsed.isEmpty()) {
            throw ErrorReporter.reportRejection(
                    fragment, "the line before has no expression that this one could continue");
        }
        String operand = parsed.get().getText();
        String valueName = link.valueName();
        if (valueName != null) {
            if (parsed.get().isOperandOf(line)) {
                operand = " " + referToValue(link, valueName, operand, fragment);
            } else if (parsed.get().hasSideEffects()) {
                throw ErrorReporter.reportRejection(
                        fragment,
                        "the line before has already run, and this one would apply to only a part of it; enter both as one line");
            } else {
                restoreOriginal(link, fragment);
            }
        }
        boolean readsTarget =
                operand.strip().equals(link.targetName()) || operand.endsWith(") " + link.targetName() + ")");
        fallback = new Link(link.prefix(), operand, link.targetName(), link.original(), readsTarget ? valueName : null);
        String joined = operand + "\n" + line;
        return (valueName != null && keepsInferredType(link, joined) ? link.targetName() + " =" : link.prefix())
                + joined;
    }

    /** If so, the chain continues as an assignment, which {@code /save} and {@code /reload} record. */
    private boolean keepsInferredType(Link link, String expression) {
        String type = link.prefix().startsWith("var ")
                ? jshell.sourceCodeAnalysis().analyzeType(expression, expression.length())
                : null;
        return type != null && !evaluator.hasOtherType(link.targetName(), type);
    }

    /** Returns an expression with the value and the static type of {@code expression}, which has run. */
    private String referToValue(Link link, String valueName, String expression, SourceFragment line)
            throws SnippetException {
        TypedValue value = evaluator.findVariable(valueName);
        if (link.targetName().isEmpty() || value == null) {
            return valueName;
        }
        String name = valueName;
        if (link.original() != null && evaluator.mayRead(line.text(), valueName)) {
            name = INTERMEDIATE_NAME;
            evaluator.declareVariable(name, value, line);
            restoreOriginal(link, line);
        }
        String type = link.prefix().startsWith("var ")
                ? null
                : jshell.sourceCodeAnalysis().analyzeType(expression, expression.length());
        return type == null || type.equals(value.typeName()) ? name : "((" + type + ") " + name + ")";
    }

    private void restoreOriginal(Link link, SourceFragment line) throws SnippetException {
        if (link.original() != null) {
            evaluator.declareVariable(link.targetName(), link.original(), line);
        }
    }
}
