# Tests and lint. docs/developing.md describes them.

# Tests that need one of these are counted as skipped without it. OPTIONAL_TOOLS= installs none.
OPTIONAL_TOOLS ?= german-locale node chromium git zip unzip ip ps tcsh ssh sshd munge sbatch \
                  slurmctld slurmd gnuplot6 cuda12 cuobjdump gcc9 jupyter-nbconvert
SUITES ?= unit gpu cli slow

# Without GoogleTest, all else is still built and run, and tests/run.sh ends by saying how to get
# it. SANITIZE=1 is for the unit tests alone, which then need a build of their own.
SUBMAKE = eval "$$(scripts/tools.sh --env)" && $(MAKE) --no-print-directory $(PARALLEL)
with_googletest = { ! scripts/tools.sh --has googletest || $(SUBMAKE) $(1); }
BUILD_UNIT = $(SUBMAKE) SANITIZE= all && $(call with_googletest,unit-tests)
BUILD_GPU = $(SUBMAKE) SANITIZE= all $(if $(NVCC),homework-programs) && \
  $(call with_googletest,SANITIZE= gpu-tests)
HAS_GPU = ! $(firstword $(EXECUTABLES)) --describe 2>/dev/null | grep -q 'emulated: yes'

.PHONY: test test-all test-gpu lint lint-tools

test: ### the quick suite: unit tests, the core commands, and the GPU tests if there is a GPU
	@scripts/tools.sh gnuplot bats googletest || true
	@+$(BUILD_UNIT)
	@+if $(HAS_GPU); then $(BUILD_GPU); else echo 'There is no GPU, so its tests are left out.'; fi
	@BUILD=$(BUILD) tests/run.sh unit $$($(HAS_GPU) && echo gpu) cli

test-all: #### that, and the tests that install and need servers, a browser and older compilers
	@scripts/tools.sh gnuplot bats googletest || true
	@scripts/tools.sh --optional $(OPTIONAL_TOOLS)
	@+$(if $(filter unit,$(SUITES)),$(BUILD_UNIT) &&) $(BUILD_GPU)
	@BUILD=$(BUILD) tests/run.sh $(SUITES)

test-gpu: #### the GPU tests alone (needs no gnuplot, bats or network)
	@+$(BUILD_GPU)
	@BUILD=$(BUILD) tests/run.sh gpu

lint-tools:
	@scripts/tools.sh clang-format clang-tidy shellcheck tsc googletest || true

lint: lint-tools #### check all code with clang-format, clang-tidy, shellcheck and tsc
	@NVCC='$(NVCC)' scripts/lint.sh
