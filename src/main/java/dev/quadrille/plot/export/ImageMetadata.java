package dev.quadrille.plot.export;

import java.io.IOException;
import java.util.Map;
import javax.imageio.metadata.IIOMetadata;
import javax.imageio.metadata.IIOMetadataNode;

/** Builds ImageIO metadata in the native format of a writer. */
final class ImageMetadata {
    private ImageMetadata() {}

    static IIOMetadataNode createNode(String name, Map<String, String> attributes) {
        IIOMetadataNode node = new IIOMetadataNode(name);
        attributes.forEach(node::setAttribute);
        return node;
    }

    static void merge(IIOMetadata metadata, IIOMetadataNode node) throws IOException {
        IIOMetadataNode root = new IIOMetadataNode(metadata.getNativeMetadataFormatName());
        root.appendChild(node);
        metadata.mergeTree(metadata.getNativeMetadataFormatName(), root);
    }
}
