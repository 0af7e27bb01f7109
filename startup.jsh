// The imports of the shell, scripts and notebooks.
import module java.base;
import static dev.quadrille.Workbench.*;
import static dev.quadrille.io.Tables.*;
import dev.quadrille.Workbench;
import dev.quadrille.autodiff.ValueAndGrad;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.Edge;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.linalg.Cholesky;
import dev.quadrille.linalg.Eig;
import dev.quadrille.linalg.Eigh;
import dev.quadrille.linalg.Hessenberg;
import dev.quadrille.linalg.Lu;
import dev.quadrille.linalg.Qr;
import dev.quadrille.linalg.Slogdet;
import dev.quadrille.linalg.Svd;
import dev.quadrille.linalg.Triangle;
import dev.quadrille.matrix.LoopStep;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.Norm;
import dev.quadrille.matrix.PrintOptions;
import dev.quadrille.matrix.Range;
import dev.quadrille.plot.Plot;
import tech.tablesaw.api.Table;

dev.quadrille.shell.TerminalOutput.installForShell();
