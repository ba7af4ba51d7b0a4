# Measuring this machine's card, for the profiles. docs/explain.md describes it.

.PHONY: card-constants

card-constants: $(OBJ)/measure_card ## on a GPU: measure its constants into cards/, for predictions
	@$<

$(OBJ)/measure_card: $(if $(NVCC),$(OBJ)/src/profile/measure_card.cu.o) $(COMMON) \
    $(call objects,src/profile/card_file.cpp src/profile/generations.cpp src/product/card.cpp)
	$(if $(NVCC),,$(error measuring a card needs nvcc and a GPU))
	$(call quietly,link) $(call atomically,$(CXX) $^ $(CUDA_LIBS) $(LDFLAGS) -o "$$tmp")
