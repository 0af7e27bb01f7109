package dev.quadrille.shell;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.CompoundAssignmentTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.SourcePositions;
import com.sun.source.util.TreeScanner;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;
import org.jspecify.annotations.Nullable;

/** The syntax tree of a Java expression, parsed without resolving names. */
final class ParsedExpression {
    private static final String PREFIX = "class A { Object a = ";

    private final String text;
    private final List<TreeRange> ranges;

    /** The offsets are relative to the expression's text. */
    private record TreeRange(Tree tree, long start, long end) {}

    private ParsedExpression(String text, List<TreeRange> ranges) {
        this.text = text;
        this.ranges = ranges;
    }

    /** Parses the expression at the start of {@code code}; empty if there is none, or if a second declarator follows. */
    static Optional<ParsedExpression> parse(String code) {
        var file = new SimpleJavaFileObject(URI.create("string:///A.java"), JavaFileObject.Kind.SOURCE) {
            @Override
            public CharSequence getCharContent(boolean ignoresEncodingErrors) {
                return PREFIX + code + "\n;}";
            }
        };
        var task = (JavacTask)
                ToolProvider.getSystemJavaCompiler().getTask(null, null, _ -> {}, null, null, List.of(file));
        try {
            CompilationUnitTree unit = task.parse().iterator().next();
            SourcePositions positions = Trees.instance(task).getSourcePositions();
            var field = (VariableTree)
                    ((ClassTree) unit.getTypeDecls().getFirst()).getMembers().getFirst();
            List<TreeRange> ranges = new ArrayList<>();
            new TreeScanner<@Nullable Void, @Nullable Void>() {
                @Override
                public @Nullable Void scan(@Nullable Tree tree, @Nullable Void unused) {
                    if (tree != null) {
                        ranges.add(new TreeRange(
                                tree,
                                positions.getStartPosition(unit, tree) - PREFIX.length(),
                                positions.getEndPosition(unit, tree) - PREFIX.length()));
                    }
                    return super.scan(tree, null);
                }
            }.scan(field.getInitializer(), null);
            int end = Math.clamp(ranges.getFirst().end(), 0, code.length());
            boolean isValid = ranges.getFirst().tree().getKind() != Tree.Kind.ERRONEOUS
                    && !code.substring(end).stripLeading().startsWith(",");
            return isValid ? Optional.of(new ParsedExpression(code.substring(0, end), ranges)) : Optional.empty();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** Returns the expression without a trailing semicolon or comment. */
    String getText() {
        return text;
    }

    /** Whether this expression stays one subtree when {@code continuation} follows it. */
    boolean isOperandOf(String continuation) {
        TreeRange whole = ranges.getFirst();
        return parse(text + "\n" + continuation).stream()
                .flatMap(joined -> joined.ranges.stream())
                .anyMatch(range -> range.start() == whole.start() && range.end() == whole.end());
    }

    boolean hasSideEffects() {
        return ranges.stream().map(TreeRange::tree).anyMatch(tree -> switch (tree.getKind()) {
            case METHOD_INVOCATION,
                    NEW_CLASS,
                    ASSIGNMENT,
                    PREFIX_INCREMENT,
                    PREFIX_DECREMENT,
                    POSTFIX_INCREMENT,
                    POSTFIX_DECREMENT -> true;
            default -> tree instanceof CompoundAssignmentTree;
        });
    }
}
