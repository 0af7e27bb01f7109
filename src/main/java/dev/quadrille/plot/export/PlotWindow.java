package dev.quadrille.plot.export;

import dev.quadrille.plot.layout.PageSize;
import java.awt.Dimension;
import javax.swing.JFrame;
import javax.swing.SwingUtilities;
import javax.swing.WindowConstants;
import org.jfree.chart.ChartPanel;
import org.jfree.chart.JFreeChart;

/** Shows a chart in a Swing window. */
public final class PlotWindow {
    private PlotWindow() {}

    public static void open(JFreeChart chart, String title, Dimension size) {
        SwingUtilities.invokeLater(() -> {
            ChartPanel panel = new ChartPanel(chart, false, true, true, true, false);
            panel.setPreferredSize(size);
            // Outside these limits ChartPanel scales the image instead of recomputing the layout.
            panel.setMinimumDrawWidth(PageSize.MIN_SIDE);
            panel.setMinimumDrawHeight(PageSize.MIN_SIDE);
            panel.setMaximumDrawWidth(PageSize.MAX_SIDE);
            panel.setMaximumDrawHeight(PageSize.MAX_SIDE);
            JFrame frame = new JFrame(title);
            frame.setDefaultCloseOperation(WindowConstants.DISPOSE_ON_CLOSE);
            frame.setAutoRequestFocus(false);
            frame.setContentPane(panel);
            frame.pack();
            frame.setLocationByPlatform(true);
            frame.setVisible(true);
        });
    }
}
