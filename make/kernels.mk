# Each plain kernel is compiled three times: for the GPU, for the emulator and for the tracer.

PLAIN_KERNELS := global shared $(basename $(notdir $(wildcard kernels/*.cu)))
GPU_COPIES := $(PLAIN_KERNELS:%=$(OBJ)/gpu/%.o)
HOST_COPIES := $(PLAIN_KERNELS:%=$(HOST_OBJ)/emulated/%.o) $(PLAIN_KERNELS:%=$(HOST_OBJ)/traced/%.o)

TRACE_FLAGS := -O0 -fsanitize=thread -U_FORTIFY_SOURCE -DTRACED_COPY

# Kernels read vectors through casts, and may hold pragmas that only nvcc knows.
AS_EMULATED := -x c++ -Isrc/emulator/include -fno-strict-aliasing -Wno-unknown-pragmas
KERNEL_FILE = $(if $(filter global shared,$*),matmul.cu,kernels/$*.cu)
AS_PLAIN_COPY = -I$(HOST_OBJ) -include $(HOST_OBJ)/headers/$*.h -DKERNEL=$* -DKERNEL_FILE='"$(KERNEL_FILE)"'
FOR_PLAIN_COPY := src/harness/plain_copy.cu $(HOST_OBJ)/block_sizes.h $(HOST_OBJ)/headers/%.h

# A kernel's file is included inside a namespace, where a library's header would not compile. So the
# headers that it names are included beforehand, and its own #include lines then do nothing.
LIBRARY_HEADERS = sed -n 's/^[[:space:]]*\#[[:space:]]*include *\(<[^>]*>\).*/\#if __has_include(\1)\n\#include \1\n\#endif/p'

$(HOST_OBJ)/headers/global.h $(HOST_OBJ)/headers/shared.h: matmul.cu
	@$(call atomically,$(LIBRARY_HEADERS) $< >"$$tmp")

$(HOST_OBJ)/headers/%.h: kernels/%.cu
	@$(call atomically,$(LIBRARY_HEADERS) $< >"$$tmp")

$(HOST_OBJ)/emulated/%.cu.o: %.cu
	$(call compile,$(CXX) $(HOST_FLAGS) $(AS_EMULATED))

# The assembler's report of registers is kept; everything else that nvcc says is shown.
KEEP_REPORT = 2>"$$tmp.ptxas"; status=$$?; grep -Ev '^ptxas info|bytes stack frame' "$$tmp.ptxas" >&2; \
  mv -f "$$tmp.ptxas" $(@:.o=.ptxas); [ $$status = 0 ]

$(PLAIN_KERNELS:%=$(OBJ)/gpu/%.o): $(OBJ)/gpu/%.o: $(FOR_PLAIN_COPY)
	$(call compile,$(NVCC) $(NVCCFLAGS) $(GENCODE) -Xptxas -v $(AS_PLAIN_COPY) -DCOPY=gpu,$(KEEP_REPORT))

$(PLAIN_KERNELS:%=$(HOST_OBJ)/emulated/%.o): $(HOST_OBJ)/emulated/%.o: $(FOR_PLAIN_COPY)
	$(call compile,$(CXX) $(HOST_FLAGS) $(AS_EMULATED) $(AS_PLAIN_COPY) -DCOPY=emulated)

$(PLAIN_KERNELS:%=$(HOST_OBJ)/traced/%.o): $(HOST_OBJ)/traced/%.o: $(FOR_PLAIN_COPY)
	$(call compile,$(CXX) $(filter-out $(SANITIZERS),$(HOST_FLAGS)) $(TRACE_FLAGS) $(AS_EMULATED) $(AS_PLAIN_COPY) -DCOPY=traced)

# Those reports are built in, so that --explain knows the occupancy on a card that is not here.
$(OBJ)/ptxas_report.o: $(if $(NVCC),$(GPU_COPIES))
$(OBJ)/ptxas_report.o $(HOST_OBJ)/ptxas_report.o:
	@$(call atomically,{ echo 'extern const char* const PTXAS_REPORT = R"report('; \
	  grep -hE 'entry function|registers' /dev/null $(^:.o=.ptxas); echo ')report";'; } | \
	  $(CXX) -x c++ -c - -o "$$tmp")
