package dev.quadrille.formula;

/** A function, method, class or instance that a formula has created, and can call. */
interface PythonCallable {
    Object call(CallDispatcher dispatcher, CallArguments arguments);
}
