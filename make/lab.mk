# The main job.

TOOLS_DIR ?= $(abspath $(BUILD))/tools

# A gnuplot that `make lab` fetched from conda-forge also serves `make report` and `make bench`.
$(call as_text,TOOLS_DIR)
export PATH := $(value PATH):$(TOOLS_DIR)/bin

# Every core, unless the user chose a number.
PARALLEL = $(if $(filter -j%,$(MAKEFLAGS)),,-j$$(nproc))

# A first build has the fast rungs for this machine's card alone: see src/gpu/fast_rungs.cpp. It has
# them for all if the toolkit does not know the card, or if another machine has built here before.
CARD_AT_HAND = $(if $(CARDS_HERE),$(filter $(subst $(space),+,$(CARDS_HERE)),$(KNOWN)),0)
FIRST_BUILD = $(if $(and $(NVCC),$(CARD_AT_HAND)),$(if $(ARCH),,$(if $(RECORD),\
  $(shell grep -aow 'FAST_ARCH=$(CARD_AT_HAND)' $(RECORD)),FAST_ARCH=$(CARD_AT_HAND))))

.PHONY: lab

lab: ## install gnuplot if need be, build, sweep, plot, and write the report
	@+MAKE='$(MAKE)' scripts/lab.sh $(PARALLEL) $(FIRST_BUILD)
