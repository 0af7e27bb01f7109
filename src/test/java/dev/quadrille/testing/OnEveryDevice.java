package dev.quadrille.testing;

import dev.quadrille.session.Session;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.TestTemplate;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.Extension;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContextProvider;
import org.junit.platform.commons.support.AnnotationSupport;

/** Replaces {@code @Test}: runs the test once for each of {@link Devices#listNames}, with that device as the default. */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@TestTemplate
@ExtendWith(OnEveryDevice.InvocationProvider.class)
public @interface OnEveryDevice {
    /**
     * Whether the test has so many kernels that an OpenCL driver takes minutes to compile them. It then runs on
     * {@code opencl} only if the system property {@code quadrille.exhaustive} is true.
     */
    boolean hasManyKernels() default false;

    /** Provides one invocation for each device. */
    final class InvocationProvider implements TestTemplateInvocationContextProvider {
        @Override
        public boolean supportsTestTemplate(ExtensionContext context) {
            return true;
        }

        @Override
        public Stream<TestTemplateInvocationContext> provideTestTemplateInvocationContexts(ExtensionContext context) {
            boolean skipsOpenCl = !Boolean.getBoolean("quadrille.exhaustive")
                    && AnnotationSupport.findAnnotation(context.getElement(), OnEveryDevice.class)
                            .orElseThrow()
                            .hasManyKernels();
            return Devices.listNames().stream()
                    .filter(name -> !(skipsOpenCl && name.equals("opencl")))
                    .map(DeviceInvocation::new);
        }
    }

    /** One invocation, which sets the default device and restores the previous one afterwards. */
    record DeviceInvocation(String device) implements TestTemplateInvocationContext, BeforeEachCallback {
        @Override
        public String getDisplayName(int invocationIndex) {
            return device;
        }

        @Override
        public List<Extension> getAdditionalExtensions() {
            return List.of(this);
        }

        @Override
        public void beforeEach(ExtensionContext context) {
            String previousName = Devices.switchTo(device);
            AutoCloseable restoreDevice = () -> Session.current().use(previousName);
            context.getStore(ExtensionContext.Namespace.create(DeviceInvocation.class))
                    .put(device, restoreDevice);
        }
    }
}
