# The access checker's own test programs. Traced objects are linked last, so that the checker never
# runs on traced copies of the standard library's templates.

CHECKER_TESTS := $(HOST_OBJ)/tests/checker

$(HOST_OBJ)/traced/tests/%.o: tests/% $(HOST_OBJ)/kernel-compiler
	$(call compile,$(AS_TRACED))

WITH_CHECKER_TEST := $(if $(TESTS),$(filter %/checker_test.cpp,$(TESTS)),yes)
$(HOST_OBJ)/unit_tests: $(if $(WITH_CHECKER_TEST),$(HOST_OBJ)/traced/tests/checker/cases.cpp.o)
$(HOST_OBJ)/unit_tests: $(call objects,src/emulator/compiler src/product/compiler/kernel_form.cpp \
  src/emulator/runtime/footprint.cpp src/emulator/runtime/chosen_blocks.cpp \
  src/profile/program/block_choice.cpp)

# `make mutants SEED=2 MUTANTS=500` tries others. tests/slow/checker.bats runs the default.
SEED ?= 1
MUTANTS ?= 150
MUTANT_SOURCE := $(CHECKER_TESTS)/mutants-$(SEED)-$(MUTANTS).cu

.PHONY: mutants check-tuned
mutants: $(MUTANT_SOURCE:.cu=) #### plant seeded mistakes in two kernels, and see that each is caught
	@$<

check-tuned: $(CHECKER_TESTS)/tuned_test
	@$<

$(MUTANT_SOURCE): $(CHECKER_TESTS)/mutate matmul.cu kernels/registers.cu
	@$(call atomically,$< $(SEED) $(MUTANTS) >"$$tmp")

$(MUTANT_SOURCE).o: $(MUTANT_SOURCE) $(HOST_OBJ)/kernel-compiler
	$(call compile,$(KERNEL_COMPILER) $(EMULATING_CXX) -O0 -w)

$(MUTANT_SOURCE).traced.o: $(MUTANT_SOURCE) $(HOST_OBJ)/kernel-compiler
	$(call compile,$(AS_TRACED))

# A third copy of the tuned kernel, under names of its own.
TRACED_TUNED := $(patsubst %,$(HOST_OBJ)/traced/%.o,$(wildcard kernels/tuned/*.cu))
$(TRACED_TUNED): OWN_FLAGS := -Dtuned=traced_tuned -Don_emulator=on_tracer -Dtuned_emulated=tuned_traced

# What they link is named in build.mk, which make reads later.
$(CHECKER_TESTS)/mutate: $(CHECKER_TESTS)/mutate.cpp.o $(COMMON)
	$(call quietly,link) $(call atomically,$(CXX) $^ $(LDFLAGS) -o "$$tmp")

$(MUTANT_SOURCE:.cu=): $(CHECKER_TESTS)/judge_mutants.cpp.o $$(WITHOUT_NVCC) $(HOST_OBJ)/no_stamp.o \
    $(MUTANT_SOURCE).o $(MUTANT_SOURCE).traced.o
	$(call quietly,link) $(call atomically,$(CXX) $^ $(LDFLAGS) -o "$$tmp")

$(CHECKER_TESTS)/tuned_test: $(CHECKER_TESTS)/tuned_test.cpp.o $$(WITHOUT_NVCC) $(HOST_OBJ)/no_stamp.o \
    $(TRACED_TUNED)
	$(call quietly,link) $(call atomically,$(CXX) $^ $(GTEST_LIBS) $(LDFLAGS) -o "$$tmp")
