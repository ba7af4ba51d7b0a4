# `make` builds matmul08, matmul16 and matmul32; `make help` lists the rest.
#
#   NVCC=PATH   the toolkit to use; NVCC= builds for the CPU emulator alone
#   CXX=PATH    the host compiler, for nvcc too
#   ARCH=LIST   compute capabilities, such as "50 61"; by default every generation that nvcc knows
#   BLOCKS=LIST block sizes, one executable each

SHELL := bash

ifneq ($(shell uname -s),Linux)
  $(error This lab builds on Linux only. Use a Linux machine, WSL2 or the notebook: see README.md)
endif
ifneq ($(filter 1.% 2.% 3.% 4.0.% 4.1.% 4.2.% 4.3.%,$(shell echo $$BASH_VERSION)),)
  $(error This lab needs Bash 4.4 or later, and this is $(shell echo $$BASH_VERSION). Put a newer one first on PATH)
endif

MAKEFLAGS += --no-builtin-rules
.DEFAULT_GOAL := all

# A plain `make` uses several cores. A -j on the command line still wins.
ifeq ($(MAKELEVEL)$(MAKECMDGOALS),0)
  MAKEFLAGS += -j$(firstword $(filter 1 2 3 4 5 6 7,$(shell nproc)) 8)
endif

BLOCKS := 8 16 32
BUILD ?= build
BIN := .

FIRST_PARTS := make/toolchain.mk make/folders.mk make/emulator.mk make/kernels.mk
LAST_PARTS := make/build.mk $(wildcard make/experiments.mk)
include $(FIRST_PARTS)
include $(filter-out $(FIRST_PARTS) $(LAST_PARTS),$(wildcard make/*.mk))
include $(LAST_PARTS)

.PHONY: all bench clean help

all: $(EXECUTABLES) ## build the executables and build/matmul-lab (the default)

bench: all ### time every kernel beside cuBLAS, and plot the ladder
	@MATMUL_BIN='$(BIN)' scripts/bench.sh

clean: ## remove what make built; never touches data/
	rm -rf $(BUILD) $(BIN)/matmul[0-9][0-9] $(EXECUTABLES:=.??????)

# After a target, ## makes it a student's, ### an instructor's, and #### one for research.
HELP_ORDER := Makefile $(addprefix make/,lab.mk report.mk kernels.mk emulator.mk)
HELP_ORDER += $(filter-out $(HELP_ORDER),$(sort $(wildcard make/*.mk)))
listed = sed -n 's/^\([a-z0-9][^:\#]*\):.* $(1) \(.*\)/\1 \2/p' $(HELP_ORDER) | \
  while read -r target text; do printf '  make %-17s %s\n' "$$target" "$$text"; done

help: ## list these targets
	@echo 'For students:' && $(call listed,##)
ifneq ($(wildcard docs/instructors.md),)
	@echo && echo 'For instructors:' && $(call listed,###)
	@echo && $(if $(ALL),echo 'For research and development:' && $(call listed,####),\
	  echo 'For research and development: make help ALL=1')
endif
	@echo && sed -n 's/^#   /  /p' Makefile
