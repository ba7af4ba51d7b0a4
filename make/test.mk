# Tests and lint. docs/developing.md describes them.

TOOLS_DIR ?= $(abspath $(BUILD))/tools
export TOOLS_DIR

# Tests that need one of these are counted as skipped without it. OPTIONAL_TOOLS= installs none.
OPTIONAL_TOOLS ?= mawk german-locale node chromium git ip ps tcsh ssh sshd munge sbatch \
                  slurmctld slurmd gnuplot6 cuda12 cuobjdump gcc9

# Every core, unless the user chose a number.
PARALLEL = $(if $(filter -j%,$(MAKEFLAGS)),,-j$$(getconf _NPROCESSORS_ONLN))

# $(call build_for_tests,TARGETS,TARGETS THAT NEED GOOGLETEST): without GoogleTest, all else is
# still built and run, and tests/run.sh ends by saying how to get it.
build_for_tests = eval "$$(scripts/tools.sh --env)" && \
  $(MAKE) --no-print-directory $(PARALLEL) $(1) $$(scripts/tools.sh --has googletest && echo $(2))

.PHONY: test test-gpu lint lint-tools

test: ## install missing test tools, build, and run every test
	@scripts/tools.sh gnuplot bats googletest || true
	@scripts/tools.sh --optional $(OPTIONAL_TOOLS)
	@+$(call build_for_tests,all $(if $(NVCC),homework-programs),unit-tests gpu-tests)
	@BUILD='$(BUILD)' tests/run.sh

test-gpu: ## run the GPU tests alone (needs no gnuplot, bats or network)
	@+$(call build_for_tests,all $(if $(NVCC),homework-programs),gpu-tests)
	@BUILD='$(BUILD)' tests/run.sh gpu

lint-tools:
	@scripts/tools.sh clang-format clang-tidy shellcheck tsc googletest || true

lint: lint-tools ## check all code with clang-format, clang-tidy, shellcheck and tsc
	@NVCC='$(NVCC)' scripts/lint.sh
