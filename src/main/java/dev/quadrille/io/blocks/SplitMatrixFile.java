package dev.quadrille.io.blocks;

import dev.quadrille.graph.DType;
import java.util.List;

/**
 * The description of a matrix in one or more files, with its splits in row order.
 *
 * @param columnNames one name for each column, or none
 */
public record SplitMatrixFile(DType dtype, long cols, List<String> columnNames, List<FileSplit> splits) {}
