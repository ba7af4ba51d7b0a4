# The .cpp files of a folder are compiled together, into one object such as src/profile.o. One by one,
# each would parse the same standard headers and instantiate the same templates, and the build would
# take three times as long. So two files of a folder must not define the same private name.

# These folders never go into a program without one another, so they too share an object.
WITH_src/harness := src/checking src/explain src/product
WITH_src/report := src/commands src/data src/model src/plots

# These have an object each, such as src/common/format.cpp.o: they hold a main(), stand in for one
# another, go into programs without the rest, or are all of their folder that needs to be fast.
APART := $(addsuffix .cpp,src/common/format src/harness/build_stamp src/harness/without_cuda \
  src/product/kernel_table src/gpu/fast_rungs src/checking/cpu_device src/commands/grid src/commands/main \
  src/emulator/compiler/driver/main \
  $(addprefix src/emulator/runtime/,chosen_blocks footprint grid host_heap store_checks) \
  homework/grader/main $(addprefix homework/driver/,main files_main gpu launch_count no_gpu no_solution \
    one_run protocol trial))

# $(call objects,NAME...): the objects of those folders and files.
objects = $(1:%=$(HOST_OBJ)/%.o)
members = $(filter-out $(APART),$(wildcard $(addsuffix /*.cpp,$(1) $(WITH_$(1)))))
# With 256 MB to itself, g++ spends less time collecting its own garbage.
TOGETHER = $(addprefix -include ,$(filter-out $<,$(filter %.cpp,$(call members,$*)))) -Wno-subobject-linkage \
  --param ggc-min-heapsize=262144

COMMON := $(call objects,src/common src/common/format.cpp)

.SECONDEXPANSION:
$(HOST_OBJ)/%.cpp.o: %.cpp
	$(call compile,$(CXX) $(HOST_FLAGS) $(OWN_FLAGS))

FOLDERS := $(patsubst %/,%,$(sort $(dir $(wildcard src/*/*.cpp src/*/*/*.cpp src/*/*/*/*.cpp homework/*/*.cpp))))
$(call objects,$(FOLDERS)): $(HOST_OBJ)/%.o: $$(call members,$$*) make/folders.mk
	$(call compile,$(CXX) $(HOST_FLAGS) $(OWN_FLAGS) $(TOGETHER))

# An earlier build may remember a file that has since left its folder.
src/%.cpp: ;
homework/%.cpp: ;

$(OBJ)/src/gpu.o: $(OBJ)/%.o: $$(call members,$$*)
	$(call compile,$(CXX) $(HOST_FLAGS) -Og -DWITH_CUDA $(CUDA_INCLUDES) $(TOGETHER))

# The optimiser takes much of a compiler's time, and most code runs for moments. -Og compiles
# quickest: -O0 has to emit every small function of the standard library.
OWN_FLAGS := -Og
$(call objects,src/common src/emulator src/profile src/profile/program): OWN_FLAGS := -O1
$(call objects,src/checking/cpu_device.cpp homework/driver $(filter src/emulator/runtime/%,$(APART))): OWN_FLAGS := -O2 \
  -ftree-vectorize -fvect-cost-model=dynamic
