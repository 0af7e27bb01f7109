// What the shell, scripts and notebooks start with.
import module java.base;
import static dev.quadrille.Workbench.*;
import static dev.quadrille.io.Tables.*;
import dev.quadrille.Workbench;
import dev.quadrille.autodiff.ValueAndGrad;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.Edge;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.linalg.*;
import dev.quadrille.matrix.*;
import dev.quadrille.plot.Plot;
import tech.tablesaw.api.Table;

dev.quadrille.shell.TerminalOutput.installForShell();
