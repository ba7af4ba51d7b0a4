# The main job.

TOOLS_DIR ?= $(abspath $(BUILD))/tools

# A gnuplot that `make lab` fetched from conda-forge also serves `make report` and `make bench`.
$(call as_text,TOOLS_DIR)
export PATH := $(value PATH):$(TOOLS_DIR)/bin

# Every core, unless the user chose a number.
PARALLEL = $(if $(filter -j%,$(MAKEFLAGS)),,-j$$(nproc))

.PHONY: lab

lab: ## install gnuplot if need be, build, sweep, plot, and write the report
	@+MAKE='$(MAKE)' scripts/lab.sh $(PARALLEL)
