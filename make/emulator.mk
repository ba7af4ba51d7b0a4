# cpu-nvcc, which builds any CUDA program for the CPU emulator. docs/emulator.md describes it.

compiled = $(patsubst %,$(HOST_OBJ)/%.o,$(wildcard $(1:%=src/%.cpp)))

# This folder holds all that it needs, and is what `make install` copies.
EMULATOR := $(HOST_OBJ)/emulator
CPU_NVCC := $(EMULATOR)/cpu-nvcc
CUDA_HEADERS := $(shell find src/emulator/include -type f)
EMULATOR_FILES := $(CPU_NVCC) $(EMULATOR)/runtime.o $(CUDA_HEADERS:src/emulator/%=$(EMULATOR)/%)

# The lab's own kernels go through the same front end, but need none of what makes a program.
FOR_PROGRAMS := $(call compiled,$(addprefix emulator/compiler/,main command_line linking real_nvcc translation))
FRONT_END := $(filter-out $(FOR_PROGRAMS),$(call compiled,emulator/compiler/* common/* \
  $(addprefix emulator/,lacks source_lines verdict)))
RUNTIME := $(call compiled,emulator/runtime/* emulator/* common/*)

# Little of it runs for long.
$(call compiled,emulator/compiler/* emulator/runtime/*): OWN_FLAGS := -O0
$(call compiled,emulator/compiler/assembly emulator/runtime/grid): OWN_FLAGS := -Og
$(call compiled,emulator/runtime/store_checks emulator/runtime/footprint emulator/runtime/host_heap): OWN_FLAGS :=
$(call compiled,emulator/compiler/main): OWN_FLAGS := -O0 -DHOST_COMPILER='"$(CXX)"'

$(CPU_NVCC): $(FOR_PROGRAMS) $(FRONT_END) $(call compiled,emulator/ptxas_report)
	$(call quietly,link) $(call atomically,$(CXX) $^ $(LDFLAGS) -o "$$tmp")

# One object, whose own helpers are hidden: a program may have a split() or a format() too. Linked
# in this order, the optimised copies of the standard library's templates are the ones kept.
$(EMULATOR)/runtime.o: $(RUNTIME)
	$(call quietly,link) $(call atomically,$(CXX) -r -nostdlib -Wl$(comma)--force-group-allocation \
	  $(call compiled,emulator/* common/* emulator/runtime/*) -o "$$tmp" && \
	  objcopy --wildcard $(foreach name,cuda* cpu_nvcc_* __* _ZN8emulator* malloc calloc realloc free,-G '$(name)') \
	    -W '_ZZNSt*' -W '_ZSt*' "$$tmp")

$(EMULATOR)/include/%: src/emulator/include/%
	@$(call atomically,cp $< "$$tmp")

$(call as_text,FILE ARGS NVCCOPTIONS)
ifeq ($(MAKELEVEL)$(words $(MAKECMDGOALS))$(filter-out emulate emulator,$(MAKECMDGOALS)),01)
  MAKEFLAGS += -j$(shell nproc)
endif

.PHONY: emulator emulate
emulator: $(BUILD)/emulator
$(BUILD)/emulator: $(EMULATOR_FILES) always
	@ln -sfn $(EMULATOR:$(BUILD)/%=%) $@

emulate: emulator ## build FILE=mine.cu, a whole program, for the CPU emulator, and run it with ARGS=...
	@NVCC='$(NVCC)' scripts/emulate.sh $(CPU_NVCC)
