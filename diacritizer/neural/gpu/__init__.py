"""The fused layers on a GPU. The kernels are in libgpuarray's dialect, which compiles for CUDA and for OpenCL."""
