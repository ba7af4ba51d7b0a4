# The rules for objects, executables and test programs. `make V=1` shows the commands.

FAST_SOURCES := $(if $(filter 0,$(FAST_ARCH)),,$(wildcard kernels/*/*.cu)) src/gpu/fast_rungs.cpp
EMULATED_FAST_SOURCES := $(wildcard kernels/tuned/*.cu)

WITHOUT_GPU := $(call objects,src/product/kernel_table.cpp src/harness/without_cuda.cpp)

# What every program links: the harness, the emulator, and the kernels as the host runs them.
HOST_OBJECTS := $(COMMON) \
  $(call objects,$(addprefix src/,emulator profile harness checking/cpu_device.cpp checking/mistakes)) \
  $(EMULATED_FAST_SOURCES:%=$(HOST_OBJ)/emulated/%.o) $(HOST_COPIES)
# The slowest to compile come first, so that the other cores are not left idle at the end.
GPU_OBJECTS := $(FAST_SOURCES:%=$(FAST_OBJ)/%.o) \
  $(patsubst %,$(OBJ)/%.o,$(wildcard src/gpu/*.cu) src/gpu src/product/kernel_table.cpp) $(GPU_COPIES)
OBJECTS := $(if $(NVCC),$(GPU_OBJECTS),$(WITHOUT_GPU)) $(HOST_OBJECTS) $(OBJ)/ptxas_report.o

# What matmul-lab and the unit tests add. Nothing that measures uses these.
ANALYSIS_OBJECTS := $(call objects,src/report)
WITHOUT_NVCC := $(WITHOUT_GPU) $(HOST_OBJECTS) $(HOST_OBJ)/ptxas_report.o $(HOST_OBJ)/without_main.o

# --- Objects

$(HOST_OBJ)/block_sizes.h:
	@$(call atomically,echo '#define BLOCK_SIZES $(subst $(space),$(comma),$(BLOCKS))' >"$$tmp")

$(HOST_OBJ)/src/harness.o: $(HOST_OBJ)/block_sizes.h
$(HOST_OBJ)/src/harness.o: OWN_FLAGS += -I$(HOST_OBJ)

# Half of a test file's time would go on GoogleTest's header, so that is compiled once.
TEST_FLAGS := -O0 -Isrc/emulator/include -Wno-unknown-pragmas
TEST_PRELUDE := $(HOST_OBJ)/tests/prelude.h
UNIT_OBJECTS := $(patsubst %,$(HOST_OBJ)/%.o,$(wildcard tests/unit/*.cpp))
$(UNIT_OBJECTS): OWN_FLAGS := $(TEST_FLAGS) -include $(TEST_PRELUDE)
$(UNIT_OBJECTS): | $(TEST_PRELUDE).gch

$(TEST_PRELUDE):
	@$(call atomically,printf '#include <%s>\n' gtest/gtest.h filesystem fstream random >"$$tmp")

$(TEST_PRELUDE).gch: $(TEST_PRELUDE)
	@$(call atomically,$(CXX) $(HOST_FLAGS) $(TEST_FLAGS) -x c++-header -c $< -o "$$tmp")

$(OBJ)/%.cpp.o: %.cpp
	$(call compile,$(CXX) $(HOST_FLAGS) $(if $(NVCC),-DWITH_CUDA $(CUDA_INCLUDES)))

$(OBJ)/src/%.cu.o: src/%.cu
	$(call compile,$(NVCC) $(NVCCFLAGS) $(GENCODE))

$(OBJ)/tests/%.cu.o: tests/%.cu
	$(call compile,$(NVCC) $(NVCCFLAGS) $(GENCODE))

$(FAST_OBJ)/src/gpu/fast_rungs.cpp.o: src/gpu/fast_rungs.cpp
	$(call compile,$(CXX) $(HOST_FLAGS) $(CUDA_INCLUDES) $(FAST_ARCH:%=-DFAST_ARCH=%))

$(FAST_OBJ)/kernels/%.cu.o: kernels/%.cu
	$(call compile,$(NVCC) $(NVCCFLAGS) $(GENCODE_FAST))

$(FAST_OBJ)/kernels/tensor/%.cu.o: kernels/tensor/%.cu
	$(call compile,$(NVCC) $(NVCCFLAGS) $(or $(GENCODE_TENSOR),$(GENCODE_OLDEST)))

MAIN_COMPILER = $(if $(NVCC),$(NVCC) $(NVCCFLAGS) $(GENCODE_OLDEST),$(HOST_MAIN_COMPILER))
HOST_MAIN_COMPILER = $(CXX) $(HOST_FLAGS) $(AS_EMULATED) -include src/emulator/include/cuda_runtime.h

$(EXECUTABLES:$(BIN)/%=$(OBJ)/%.o): $(OBJ)/matmul%.o: matmul.cu
	$(call compile,$(MAIN_COMPILER) -DBLOCK_SIZE=$(*:0%=%))

# --- Executables

# Left to find the repository itself, git refuses one that another account owns. Whoever runs this
# Makefile trusts its folder already.
DESCRIBE := git $(if $(wildcard .git),--git-dir=.git) describe --always --dirty
REVISION := $(or $(shell { cat scripts/REVISION || $(DESCRIBE); } 2>/dev/null | tr -cd 'A-Za-z0-9._+/-'),unknown)
STAMP := matmul-build:$(CONFIGURATION)$(FAST_ARCH:%=-for-%):$(REVISION):
STAMP_OBJECT := $(OBJ)/stamp-$(firstword $(shell echo '$(REVISION) $(CHOICE)' | cksum)).o

$(STAMP_OBJECT): src/harness/build_stamp.cpp
	@$(call atomically,$(CXX) $(HOST_FLAGS) -DREVISION='"$(REVISION)"' \
	  -DBUILD_STAMP='"$(STAMP) matmul-choice:$(CHOICE)"' -c $< -o "$$tmp")

KEPT := $(if $(and $(NVCC_IS_MISSING),$(EXISTING)),$(shell grep -laF matmul-build:gpu $(EXISTING)))
BUILT_OTHERWISE := $(if $(EXISTING),$(shell grep -LaF '$(STAMP)' $(EXISTING)))
# Going back to earlier block sizes must link one executable again, to be the newest record.
BUILT_OTHERWISE += $(if $(filter-out $(EXECUTABLES),$(RECORD)),$(firstword $(EXECUTABLES)))

.PHONY: always
$(filter-out $(KEPT),$(BUILT_OTHERWISE)): always

$(filter-out $(KEPT),$(EXECUTABLES)): $(BIN)/%: $(OBJECTS) $(OBJ)/%.o $(STAMP_OBJECT)
	$(call quietly,link) $(call atomically,$(CXX) $(filter %.o,$^) $(CUDA_LIBS) $(LDFLAGS) -o "$$tmp")

# A host that merely lacks nvcc leaves a GPU build alone: the rest of the lab is using it.
$(KEPT): matmul.cu $(wildcard kernels/*.cu kernels/*/*)
	@echo "$@ is older than $<, or than a kernel, but this host has no nvcc, so the GPU build is kept." \
	  "Run make where nvcc is, or replace it with: make NVCC=" >&2

# --- The analysis program. It needs no nvcc; scripts/matmul-lab builds it when it is needed.

# In this order the slowest object starts first, and quick ones are left for the end.
all: $(ANALYSIS_OBJECTS) $(EXECUTABLES) $(BUILD)/matmul-lab

$(HOST_OBJ)/matmul-lab: $(filter-out %/without_main.o,$(WITHOUT_NVCC)) $(ANALYSIS_OBJECTS) \
    $(call objects,src/commands/grid.cpp src/commands/main.cpp no_stamp)
	$(call quietly,link) $(call atomically,$(CXX) $^ $(LDFLAGS) -o "$$tmp")

$(HOST_OBJ)/no_stamp.o: src/harness/build_stamp.cpp
	$(call compile,$(CXX) $(HOST_FLAGS) -DREVISION='""' -DBUILD_STAMP='""')

# --- Test programs. They need matmul.cu's grid and launch, but have a main of their own.

GTEST_LIBS := -lgtest_main -lgtest -pthread
WITHOUT_MAIN := -DBLOCK_SIZE=16 -Dmain=matmul_main

$(HOST_OBJ)/without_main.o: matmul.cu
	$(call compile,$(HOST_MAIN_COMPILER) $(WITHOUT_MAIN))

$(OBJ)/without_main.o: matmul.cu
	$(call compile,$(MAIN_COMPILER) $(WITHOUT_MAIN))

# TESTS=FILES links only those, which is quicker while working on one part.
TESTS ?= $(wildcard tests/unit/*.cpp)
$(HOST_OBJ)/unit_tests: $(TESTS:%=$(HOST_OBJ)/%.o) $(ANALYSIS_OBJECTS) $(WITHOUT_NVCC) $(HOST_OBJ)/no_stamp.o always
	$(call quietly,link) $(call atomically,$(CXX) $(filter %.o,$^) $(GTEST_LIBS) $(LDFLAGS) -o "$$tmp")

$(OBJ)/gpu_tests: $(patsubst %,$(OBJ)/%.o,$(wildcard tests/gpu/*.cpp $(if $(NVCC),tests/gpu/*.cu)) without_main) \
    $(OBJECTS) $(STAMP_OBJECT)
	$(call quietly,link) $(call atomically,$(CXX) $^ $(GTEST_LIBS) $(CUDA_LIBS) $(LDFLAGS) -o "$$tmp")

.PHONY: unit-tests gpu-tests
unit-tests: $(BUILD)/unit_tests
gpu-tests: $(BUILD)/gpu_tests

# By content, not by date: the one asked for may be older than the one in place.
$(BUILD)/matmul-lab: $(if $(shell cmp -s $(HOST_OBJ)/matmul-lab $(BUILD)/matmul-lab || echo differs),always)
$(BUILD)/matmul-lab: $(HOST_OBJ)/matmul-lab
$(BUILD)/unit_tests: $(HOST_OBJ)/unit_tests
$(BUILD)/gpu_tests: $(OBJ)/gpu_tests always
$(BUILD)/gpu_tests $(BUILD)/unit_tests $(BUILD)/matmul-lab:
	@$(call atomically,cp $(filter-out always,$^) "$$tmp")

-include $(shell find $(OBJ) $(HOST_OBJ) -name '*.o.d' 2>/dev/null)
