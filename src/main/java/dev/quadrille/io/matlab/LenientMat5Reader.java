package dev.quadrille.io.matlab;

import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import org.jspecify.annotations.Nullable;
import us.hebi.matlab.mat.format.Mat5Reader;
import us.hebi.matlab.mat.format.Mat5Tag;
import us.hebi.matlab.mat.format.Mat5Type;
import us.hebi.matlab.mat.types.MatlabType;
import us.hebi.matlab.mat.types.Source;

/**
 * Extends the MAT File Library to four deviations from the format's specification, which MATLAB and SciPy read:
 *
 * <ul>
 *   <li>the values of a sparse logical matrix are bytes, but MATLAB tags them as doubles;
 *   <li>a sparse matrix has fewer row indices than its {@code nzmax};
 *   <li>sizes are tagged as unsigned integers;
 *   <li>names are tagged as UTF-8.
 * </ul>
 */
final class LenientMat5Reader extends Mat5Reader {
    private static final int CLASS_MASK = 0xff;
    private static final int LOGICAL_FLAG = 1 << 9;

    // The positions of a sparse matrix's tags, after that of its flags: sizes, name, row indices, column offsets.
    private static final int ROW_INDICES_TAG = 3;
    private static final int COLUMN_OFFSETS_TAG = 4;

    private final SourceInterceptor interceptor;
    private int tagsAfterFlags;
    private int rowIndexCount;

    LenientMat5Reader(Source source) {
        this(new SourceInterceptor(source));
    }

    private LenientMat5Reader(SourceInterceptor interceptor) {
        super((Source)
                Proxy.newProxyInstance(Source.class.getClassLoader(), new Class<?>[] {Source.class}, interceptor));
        this.interceptor = interceptor;
    }

    @Override
    protected Mat5Reader createChildReader(Source childSource) {
        LenientMat5Reader child = new LenientMat5Reader(childSource);
        child.filter = filter;
        child.mcos = mcos;
        child.bufferAllocator = bufferAllocator;
        return child;
    }

    @Override
    protected Mat5Tag readTagWithExpectedType(Mat5Type expected) throws IOException {
        Mat5Tag tag = Mat5Tag.readTag(source);
        if (tag.getType() != expected
                && !(expected == Mat5Type.Int32 && tag.getType() == Mat5Type.UInt32)
                && !(expected == Mat5Type.Int8 && tag.getType() == Mat5Type.Utf8)) {
            throw new IOException("found an element of type " + tag.getType() + " instead of " + expected);
        }
        // Only an array's flags are expected as UInt32.
        interceptor.isReadingFlags = expected == Mat5Type.UInt32;
        tagsAfterFlags = interceptor.isReadingFlags ? 0 : tagsAfterFlags + 1;
        int[] flags = interceptor.flags;
        if (tagsAfterFlags > 0 && (flags[0] & CLASS_MASK) == MatlabType.Sparse.id()) {
            if (tagsAfterFlags == ROW_INDICES_TAG) {
                rowIndexCount = tag.getNumElements();
                flags[1] = Math.max(1, rowIndexCount);
            } else if (tagsAfterFlags == COLUMN_OFFSETS_TAG && (flags[0] & LOGICAL_FLAG) != 0) {
                interceptor.logicalValueCount = rowIndexCount;
            }
        }
        return tag;
    }

    /** Passes calls on to the file's source. The library has no other way to change the flags or the tag of the values. */
    private static final class SourceInterceptor implements InvocationHandler {
        private static final int PACKED_SIZE_SHIFT = 16;
        private static final int NONE = -1;

        private final Source source;
        boolean isReadingFlags;

        /** The library's own array of the current array's class and flags, and its {@code nzmax}. */
        int[] flags = new int[2];

        /** The entry count of the sparse logical matrix whose values have the next tag, or {@link #NONE}. */
        int logicalValueCount = NONE;

        /** The second word of that tag, if it has been read ahead. */
        private @Nullable Integer pendingWord;

        SourceInterceptor(Source source) {
            this.source = source;
        }

        @Override
        public @Nullable Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
            if (method.getName().equals("readInt")) {
                return readTagWord();
            }
            if (isReadingFlags && method.getName().equals("readInts")) {
                flags = (int[]) arguments[0];
                isReadingFlags = false;
            }
            try {
                return method.invoke(source, arguments);
            } catch (InvocationTargetException wrapped) {
                throw wrapped.getTargetException();
            }
        }

        private int readTagWord() throws IOException {
            int word = pendingWord == null ? source.readInt() : pendingWord;
            int valueCount = logicalValueCount;
            pendingWord = null;
            logicalValueCount = NONE;
            if (valueCount == NONE || (short) word != Mat5Type.Double.id()) {
                return word;
            }
            // A tag of up to four bytes of data holds their count in its upper half.
            int byteCount = word >>> PACKED_SIZE_SHIFT;
            if (byteCount == 0) {
                byteCount = source.readInt();
                pendingWord = byteCount;
            }
            return byteCount <= valueCount ? word - Mat5Type.Double.id() + Mat5Type.UInt8.id() : word;
        }
    }
}
