package dev.quadrille.io.hdf5;

import io.jhdf.exceptions.HdfException;
import io.jhdf.object.datatype.DataType;
import io.jhdf.object.message.AttributeMessage;
import io.jhdf.object.message.DataLayoutMessage;
import io.jhdf.object.message.DataTypeMessage;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Lowers the versions in object header messages to those that jHDF accepts. Under {@code libver="latest"}, HDF5 1.12
 * and later write higher version numbers, also where the encoding has not changed.
 */
final class MessageVersions {
    private static final int MAX_DATATYPE_VERSION = 3;

    /** Versions 4 and 5 only add classes of datatype: new references and complex numbers. */
    private static final int MAX_COMPATIBLE_DATATYPE_VERSION = 5;

    private static final byte MAX_LAYOUT_VERSION = 4;

    /** Version 5 only widens the chunk sizes in an index, whose header states their width. */
    private static final byte COMPATIBLE_LAYOUT_VERSION = 5;

    private static final int ATTRIBUTE_VERSION = 3;
    private static final int ATTRIBUTE_NAME_LENGTH_OFFSET = 2;
    private static final int ATTRIBUTE_NAME_OFFSET = 9;

    private MessageVersions() {}

    /** Changes {@code message}, whose type number is {@code type}, in place. */
    static void downgrade(int type, ByteBuffer message) {
        if (type == DataTypeMessage.MESSAGE_TYPE) {
            downgradeDatatype(message, 0);
        } else if (type == DataLayoutMessage.MESSAGE_TYPE && message.get(0) == COMPATIBLE_LAYOUT_VERSION) {
            message.put(0, MAX_LAYOUT_VERSION);
        } else if (type == AttributeMessage.MESSAGE_TYPE
                && message.get(0) == ATTRIBUTE_VERSION
                && message.get(1) == 0) {
            downgradeDatatype(message, ATTRIBUTE_NAME_OFFSET + message.getChar(ATTRIBUTE_NAME_LENGTH_OFFSET));
        }
    }

    /** Datatypes nest. jHDF stops after the byte with a version that it rejects, which locates each in turn. */
    private static void downgradeDatatype(ByteBuffer message, int offset) {
        while (true) {
            try {
                DataType.readDataType(message.order(ByteOrder.LITTLE_ENDIAN).position(offset));
                return;
            } catch (HdfException failure) {
                int index = message.position() - 1;
                int version = (message.get(index) & 0xff) >> 4;
                if (!String.valueOf(failure.getMessage()).startsWith("Unrecognized datatype version")
                        || version <= MAX_DATATYPE_VERSION
                        || version > MAX_COMPATIBLE_DATATYPE_VERSION) {
                    return;
                }
                message.put(index, (byte) (MAX_DATATYPE_VERSION << 4 | (message.get(index) & 0xf)));
            }
        }
    }
}
