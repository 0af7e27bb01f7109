package dev.quadrille.io.hdf5;

import io.jhdf.HdfFile;
import io.jhdf.Utils;
import io.jhdf.checksum.ChecksumUtils;
import io.jhdf.object.message.ObjectHeaderContinuationMessage;
import io.jhdf.storage.HdfBackingStorage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.NonWritableChannelException;
import java.nio.channels.SeekableByteChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** A read-only view of an HDF5 file, in which {@link MessageVersions} has been applied to each object header. */
final class DowngradingChannel implements SeekableByteChannel {
    /** The signature and version of a header. jHDF reads them together with the flags. */
    private static final ByteBuffer SIGNATURE = ByteBuffer.wrap("OHDR\2".getBytes(StandardCharsets.US_ASCII));

    private static final int PREFIX_BYTES = 6;
    private static final int CONTINUATION_PREFIX_BYTES = 4;
    private static final int MESSAGE_PREFIX_BYTES = 4;

    // The flags of a header.
    private static final int LENGTH_WIDTH_MASK = 0x03;
    private static final int HAS_CREATION_ORDER = 0x04;
    private static final int HAS_ATTRIBUTE_LIMITS = 0x10;
    private static final int HAS_TIMES = 0x20;

    /** The superblock version from HDF5 1.10 on. */
    private static final int MIN_SUPERBLOCK_VERSION = 3;

    private final HdfBackingStorage original;

    /** The header blocks that were read, by offset in the file. */
    private final NavigableMap<Long, ByteBuffer> headerBlocks = new TreeMap<>();

    private long position;

    private DowngradingChannel(HdfBackingStorage original) {
        this.original = original;
    }

    /** Opens {@code path}, through this view if its format is recent. */
    static HdfFile openFile(Path path) {
        HdfFile file = new HdfFile(path);
        HdfBackingStorage storage = file.getHdfBackingStorage();
        if (storage.getSuperblock().getVersionOfSuperblock() < MIN_SUPERBLOCK_VERSION) {
            return file;
        }
        try {
            return new HdfFile(new DowngradingChannel(storage), path.toUri());
        } catch (RuntimeException failure) {
            file.close();
            throw failure;
        }
    }

    @Override
    public int read(ByteBuffer target) throws IOException {
        int start = target.position();
        int count = original.getFileChannel().read(target, position);
        if (count == PREFIX_BYTES && target.slice(start, SIGNATURE.limit()).equals(SIGNATURE)) {
            readHeader(position, target.get(start + SIGNATURE.limit()));
        }
        Map.Entry<Long, ByteBuffer> block = headerBlocks.floorEntry(position);
        if (count > 0
                && block != null
                && position + count <= block.getKey() + block.getValue().capacity()) {
            target.put(start, block.getValue(), (int) (position - block.getKey()), count);
        }
        position += Math.max(0, count);
        return count;
    }

    private void readHeader(long offset, int flags) {
        int lengthOffset = PREFIX_BYTES
                + ((flags & HAS_TIMES) == 0 ? 0 : 4 * Integer.BYTES)
                + ((flags & HAS_ATTRIBUTE_LIMITS) == 0 ? 0 : 2 * Short.BYTES);
        int lengthBytes = 1 << (flags & LENGTH_WIDTH_MASK);
        int messageBytes = Utils.readBytesAsUnsignedInt(readOriginal(offset + lengthOffset, lengthBytes), lengthBytes);
        int messagesOffset = lengthOffset + lengthBytes;
        readBlock(offset, messagesOffset + messageBytes + Integer.BYTES, messagesOffset, flags);
    }

    /** A block has a prefix, the messages from {@code messagesOffset} on, and a checksum. */
    private void readBlock(long offset, int length, int messagesOffset, int flags) {
        if (headerBlocks.containsKey(offset)) {
            return;
        }
        ByteBuffer block = readOriginal(offset, length);
        ChecksumUtils.validateChecksum(block);
        headerBlocks.put(offset, block);
        int end = length - Integer.BYTES;
        int prefixBytes = MESSAGE_PREFIX_BYTES + ((flags & HAS_CREATION_ORDER) == 0 ? 0 : Short.BYTES);
        for (int index = messagesOffset; index + prefixBytes <= end; index += prefixBytes + block.getChar(index + 1)) {
            ByteBuffer message =
                    block.slice(index + prefixBytes, block.getChar(index + 1)).order(ByteOrder.LITTLE_ENDIAN);
            if (block.get(index) == ObjectHeaderContinuationMessage.MESSAGE_TYPE) {
                long address = Utils.readBytesAsUnsignedLong(message, original.getSizeOfOffsets());
                int nextLength = Utils.readBytesAsUnsignedInt(message, original.getSizeOfLengths());
                readBlock(address + original.getUserBlockSize(), nextLength, CONTINUATION_PREFIX_BYTES, flags);
            } else {
                MessageVersions.downgrade(block.get(index), message);
            }
        }
        block.putInt(end, ChecksumUtils.checksum(block.slice(0, end)));
    }

    private ByteBuffer readOriginal(long offset, int length) {
        return original.readBufferFromAddress(offset - original.getUserBlockSize(), length);
    }

    @Override
    public long position() {
        return position;
    }

    @Override
    public SeekableByteChannel position(long newPosition) {
        position = newPosition;
        return this;
    }

    @Override
    public long size() {
        return original.size();
    }

    @Override
    public int write(ByteBuffer source) {
        throw new NonWritableChannelException();
    }

    @Override
    public SeekableByteChannel truncate(long size) {
        throw new NonWritableChannelException();
    }

    @Override
    public boolean isOpen() {
        return original.getFileChannel().isOpen();
    }

    @Override
    public void close() {
        original.close();
    }
}
