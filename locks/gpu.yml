# pygpu is not on PyPI. `make gpu-env` creates this environment, then adds train.txt to it with pip.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.10
  - pygpu=0.7.6
  - numpy=1.23.5
  - scipy=1.11.4
  - pip
  # The driver must be at least as new as NVRTC, so this is the oldest CUDA 12. It knows cards up to the H100.
  - cuda-nvrtc=12.0.76
  - libcublas=12.0.1.189
