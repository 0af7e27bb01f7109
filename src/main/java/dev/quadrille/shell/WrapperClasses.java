package dev.quadrille.shell;

import java.lang.classfile.ClassModel;
import java.lang.classfile.constantpool.ClassEntry;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Identifies the wrapper classes in which JShell declares top-level variables and methods as static members. */
final class WrapperClasses {
    /** Overloads that call each other share a wrapper, whose name joins their ids. */
    private static final Pattern CLASS_NAME = Pattern.compile("REPL[/.]\\$JShell\\$\\d+[A-Z]*(?:_\\d+[A-Z]*)*");

    private WrapperClasses() {}

    static boolean isWrapper(ClassEntry type) {
        return CLASS_NAME.matcher(type.asInternalName()).matches();
    }

    /** Whether {@code methodName} is an entry point that JShell generated, as opposed to a user method. */
    static boolean isEntryPoint(String methodName) {
        return methodName.startsWith("do_it$");
    }

    /** Returns the binary name of the wrapper that is or encloses the class; any other name is returned as it is. */
    static String getTopLevelClassName(String className) {
        Matcher wrapper = CLASS_NAME.matcher(className);
        return wrapper.lookingAt() ? wrapper.group() : className;
    }

    /** Returns {@code text} with the user's classes named as they were declared. */
    static String removeWrapperNames(String text) {
        return text.replaceAll(CLASS_NAME.pattern() + "[$.]", "");
    }

    static String getBinaryName(ClassModel type) {
        return type.thisClass().asInternalName().replace('/', '.');
    }
}
