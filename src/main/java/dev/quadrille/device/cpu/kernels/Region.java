package dev.quadrille.device.cpu.kernels;

/** A rectangle of an iteration space, with exclusive ends. */
record Region(long rowBegin, long rowEnd, long columnBegin, long columnEnd) {}
