"""Theano Ops with C++ kernels: the CPU's fast path."""
