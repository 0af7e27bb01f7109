/**
 * Autotuning of the templates' parameters.
 *
 * <p>A class of similar shapes comes in; its default or fastest setting goes out, and is cached on disk.
 */
@NullMarked
package dev.quadrille.device.gpu.tuning;

import org.jspecify.annotations.NullMarked;
