# Two small experiments behind docs/model.md.

$(OBJ)/ripple: matmul.cu
$(OBJ)/tag_banks: src/explain/tag_passes.cpp src/explain/generations.cpp
$(OBJ)/ripple $(OBJ)/tag_banks: $(OBJ)/%: experiments/%.cu experiments/experiment.h
	$(if $(NVCC),,$(error this experiment needs nvcc and a GPU))
	$(call quietly,compile) $(call atomically,$(NVCC) $(NVCCFLAGS) $(GENCODE) $< $(filter %.cpp,$^) -o "$$tmp")

.PHONY: ripple tag-banks
ripple: $(OBJ)/ripple ## on a GPU: find what makes the global kernel's time ripple
	@$<

tag-banks: $(OBJ)/tag_banks ## on a GPU: test the rule that --explain uses for L1 tag banks
	@$<
