# cpu-nvcc, which builds any CUDA program for the CPU emulator. docs/emulator.md describes it.

# This folder holds all that it needs, and is what `make install` copies.
EMULATOR := $(HOST_OBJ)/emulator
CPU_NVCC := $(EMULATOR)/cpu-nvcc
CUDA_HEADERS := $(shell find src/emulator/include -type f)
EMULATOR_FILES := $(CPU_NVCC) $(EMULATOR)/runtime.o $(CUDA_HEADERS:src/emulator/%=$(EMULATOR)/%)

# What cpu-nvcc --profile links in place of runtime.o.
PROFILER := $(EMULATOR)/profiler.o

# The lab's own kernels go through the same front end.
FRONT_END := $(COMMON) $(call objects,src/emulator src/emulator/compiler)
RUNTIME := $(COMMON) $(call objects,src/emulator $(filter src/emulator/runtime/%,$(APART)) src/emulator/runtime)

$(call objects,src/emulator/compiler/driver/main.cpp): OWN_FLAGS += -DHOST_COMPILER='"$(CXX)"'
$(CPU_NVCC): $(FRONT_END) $(call objects,src/emulator/compiler/driver src/emulator/compiler/driver/main.cpp)
	$(call quietly,link) $(call atomically,$(CXX) $^ $(LDFLAGS) -o "$$tmp")

# One object, whose own helpers are hidden: a program may have a split() or a format() too. Linked
# in this order, the optimised copies of the standard library's templates are the ones kept.
$(EMULATOR)/runtime.o $(PROFILER): $(RUNTIME)
	$(call quietly,link) $(call atomically,$(CXX) -r -nostdlib -Wl$(comma)--force-group-allocation \
	  $^ -o "$$tmp" && \
	  objcopy --wildcard $(foreach name,cuda* cpu_nvcc_* __* _ZN8emulator* malloc calloc realloc free,-G '$(name)') \
	    -W '_ZZNSt*' -W '_ZSt*' "$$tmp")

$(PROFILER): $(call objects,src/profile src/profile/program)

$(EMULATOR)/include/%: src/emulator/include/%
	@$(call atomically,cp $< "$$tmp")

$(call as_text,FILE ARGS NVCCOPTIONS PROFILE CARD)
ifeq ($(MAKELEVEL)$(words $(MAKECMDGOALS))$(filter-out emulate emulator,$(MAKECMDGOALS)),01)
  MAKEFLAGS += -j$(shell nproc)
endif

.PHONY: emulator emulate
emulator: $(BUILD)/emulator
$(BUILD)/emulator: $(EMULATOR_FILES) $(PROFILER) always
	@ln -sfn $(EMULATOR:$(BUILD)/%=%) $@

emulate: $(EMULATOR_FILES) $(if $(filter-out 0,$(value PROFILE)),$(PROFILER)) ## run FILE=mine.cu, a whole program, with no GPU (ARGS=..., PROFILE=1, CARD=T4)
	@NVCC='$(NVCC)' scripts/emulate.sh $(CPU_NVCC)
