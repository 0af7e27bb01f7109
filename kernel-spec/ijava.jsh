// Tables and inline plots in the stock IJava kernel. It is read after startup.jsh.
// IJava has functions of these two names too, and a single import wins over those of a whole class.
import static dev.quadrille.Workbench.display;
import static dev.quadrille.Workbench.updateDisplay;

{
    var kernel = io.github.spencerpark.ijava.runtime.Kernel.getKernelInstance();
    for (Class<?> type : dev.quadrille.display.RichDisplay.richTypes()) {
        kernel.getRenderer().createRegistration(type).preferring("text/plain").register((value, context) -> {
            var rendering = dev.quadrille.display.RichDisplay.render(value);
            rendering.data().forEach(context.getOutputContainer()::putData);
            rendering.metadata().forEach(context.getOutputContainer()::putMetaData);
        });
    }
    dev.quadrille.session.Output.install(new dev.quadrille.session.Output() {
        public void print(String text) {
            System.out.println(text);
        }

        public void show(Object value) {
            System.out.flush();
            kernel.display(kernel.getRenderer().render(value));
        }
    });
}
