package dev.quadrille.device.cpu.codegen;

import dev.quadrille.device.cpu.llvm.ModuleSource;

/** Everything that a generated function depends on, and so its key in the kernel cache. */
public sealed interface FunctionSpec extends ModuleSource
        permits LoopSpec,
                CopySpec,
                MatmulSpec,
                SparseMatmulSpec,
                TiledSparseSpec,
                SparseProductSpec,
                SequentialLoopSpec,
                FftSpec,
                TransposeSpec,
                PageSolverSpec,
                MergeSpec,
                ScanSpec,
                ScatterSpec,
                ShortSortSpec,
                QuicksortSpec,
                DistributionSpec {}
