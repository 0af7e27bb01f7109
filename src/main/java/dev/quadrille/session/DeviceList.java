package dev.quadrille.session;

import dev.quadrille.device.Backend;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.runtime.DeviceRegistry;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** The devices of this machine, with the reason for each unavailable back end. It prints as a table. */
public record DeviceList(List<Entry> entries) {
    /**
     * One row of the table.
     *
     * @param description the hardware, or the reason why it is unavailable
     */
    public record Entry(String name, boolean available, boolean current, String description) {}

    static DeviceList of(DeviceRegistry registry, String currentName) {
        List<Entry> entries = new ArrayList<>();
        for (Backend backend : registry.getBackends().reversed()) {
            try {
                List<Backend.Candidate> candidates = backend.candidates();
                for (int index = 0; index < candidates.size(); index++) {
                    String name = DeviceRegistry.formatName(backend, index);
                    entries.add(new Entry(
                            name,
                            candidates.get(index).available(),
                            name.equals(currentName),
                            candidates.get(index).description()));
                }
            } catch (QuadrilleException unavailable) {
                entries.add(new Entry(backend.kind(), false, false, unavailable.detail()));
            }
        }
        return new DeviceList(List.copyOf(entries));
    }

    /** The names that {@code use} accepts here. */
    public List<String> names() {
        return entries.stream().filter(Entry::available).map(Entry::name).toList();
    }

    @Override
    public String toString() {
        return entries.stream()
                .map(entry -> "%s %-9s %s%s"
                        .formatted(
                                entry.current ? "*" : " ",
                                entry.name,
                                entry.available ? "" : "not available: ",
                                entry.description))
                .collect(Collectors.joining("\n"));
    }
}
