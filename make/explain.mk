# Builds nvcc's report of each kernel's registers into the executables, so that --explain can work
# out occupancy for a card that is not in the machine.

REPORTED_KERNELS := $(if $(NVCC),global shared $(basename $(notdir $(wildcard kernels/*.cu))))

$(OBJ)/compiled_kernels.o: make/compiled_kernels.awk src/explain/compiled_kernels.h \
    src/explain/occupancy.h $(REPORTED_KERNELS:%=$(OBJ)/gpu/%.o)
	$(call quietly,compile) $(call atomically,awk -f $< /dev/null $(REPORTED_KERNELS:%=$(OBJ)/gpu/%.ptxas) | \
	  $(CXX) $(HOST_FLAGS) -x c++ -c - -o "$$tmp")

$(HOST_OBJ)/compiled_kernels.o: make/compiled_kernels.awk src/explain/compiled_kernels.h
	$(call quietly,compile) $(call atomically,awk -f $< /dev/null | $(CXX) $(HOST_FLAGS) -x c++ -c - -o "$$tmp")

# Two small experiments behind docs/model.md.

$(OBJ)/ripple: matmul.cu
$(OBJ)/tag_banks: src/explain/tag_passes.cpp
$(OBJ)/ripple $(OBJ)/tag_banks: $(OBJ)/%: experiments/%.cu experiments/experiment.h
	$(if $(NVCC),,$(error this experiment needs nvcc and a GPU))
	$(call quietly,compile) $(call atomically,$(NVCC) $(NVCCFLAGS) $(GENCODE) $< $(filter %.cpp,$^) -o "$$tmp")

.PHONY: ripple tag-banks
ripple: $(OBJ)/ripple ## on a GPU: find what makes the global kernel's time ripple
	@$<

tag-banks: $(OBJ)/tag_banks ## on a GPU: test the rule that --explain uses for L1 tag banks
	@$<
