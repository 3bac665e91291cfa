# Every target does its own set-up. Results go to $(OUT), and never over the committed ones.
OUT ?= output
DEVICE ?= cpu
SEEDS ?= 5
VENV := .venv
GPU_ENV := .venv-gpu
BASELINES := .venv-baselines
TORCH := .venv-torch
START := experiments/bundled_model/start.onnx
WORKERS := .venv-workers
PYTHON := $(VENV)/bin/python
PIP := -m pip --disable-pip-version-check install --quiet
CONDA ?= $(firstword $(foreach tool,micromamba mamba conda,$(shell command -v $(tool))))
export CHROMIUM ?= $(firstword $(foreach tool,chromium chromium-browser google-chrome,$(shell command -v $(tool))))

ifneq ($(wildcard ../shared/corpora),)
export DIACRITIZER_CORPORA ?= $(abspath ../shared/corpora)
endif
ifeq ($(DEVICE),cpu)
TRAINING := $(VENV)
else
TRAINING := $(GPU_ENV)
endif

.PHONY: install demo test reproduce learning-rates sweep model usual-readings notebooks benchmark benchmark-training benchmark-baselines \
	benchmark-rivals benchmark-model benchmark-fine-tuning benchmark-interfaces benchmark-scaling benchmark-documents gpu-env test-gpu test-kernels test-workers test-package compiler \
	browser benchmark-server
.NOTPARALLEL:
.DELETE_ON_ERROR:

install: $(VENV)/.ready

demo: $(VENV)/.ready
	$(PYTHON) -m experiments.papers.demo $(OUT)/demo

test: browser $(VENV)/.ready
	$(PYTHON) -m ruff check .
	$(PYTHON) -m ruff format --check .
	$(PYTHON) -m mypy
	$(PYTHON) -m pytest -n 2 --dist loadgroup

reproduce: $(TRAINING)/.ready
	$(TRAINING)/bin/python -m experiments.papers.reproduce $(OUT)/reproduce-$(DEVICE) --device $(DEVICE) --seeds $(SEEDS)

learning-rates: $(TRAINING)/.ready
	$(TRAINING)/bin/python -m experiments.papers.sweeps learning_rates $(OUT) --device $(DEVICE)

sweep: $(TRAINING)/.ready
	$(TRAINING)/bin/python -m experiments.papers.sweeps sweep $(OUT) --device $(DEVICE)

model: $(TRAINING)/.ready $(START)
	$(TRAINING)/bin/diacritizer train experiments/bundled_model/model.toml -o $(OUT)/model --resume --device $(DEVICE)

$(START):
	git show f171cf8:diacritizer/runtime/model.onnx > $@

usual-readings: $(VENV)/.ready
	$(PYTHON) -m experiments.bundled_model.usual_readings diacritizer/runtime/usual_readings.txt

notebooks: $(VENV)/.jupyter
	$(VENV)/bin/jupyter lab notebooks

benchmark: benchmark-training benchmark-baselines benchmark-model benchmark-fine-tuning benchmark-interfaces \
	benchmark-scaling benchmark-documents benchmark-server

benchmark-training: $(TRAINING)/.ready $(TORCH)/.ready
	$(TRAINING)/bin/python -m experiments.benchmarks.training_speed $(OUT)/benchmark --torch $(TORCH)/bin/python --device $(DEVICE)

benchmark-rivals: benchmark-baselines
benchmark-baselines: $(VENV)/.ready $(BASELINES)/.ready
	$(PYTHON) -m experiments.benchmarks.baselines $(OUT)/benchmark --baselines $(BASELINES)/bin/python

benchmark-model: $(VENV)/.ready
	$(PYTHON) -m experiments.bundled_model.checks $(OUT)/benchmark

benchmark-fine-tuning: $(VENV)/.ready
	$(PYTHON) -m experiments.bundled_model.fine_tuning $(OUT)/benchmark

benchmark-interfaces: $(VENV)/.ready
	$(PYTHON) -m experiments.benchmarks.interfaces $(OUT)/benchmark

benchmark-server: browser $(VENV)/.ready
	$(PYTHON) -m experiments.benchmarks.server $(OUT)/benchmark

benchmark-scaling: $(VENV)/.ready
	$(PYTHON) -m experiments.benchmarks.scaling $(OUT)/benchmark

benchmark-documents: $(VENV)/.ready
	$(PYTHON) -m experiments.benchmarks.documents $(OUT)/benchmark

gpu-env: $(GPU_ENV)/.ready

test-gpu: $(GPU_ENV)/.ready
	$(GPU_ENV)/bin/python -m pytest -m gpu -s tests/neural/test_gpu*.py

test-kernels: $(VENV)/.ready
	$(PYTHON) -m pytest -m kernels tests/neural/test_kernels.py

test-workers: $(WORKERS)/.ready
	$(WORKERS)/bin/python -m pytest -m workers tests/workers

test-package: compiler
	bash .ci/test-package

browser:
	@test -n "$(CHROMIUM)" || { echo "The page's tests need Chromium. Install it: 'apt-get install chromium' on Debian," \
		"'dnf install chromium' on Fedora. Or set CHROMIUM to the path of Chromium or Chrome." >&2; exit 1; }

compiler:
	@command -v g++ >/dev/null || { echo "Training needs g++. Install it: 'apt-get install g++' on Debian or Ubuntu," \
		"'dnf install gcc-c++' on Fedora, 'xcode-select --install' on macOS." >&2; exit 1; }

$(VENV)/.ready: locks/train.txt setup.py | compiler
	bash .ci/new-venv $(VENV) 3.11 3.10
	$(PYTHON) $(PIP) --no-deps -r locks/train.txt -e .
	touch $@

$(VENV)/.jupyter: locks/notebooks.txt $(VENV)/.ready
	$(PYTHON) $(PIP) --no-deps -r $<
	touch $@

$(BASELINES)/.ready: locks/baselines.txt
	bash .ci/new-venv $(BASELINES) 3.11 3.10
	$(BASELINES)/bin/python $(PIP) -r $<
	touch $@

$(TORCH)/.ready: locks/torch.txt
	bash .ci/new-venv $(TORCH) 3.11 3.10
	$(TORCH)/bin/python $(PIP) -r $<
	touch $@

$(WORKERS)/.ready: locks/workers.txt setup.py
	bash .ci/new-venv $(WORKERS) 3.11 3.12 3.13
	$(WORKERS)/bin/python $(PIP) -r $< -e .
	touch $@

$(GPU_ENV)/.ready: locks/gpu.yml locks/train.txt .ci/cuda-names | compiler
	@test -n "$(CONDA)" || { echo "pygpu comes from conda-forge. Install micromamba, mamba or conda." >&2; exit 1; }
	rm -rf $(GPU_ENV)
	$(CONDA) env create --yes --quiet --prefix $(abspath $(GPU_ENV)) --file $<
	$(GPU_ENV)/bin/python $(PIP) --no-deps -r locks/train.txt -e .
	bash .ci/cuda-names $(GPU_ENV)/lib/cuda-names libcuda.so.1 libnvrtc.so.12 libcublas.so.12
	touch $@
