package dev.quadrille.jupyter;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.dflib.jjava.jupyter.messages.request.HistoryRequest;

/** The cells that this process has run with {@code store_history}. The nth has the execution count n. */
final class InputHistory {
    /** History is not persisted, so there is one session. A request may also name it as 0, the current one. */
    private static final int SESSION_NUMBER = 1;

    private final List<String> inputs = new ArrayList<>();

    void add(String code) {
        inputs.add(code);
    }

    int getExecutionCount() {
        return inputs.size();
    }

    /**
     * Returns the {@code history} field of the reply to a {@code history_request}. Outputs are not retained.
     *
     * <p>Lists replace the library's {@code HistoryEntry}, which it sends as an object where the protocol has a tuple.
     */
    List<List<Object>> findEntries(ClientMessage request, HistoryRequest content) {
        List<Integer> counts = selectExecutionCounts(request, content);
        boolean includesOutput = content.includeOutput();
        return counts.stream()
                .map(count -> List.<Object>of(
                        SESSION_NUMBER, count, includesOutput ? Arrays.asList(getInput(count), null) : getInput(count)))
                .toList();
    }

    private List<Integer> selectExecutionCounts(ClientMessage request, HistoryRequest content) {
        IntStream newestFirst = IntStream.iterate(inputs.size(), count -> count > 0, count -> count - 1);
        IntStream selected = switch (content) {
            case HistoryRequest.Tail tail ->
                newestFirst.limit(request.getOrDefault("n", tail.getMaxReturnLength(), Integer.MAX_VALUE));
            case HistoryRequest.Range range -> {
                int session = range.getSessionIndex();
                int start = range.getStart();
                int stop = request.getOrDefault("stop", range.getStop(), Integer.MAX_VALUE);
                boolean isCurrent = session == 0 || session == SESSION_NUMBER;
                yield newestFirst.filter(count -> isCurrent && start <= count && count < stop);
            }
            case HistoryRequest.Search search -> {
                Pattern pattern = compileGlob(request.requireField("pattern", search.getPattern()));
                boolean isUnique = search.filterUnique();
                Set<String> seen = new HashSet<>();
                yield newestFirst
                        .filter(count -> pattern.matcher(getInput(count)).matches())
                        .filter(count -> !isUnique || seen.add(getInput(count)))
                        .limit(request.getOrDefault("n", search.getMaxReturnLength(), Integer.MAX_VALUE));
            }
            default ->
                throw new IllegalArgumentException("hist_access_type=" + content.getAccessType() + " is not supported");
        };
        return selected.boxed().toList().reversed();
    }

    private String getInput(int executionCount) {
        return inputs.get(executionCount - 1);
    }

    private static Pattern compileGlob(String glob) {
        String regex = glob.codePoints()
                .mapToObj(codePoint -> switch (codePoint) {
                    case '*' -> ".*";
                    case '?' -> ".";
                    default -> Pattern.quote(Character.toString(codePoint));
                })
                .collect(Collectors.joining());
        return Pattern.compile(regex, Pattern.DOTALL);
    }
}
