package dev.quadrille.display;

import static dev.quadrille.display.HtmlTable.escape;

import dev.quadrille.compiler.KernelSummary;
import dev.quadrille.session.Explanation;
import dev.quadrille.session.Profile;
import dev.quadrille.session.Timing;
import java.util.stream.Collectors;

/** Formats execution plans and profiles as HTML. */
final class ReportHtml {
    private static final String CODE_STYLE = HtmlTable.CODE_FONT + ";text-align:left";

    private ReportHtml() {}

    static String of(Explanation explanation) {
        return explanation.items().stream()
                .map(ReportHtml::formatItem)
                .collect(Collectors.joining("", "<p>" + escape(explanation.title()) + "</p><ol>", "</ol>"));
    }

    static String of(Profile profile) {
        String head = "<p>" + escape(profile.title()) + "</p><table style=\"margin-left:0\"><thead><tr><th>calls</th>"
                + "<th>time</th><th></th><th>rate</th><th>device</th><th style=\"text-align:left\">kernel</th></tr></thead><tbody>";
        return profile.rows().stream()
                .map(row -> formatRow(row, profile.share(row)))
                .collect(Collectors.joining("", head, "</tbody></table>"));
    }

    private static String formatItem(Explanation.Item item) {
        String detail = item instanceof Explanation.Launch launch
                ? formatStages(launch.summary()) + "<details><summary>generated code</summary><pre>"
                        + escape(launch.source()) + "</pre></details>"
                : "";
        return "<li>" + escape(item.heading()) + detail + "</li>";
    }

    private static String formatRow(Profile.Row row, double timeFraction) {
        String bar = "<div style=\"width:8em\"><div style=\"height:0.9em;background:#0072b2;width:"
                + Math.round(100 * timeFraction) + "%\"></div></div>";
        return "<tr><td>"
                + String.join(
                        "</td><td>",
                        Long.toString(row.calls()),
                        Timing.format(row.seconds()),
                        bar,
                        row.rate(),
                        escape(row.device()),
                        formatStages(row.kernel()))
                + "</td></tr>";
    }

    private static String formatStages(KernelSummary kernel) {
        return kernel.stages().stream()
                .map(HtmlTable::escape)
                .collect(Collectors.joining("<br>", "<div style=\"" + CODE_STYLE + "\">", "</div>"));
    }
}
