package dev.quadrille.formula;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The evaluated arguments of a call. {@code keywords} are the names of the trailing {@code values}. */
record CallArguments(List<Object> values, List<String> keywords) {
    static final CallArguments NONE = of();

    static CallArguments of(Object... values) {
        return new CallArguments(Arrays.asList(values), List.of());
    }

    /** Replaces each dictionary whose keyword is {@code "**"} by its items. */
    static CallArguments create(List<Object> values, List<String> keywords) {
        if (keywords.isEmpty() || !keywords.contains("**")) {
            return new CallArguments(values, keywords);
        }
        int positionalCount = values.size() - keywords.size();
        var expanded = new CallArguments(new ArrayList<>(values.subList(0, positionalCount)), new ArrayList<>());
        for (int i = 0; i < keywords.size(); i++) {
            Object value = values.get(positionalCount + i);
            if (!((keywords.get(i).equals("**") ? value : Map.of(keywords.get(i), value)) instanceof Map<?, ?> items)) {
                throw new FormulaException("** unpacks a dictionary, not " + FormulaValues.describeValue(value));
            }
            items.forEach((keyword, item) -> {
                expanded.keywords.add(keyword.toString());
                expanded.values.add(item);
            });
        }
        return expanded;
    }

    List<Object> getPositional() {
        return keywords.isEmpty() ? values : values.subList(0, values.size() - keywords.size());
    }

    boolean hasList() {
        for (int i = 0; i < values.size(); i++) {
            if (values.get(i) instanceof List<?>) {
                return true;
            }
        }
        return false;
    }

    boolean hasFunction() {
        for (int i = 0; i < values.size(); i++) {
            if (values.get(i) instanceof PythonCallable) {
                return true;
            }
        }
        return false;
    }

    CallArguments prepend(Object receiver) {
        List<Object> all = new ArrayList<>(values.size() + 1);
        all.add(receiver);
        for (int i = 0; i < values.size(); i++) {
            all.add(values.get(i));
        }
        return new CallArguments(all, keywords);
    }

    CallArguments removeFirst() {
        return new CallArguments(values.subList(1, values.size()), keywords);
    }

    /** Returns the value of {@code keyword}, or null if the call has no such keyword. */
    @Nullable
    Object findKeyword(String keyword) {
        int index = keywords.isEmpty() ? -1 : keywords.indexOf(keyword);
        return index < 0 ? null : values.get(values.size() - keywords.size() + index);
    }

    CallArguments removeKeyword(String keyword) {
        int index = keywords.indexOf(keyword);
        if (index < 0) {
            return this;
        }
        List<Object> otherValues = new ArrayList<>(values);
        List<String> otherKeywords = new ArrayList<>(keywords);
        otherValues.remove(values.size() - keywords.size() + index);
        otherKeywords.remove(index);
        return new CallArguments(otherValues, otherKeywords);
    }
}
