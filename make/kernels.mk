# Each plain kernel is compiled three times: for the GPU, for the emulator, and traced, for the
# emulator to check and count its accesses. src/product/compiler stands between make and each.

# The tests check every access of these, so a sweep checks them at its first size only. Those that
# are joined by + share their objects, which saves reading CUDA's headers for each.
TESTED_SETS := uncoalesced+naive+registers+warps global+shared

kernels_in = $(subst +, ,$(1))
PLAIN_SETS := $(TESTED_SETS) \
  $(filter-out $(call kernels_in,$(TESTED_SETS)),$(basename $(notdir $(wildcard kernels/*.cu))))
GPU_COPIES := $(PLAIN_SETS:%=$(OBJ)/gpu/%.o)
HOST_COPIES := $(PLAIN_SETS:%=$(HOST_OBJ)/emulated/%.o) $(PLAIN_SETS:%=$(HOST_OBJ)/traced/%.o)

.PHONY: check-kernel executables
executables: $(EXECUTABLES)

check-kernel: ## check kernels/yours.cu with no GPU, at the shapes that expose the usual mistakes
	@+$(MAKE) --no-print-directory -s $(PARALLEL) AS_BEFORE=1 executables
	@$(firstword $(filter %16,$(EXECUTABLES)) $(EXECUTABLES)) --check-kernel

# --- The kernel compiler

KERNEL_COMPILER := $(HOST_OBJ)/kernel-compiler

$(KERNEL_COMPILER): $(FRONT_END) $(call objects,src/product/compiler)
	$(call quietly,link) $(call atomically,$(CXX) $(filter %.o,$^) $(LDFLAGS) -o "$$tmp")

# Kernels read vectors through casts. nvcc knows their pragmas, and gives none of these warnings.
QUIET_KERNELS := -Wno-unknown-pragmas -Wno-unused-parameter -Wno-sign-compare \
  -Wno-aggressive-loop-optimizations
AS_EMULATED = -x c++ -isystem src/emulator/include -fno-strict-aliasing $(QUIET_KERNELS)

# Whole commands, for any CUDA source. What uses them needs $(KERNEL_COMPILER).
EMULATING_CXX = $(CXX) $(HOST_FLAGS) $(AS_EMULATED)
TRACING_CXX = $(CXX) $(filter-out $(SANITIZERS),$(HOST_FLAGS)) $(AS_EMULATED) -DTRACED_COPY
AS_TRACED = $(KERNEL_COMPILER) $(TRACING_CXX)

# g++ lists no system headers, so what is compiled with these is remade through the compiler.
$(KERNEL_COMPILER): $(CUDA_HEADERS)

$(HOST_OBJ)/emulated/%.cu.o: %.cu $(KERNEL_COMPILER)
	$(call compile,$(KERNEL_COMPILER) $(EMULATING_CXX) -O1)

$(HOST_OBJ)/traced/%.cu.o: %.cu $(KERNEL_COMPILER)
	$(call compile,$(AS_TRACED) $(OWN_FLAGS))

# --- The copies of plain kernels

file_of = $(if $(filter global shared,$(1)),matmul.cu,kernels/$(1).cu)
files_of = $(foreach kernel,$(call kernels_in,$(1)),$(call file_of,$(kernel)))
FOR_PLAIN_COPY := src/product/plain_copy.cu $(HOST_OBJ)/block_sizes.h $(KERNEL_COMPILER)

# $(call plain_copy,COPY,COMPILER)
plain_copy = $(KERNEL_COMPILER) --plain '$(call kernels_in,$*)' '$(call files_of,$*)' $(1) $(@:.o=.errors) \
  $(2) -I$(HOST_OBJ) -DCOPY=$(1) -DIS_TESTED=$(if $(filter $*,$(TESTED_SETS)),true,false)

$(foreach set,$(PLAIN_SETS),$(eval $(filter %/$(set).o,$(GPU_COPIES) $(HOST_COPIES)): $(call files_of,$(set))))

# The assembler's report of registers is kept; everything else that nvcc says is shown.
KEEP_REPORT = 2>"$$tmp.ptxas"; status=$$?; grep -Ev '^ptxas info|bytes stack frame' "$$tmp.ptxas" >&2; \
  mv -f "$$tmp.ptxas" $(@:.o=.ptxas); [ $$status = 0 ]
REPORTING_NVCC = $(NVCC) $(NVCCFLAGS) $(GENCODE_EACH) -Xptxas -v $(QUIET_KERNELS:%=-Xcompiler %)

$(GPU_COPIES): $(OBJ)/gpu/%.o: $(FOR_PLAIN_COPY)
	$(call compile,$(call plain_copy,gpu,$(REPORTING_NVCC)),$(KEEP_REPORT))

$(PLAIN_SETS:%=$(HOST_OBJ)/emulated/%.o): $(HOST_OBJ)/emulated/%.o: $(FOR_PLAIN_COPY)
	$(call compile,$(call plain_copy,emulated,$(EMULATING_CXX)))

$(PLAIN_SETS:%=$(HOST_OBJ)/traced/%.o): $(HOST_OBJ)/traced/%.o: $(FOR_PLAIN_COPY)
	$(call compile,$(call plain_copy,traced,$(TRACING_CXX)))

# nvcc judges a kernel where it is here, and g++ elsewhere. A student's half-written one is left out
# of the executables, with its errors shown, and stops nothing that does not use it.
JUDGED_COPIES := $(if $(NVCC),$(GPU_COPIES),$(filter $(HOST_OBJ)/traced/%,$(HOST_COPIES)))
$(OBJ)/kernels_compile: $(JUDGED_COPIES)
	@for errors in $(^:.o=.errors); do \
	  kernel=$$(basename $$errors .errors); grep . $$errors >&2 || continue; \
	  [[ ' $(TESTED_SETS) ' != *" $$kernel "* ]] || exit 1; \
	  echo "So $$kernel is left out. The other kernels are built." >&2; \
	done; mkdir -p $(@D) && touch $@

# ptxas's reports are built in, so that the code is known for a card that is not here.
$(OBJ)/ptxas_report.o: $(if $(NVCC),$(GPU_COPIES)) $(OBJ)/kernels_compile
$(OBJ)/ptxas_report.o $(HOST_OBJ)/ptxas_report.o:
	@$(call atomically,{ echo 'extern const char* const PTXAS_REPORT = R"report('; \
	  grep -hE 'entry function|registers|Shared loads' /dev/null $(patsubst %.o,%.ptxas,$(filter %.o,$^)); echo ')report";'; } | \
	  $(CXX) -x c++ -c - -o "$$tmp")
