# The experiments behind docs/model.md.

EXPERIMENTS := ripple tag-banks wide-accesses
$(OBJ)/ripple: matmul.cu
$(OBJ)/tag_banks: src/profile/tag_passes.cpp
$(addprefix $(OBJ)/,$(subst -,_,$(EXPERIMENTS))): $(OBJ)/%: experiments/%.cu src/gpu/experiment.h
	$(if $(NVCC),,$(error this experiment needs nvcc and a GPU))
	$(call quietly,compile) $(call atomically,$(NVCC) $(NVCCFLAGS) $(GENCODE) $< $(filter %.cpp,$^) -o "$$tmp")

.PHONY: $(EXPERIMENTS) profile-accuracy profile-loads profile-measure profile-programs
ripple: $(OBJ)/ripple #### on a GPU: find what makes the global kernel's time ripple
tag-banks: $(OBJ)/tag_banks #### on a GPU: test the rule that --explain uses for L1 tag banks
wide-accesses: $(OBJ)/wide_accesses #### on a GPU: time accesses of 8 and 16 bytes a lane
$(EXPERIMENTS):
	@$<

# Kernels with one habit each, for the unit tests.
$(HOST_OBJ)/unit_tests: $(HOST_OBJ)/traced/tests/support/habits.cu.o

# The study: kernels in yours.cu's form, and what a GPU measured for them. A case such as
# tiles.16.EACH-4 is kernels/tiles.cu with BLOCK 16 and -DEACH=4.
STUDY := tests/profile
SETS ?= design unseen

ifneq ($(filter profile-accuracy profile-loads profile-measure,$(MAKECMDGOALS)),)
  $(if $(wildcard $(STUDY)),,$(error the study is in $(STUDY), which this copy of the lab lacks))
  TRACED_CASES := $(shell cat $(SETS:%=$(STUDY)/%.txt))
  COUNTED_CASES := $(shell cat $(STUDY)/*.txt)
  TIMED_CASES := $(sort $(TRACED_CASES) $(shell sed 1d $(STUDY)/advice.csv | cut -d, -f3))
endif
CASE_PARTS = $(subst ., ,$*)
AS_CASE = -DCASE_NAME='"$*"' -DCASE_FILE='"$(STUDY)/kernels/$(firstword $(CASE_PARTS)).cu"' \
  -DCASE_BLOCK=$(word 2,$(CASE_PARTS)) $(addprefix -D,$(subst -,=,$(wordlist 3,99,$(CASE_PARTS))))

$(TRACED_CASES:%=$(HOST_OBJ)/study/%.o): $(HOST_OBJ)/study/%.o: experiments/study/case.cu $(KERNEL_COMPILER)
	$(call compile,$(AS_TRACED) $(AS_CASE))

$(TIMED_CASES:%=$(OBJ)/study/%.o): $(OBJ)/study/%.o: experiments/study/case.cu
	$(if $(NVCC),,$(error measuring needs nvcc and a GPU))
	$(call compile,$(NVCC) $(NVCCFLAGS) $(GENCODE_EACH) $(AS_CASE))

$(COUNTED_CASES:%=$(OBJ)/study/%.cubin): $(OBJ)/study/%.cubin: experiments/study/case.cu always
	$(if $(NVCC),,$(error reading machine code needs nvcc))
	$(call quietly,compile) $(call atomically,$(NVCC) $(NVCCFLAGS) -arch=sm_90 $(AS_CASE) -cubin $< -o "$$tmp")

$(HOST_OBJ)/accuracy: $(HOST_OBJ)/experiments/study/accuracy.cpp.o \
    $(WITHOUT_NVCC) $(HOST_OBJ)/no_stamp.o $(TRACED_CASES:%=$(HOST_OBJ)/study/%.o) always
	$(call quietly,link) $(call atomically,$(CXX) $(filter %.o,$^) $(LDFLAGS) -o "$$tmp")

$(OBJ)/measure: experiments/study/measure.cu $(TIMED_CASES:%=$(OBJ)/study/%.o) always
	$(call quietly,link) $(call atomically,$(NVCC) $(NVCCFLAGS) $(GENCODE) $(filter-out always,$^) -o "$$tmp")

profile-accuracy: $(HOST_OBJ)/accuracy #### hold --explain's counts, times and advice against a GPU's
	@$< $(STUDY) $(SETS)

profile-loads: $(COUNTED_CASES:%=$(OBJ)/study/%.cubin) | $(KERNEL_COMPILER) #### read the study's machine code again
	@for cubin in $^; do \
	  echo "$$(basename $$cubin .cubin),$$($(KERNEL_COMPILER) --shared-loads $$cubin | cut -d: -f3 | tr -dc 0-9,)"; \
	done | sed '1i case,narrow,pairs,quads' >$(STUDY)/loads.csv

profile-measure: $(OBJ)/measure profile-loads #### on a GPU: measure the study's kernels again, into tests/profile
	@experiments/study/measure.sh $< $(STUDY)
	@experiments/study/measure_programs.sh $(STUDY)/{programs,unseen-programs,solutions}/*.cu >$(BUILD)/programs.csv
	@mv $(BUILD)/programs.csv $(STUDY)

$(HOST_OBJ)/program_accuracy: $(HOST_OBJ)/experiments/study/program_accuracy.cpp.o $(COMMON)
	$(call quietly,link) $(call atomically,$(CXX) $^ $(LDFLAGS) -o "$$tmp")

profile-programs: $(HOST_OBJ)/program_accuracy $(EMULATOR_FILES) $(PROFILER) #### hold whole programs' and solutions' profiles against a GPU's
	@NVCC='$(NVCC)' $< $(CPU_NVCC) $(STUDY)/programs.csv
