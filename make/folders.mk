# The .cpp files of a folder are compiled together, into one object such as src/data.o. One by one,
# each would parse the same standard headers and instantiate the same templates, and the build would
# take three times as long. So two files of a folder must not define the same private name.

# These have an object each, such as src/common/format.cpp.o: they hold a main(), stand in for one
# another, go into programs without the rest, or are all of their folder that needs to be fast.
APART := $(addsuffix .cpp,src/common/format src/harness/build_stamp src/harness/without_cuda \
  src/product/kernel_table src/gpu/fast_rungs src/emulator/compiler/main \
  $(addprefix src/emulator/runtime/,chosen_blocks footprint grid host_heap store_checks) \
  homework/grader/main $(addprefix homework/driver/,main files_main gpu launch_count no_gpu no_solution \
    one_run protocol trial))

# $(call objects,NAME...): the objects of those folders and files.
objects = $(1:%=$(HOST_OBJ)/%.o)
members = $(filter-out $(APART),$(wildcard $(1)/*.cpp))
TOGETHER = $(addprefix -include ,$(filter-out $<,$(filter %.cpp,$(call members,$*)))) -Wno-subobject-linkage

COMMON := $(call objects,src/common src/common/format.cpp)

.SECONDEXPANSION:
$(HOST_OBJ)/%.cpp.o: %.cpp
	$(call compile,$(CXX) $(HOST_FLAGS) $(OWN_FLAGS))

FOLDERS := $(patsubst %/,%,$(sort $(dir $(wildcard src/*/*.cpp src/*/*/*.cpp homework/*/*.cpp))))
$(call objects,$(FOLDERS)): $(HOST_OBJ)/%.o: $$(call members,$$*) make/folders.mk
	$(call compile,$(CXX) $(HOST_FLAGS) $(OWN_FLAGS) $(TOGETHER))

# An earlier build may remember a file that has since left its folder.
src/%.cpp: ;
homework/%.cpp: ;

$(OBJ)/src/gpu.o: $(OBJ)/%.o: $$(call members,$$*)
	$(call compile,$(CXX) $(HOST_FLAGS) -Og -DWITH_CUDA $(CUDA_INCLUDES) $(TOGETHER))

# The optimiser takes much of a compiler's time, and the rest run for moments.
OWN_FLAGS := -O0
$(call objects,src/data src/harness src/checking/mistakes $(addprefix homework/driver/,main.cpp protocol.cpp trial.cpp)): \
  OWN_FLAGS := -Og
$(call objects,src/common src/emulator src/profile src/profile/program src/explain): OWN_FLAGS := -O1
$(call objects,src/checking homework/driver $(filter src/emulator/runtime/%,$(APART))): OWN_FLAGS := -O2 \
  -ftree-vectorize -fvect-cost-model=dynamic
