package dev.quadrille.linalg;

import dev.quadrille.matrix.Matrix;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A factorization with named matrices as its parts. */
public sealed interface Factorization
        permits Cholesky, Eig, Eigh, Hessenberg, Lu, Qr, Schur, Slogdet, Svd, TruncatedSvd {
    /** The one-line equation that relates the parts to the input. */
    String formula();

    /** The parts in order, keyed by accessor name. */
    List<Map.Entry<String, Matrix>> parts();

    /** Formats the formula, followed by each part with its name. */
    default String describe() {
        return parts().stream()
                .map(part -> part.getKey() + "(): " + part.getValue().toString().stripTrailing())
                .collect(Collectors.joining("\n", formula() + "\n", ""));
    }
}
