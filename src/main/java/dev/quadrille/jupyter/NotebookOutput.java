package dev.quadrille.jupyter;

import dev.quadrille.display.MimeBundle;
import dev.quadrille.display.RichDisplay;
import dev.quadrille.display.ShadedMatrix;
import dev.quadrille.session.Output;
import dev.quadrille.session.Progress;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.dflib.jjava.jupyter.kernel.display.DisplayData;
import org.dflib.jjava.jupyter.messages.ContentType;
import org.dflib.jjava.jupyter.messages.publish.PublishDisplayData;
import org.dflib.jjava.jupyter.messages.publish.PublishExecuteResult;
import org.dflib.jjava.jupyter.messages.publish.PublishUpdateDisplayData;

/** The output area of one cell. */
final class NotebookOutput implements Output {
    /** JupyterLab hides a cell's outputs after the 50th, so later tables are printed into one text output. */
    private static final int MAX_OUTPUTS_WITH_TABLES = 45;

    private final ClientMessage request;
    private final OutputPublisher publisher;
    private final CellStreams streams;

    /** An id is global to the notebook, so each cell maps names to its own. */
    private final Map<String, String> displayIdsByName = new HashMap<>();

    private final String progressName = "progress " + UUID.randomUUID();

    NotebookOutput(ClientMessage request, OutputPublisher publisher, CellStreams streams) {
        this.request = request;
        this.publisher = publisher;
        this.streams = streams;
    }

    static DisplayData createDisplayData(MimeBundle rendering) {
        var data = new DisplayData();
        rendering.data().forEach(data::putData);
        rendering.metadata().forEach(data::putMetaData);
        return data;
    }

    @Override
    public void print(String text) {
        System.out.println(text);
    }

    /** Text goes to standard output, where any number of lines make one output. */
    @Override
    public void show(Object value) {
        MimeBundle rendering = RichDisplay.render(value);
        Set<String> mimeTypes = rendering.data().keySet();
        boolean isTable = mimeTypes.contains(RichDisplay.HTML) && !(value instanceof ShadedMatrix);
        if (mimeTypes.size() == 1 || (isTable && publisher.getOutputCount() >= MAX_OUTPUTS_WITH_TABLES)) {
            print(rendering.getPlainText());
        } else {
            publishOutput(new PublishDisplayData(createDisplayData(rendering)));
        }
    }

    /** Renders the value at once, even if sending is deferred, since a matrix may change or leave its scope. */
    @Override
    public void update(String name, Object value) {
        DisplayData data = createDisplayData(RichDisplay.render(value));
        if (!streams.isMuted()) {
            publishNamedDisplay(name, data);
        }
    }

    private synchronized void publishNamedDisplay(String name, DisplayData data) {
        boolean isNew = !displayIdsByName.containsKey(name);
        String displayId =
                displayIdsByName.computeIfAbsent(name, _ -> UUID.randomUUID().toString());
        data.setDisplayId(displayId);
        if (isNew) {
            publishOutput(new PublishDisplayData(data));
        } else {
            publisher.queueUpdate(request, new PublishUpdateDisplayData(data));
        }
    }

    @Override
    public void showProgress(Progress.Status status) {
        update(progressName, status);
    }

    /** The protocol cannot remove one display, only empty it. */
    @Override
    public synchronized void hideProgress() {
        if (displayIdsByName.containsKey(progressName)) {
            update(progressName, "");
        }
    }

    /** Shows the value of the cell's last expression. */
    void showResult(int executionCount, Object value) {
        publishOutput(new PublishExecuteResult(executionCount, createDisplayData(RichDisplay.render(value))));
    }

    /** Sends all queued output, and removes the progress bar of a loop that exited early. */
    void finish() {
        hideProgress();
        publisher.flush();
    }

    @Override
    public int width() {
        return DEFAULT_WIDTH;
    }

    private <T extends ContentType<T>> void publishOutput(T content) {
        if (!streams.isMuted()) {
            publisher.publishOutput(request, content);
        }
    }
}
