package dev.quadrille.display;

import dev.quadrille.io.image.Picture;
import dev.quadrille.linalg.Factorization;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.text.FormattedMatrix;
import dev.quadrille.matrix.text.MatrixPages;
import dev.quadrille.plot.Animation;
import dev.quadrille.plot.Plot;
import dev.quadrille.plot.PlotFactory;
import dev.quadrille.session.Explanation;
import dev.quadrille.session.Profile;
import dev.quadrille.session.Progress;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import tech.tablesaw.api.Table;

/** Converts values to MIME bundles. Only the displayed elements of a matrix are evaluated. */
public final class RichDisplay {
    public static final String TEXT = "text/plain";
    public static final String HTML = "text/html";
    private static final String LATEX = "text/latex";
    private static final String PNG = "image/png";
    private static final String GIF = "image/gif";

    private RichDisplay() {}

    /**
     * Returns the types that have a representation other than plain text, for kernels that register renderers by type.
     */
    public static List<Class<?>> richTypes() {
        return List.of(
                Matrix.class,
                Plot.class,
                Animation.class,
                Factorization.class,
                Table.class,
                Picture.class,
                ShadedMatrix.class,
                Latex.class,
                Explanation.class,
                Profile.class);
    }

    /** Returns the notebook representations of {@code value}. */
    public static MimeBundle render(Object value) {
        return switch (value) {
            case Matrix matrix
            when matrix.ndim() > 2 -> withHtml(MatrixPages.formatText(matrix), HtmlTable.of("", matrix));
            case Matrix matrix -> renderTable(FormattedMatrix.of(matrix));
            case Plot plot -> renderPlot(plot);
            case Animation animation ->
                renderImage(animation, GIF, animation.gif(), animation.width(), animation.height());
            case Factorization factors -> renderFactors(factors);
            case Table table -> renderTable(TablePreview.of(table));
            case ShadedMatrix shaded -> withHtml(shaded, shaded.toHtml());
            case Explanation explanation -> withHtml(explanation, ReportHtml.of(explanation));
            case Profile profile -> withHtml(profile, ReportHtml.of(profile));
            case Picture picture -> renderPlot(PlotFactory.image(picture.channels()));
            case Latex latex ->
                new MimeBundle(Map.of(TEXT, latex.toString(), LATEX, "$\\displaystyle " + latex + "$"), Map.of());
            case Progress.Status status -> renderProgressBar(status);
            default ->
                MatrixGroup.from(value)
                        .map(group -> withHtml(PlainText.of(value), group.toHtml()))
                        .orElseGet(() -> new MimeBundle(Map.of(TEXT, PlainText.of(value)), Map.of()));
        };
    }

    private static MimeBundle renderTable(FormattedMatrix preview) {
        return withHtml(preview, HtmlTable.of(preview));
    }

    private static MimeBundle withHtml(Object plain, String html) {
        return new MimeBundle(Map.of(TEXT, plain.toString(), HTML, html), Map.of());
    }

    private static MimeBundle renderFactors(Factorization factors) {
        String html = factors.parts().stream()
                .map(part -> HtmlTable.of(part.getKey() + "()", part.getValue()))
                .collect(Collectors.joining("", "<p>" + HtmlTable.escape(factors.formula()) + "</p>", ""));
        return withHtml(factors.describe(), html);
    }

    private static MimeBundle renderProgressBar(Progress.Status status) {
        String html = """
                <div class="tex2jax_ignore mathjax_ignore" style="white-space:pre">%s <progress value="%s" style="width:20em;vertical-align:middle"></progress> %s</div>""".formatted(HtmlTable.escape(status.label()), status.fraction(), status.formatCounts());
        return withHtml((status.label() + " " + status.formatCounts()).strip(), html);
    }

    private static MimeBundle renderPlot(Plot plot) {
        return renderImage(plot, PNG, plot.png(), plot.width(), plot.height());
    }

    /** The file may have more pixels than the display size in the metadata, so that it is sharp on high-DPI screens. */
    private static MimeBundle renderImage(Object value, String mimeType, byte[] file, int width, int height) {
        return new MimeBundle(
                Map.of(TEXT, value.toString(), mimeType, Base64.getEncoder().encodeToString(file)),
                Map.of(mimeType, Map.of("width", width, "height", height)));
    }
}
