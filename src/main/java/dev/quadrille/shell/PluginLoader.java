package dev.quadrille.shell;

import com.sun.source.util.Plugin;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLStreamHandler;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;

/** Provides {@link ImportPruner} to javac from memory. javac would otherwise search every jar in each compilation. */
final class PluginLoader extends ClassLoader {
    static final PluginLoader INSTANCE = new PluginLoader();

    private static final URI PROVIDER_LIST = URI.create("memory:plugins");

    private PluginLoader() {
        super(PluginLoader.class.getClassLoader());
    }

    @Override
    public Enumeration<URL> getResources(String name) throws IOException {
        boolean providesPlugin = name.endsWith(Plugin.class.getName()) && ImportPruner.isEnabled();
        return Collections.enumeration(
                providesPlugin ? List.of(URL.of(PROVIDER_LIST, new ProviderListHandler())) : List.of());
    }

    private static final class ProviderListHandler extends URLStreamHandler {
        @Override
        protected URLConnection openConnection(URL url) {
            return new URLConnection(url) {
                @Override
                public void connect() {}

                @Override
                public InputStream getInputStream() {
                    return new ByteArrayInputStream(ImportPruner.class.getName().getBytes(StandardCharsets.UTF_8));
                }
            };
        }
    }
}
