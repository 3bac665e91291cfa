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
