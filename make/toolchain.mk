# Finds the compilers, and chooses their flags and the folder for objects.

comma := ,
space := $() $()

# $(call as_text,VARIABLE...): what the user gave stays text, which make would otherwise expand, and
# is exported. A recipe then writes "$$VARIABLE", and the shell leaves it alone too.
as_text = $(foreach name,$(1),$(if $(filter command environment,$(origin $(name))),\
  $(eval override $(name) := $$(value $(name))))$(eval export $(name)))

# These go into rules, which have no quoting.
UNQUOTABLE := ` $$ ' " \ ; & | < > ( ) * ? \# : %
$(foreach name,BUILD BIN ARCH FAST_ARCH BLOCKS SEED,$(foreach sign,$(UNQUOTABLE),\
  $(if $(findstring $(sign),$(value $(name))),$(error $(name) cannot hold the character $(sign)))))
$(foreach name,BUILD BIN,$(if $(filter-out 1,$(words $($(name)))),\
  $(error $(name) must be a folder's name with no space in it)))

EXECUTABLES = $(foreach block,$(BLOCKS),$(BIN)/matmul$(if $(filter 1 2 3 4 5 6 7 8 9,$(block)),0)$(block))

# Scripts that build on a user's behalf pass AS_BEFORE=1, so as not to undo an earlier NVCC=, CXX=,
# ARCH= or BLOCKS=. The executables record that choice. The newest is asked, since those of other
# block sizes may remain from an earlier build.
CHOSEN := $(foreach name,NVCC CXX ARCH BLOCKS FAST_ARCH,$(if $(filter command environment,$(origin $(name))),$(name)))
RECORD := $(firstword $(shell ls -t $(BIN)/matmul[0-9][0-9] 2>/dev/null))
EARLIER := $(if $(and $(AS_BEFORE),$(RECORD)),$(shell grep -aho 'matmul-choice:[[:print:]]*' $(RECORD) | cut -d: -f2-))
$(foreach name,$(filter-out $(CHOSEN),NVCC CXX ARCH BLOCKS FAST_ARCH),$(foreach setting,$(filter $(name)=%,$(EARLIER)),\
  $(eval $(name) := $$(subst $$(comma), ,$$(patsubst $(name)=%,%,$$(setting))))$(eval CHOSEN += $(name))))
# A host that lacks the earlier compiler uses its own.
ifeq ($(origin CXX),file)
  ifeq ($(shell command -v $(firstword $(CXX))),)
    CXX := g++
    CHOSEN := $(filter-out CXX,$(CHOSEN))
  endif
endif
CHOICE := $(foreach name,$(sort $(CHOSEN)),$(name)=$(subst $(space),$(comma),$($(name))))
EXISTING := $(wildcard $(EXECUTABLES))

ifeq ($(origin NVCC),undefined)
  NVCC := $(firstword $(shell command -v nvcc) $(wildcard /usr/local/cuda/bin/nvcc))
  NVCC_IS_MISSING := $(if $(NVCC),,yes)
else ifneq ($(and $(filter file,$(origin NVCC)),$(NVCC)),)
  NVCC := $(if $(shell command -v $(NVCC)),$(NVCC))
  NVCC_IS_MISSING := $(if $(NVCC),,yes)
endif

CXXFLAGS := -O2
WARNINGS := -Wall -Wextra $(if $(WERROR),-Werror)
SANITIZERS := $(if $(SANITIZE),-O1 -g1 -fsanitize=address$(comma)undefined -fno-sanitize-recover=all)
HOST_FLAGS = -std=c++17 -I. $(WARNINGS) $(CXXFLAGS) $(SANITIZERS)
LDFLAGS += $(SANITIZERS)

ifneq ($(NVCC),)
  NVCC_VERSION := $(shell $(NVCC) --version | sed -n 's/.*release .*, V//p')
  ifeq ($(NVCC_VERSION),)
    $(error NVCC=$(NVCC) does not run. Give the path of nvcc, or NVCC= to build without CUDA)
  endif
  # Before 11.5, ptxas lacks the form of cp.async that the fast kernels use.
  ifneq ($(filter 8.% 9.% 10.% 11.0.% 11.1.% 11.2.% 11.3.% 11.4.%,$(NVCC_VERSION)),)
    $(error CUDA $(NVCC_VERSION) is too old for this lab. Use CUDA 11.5 or later, or NVCC= to build without CUDA)
  endif

  # Capabilities as plain numbers. Machine code for 8.0 also runs on 8.6 and 8.9, and so on, so the
  # default is the first of each generation; 7.5 is first for CUDA 13.
  KNOWN := $(shell $(NVCC) --list-gpu-code | sed -n 's/^sm_\([0-9]*\)$$/\1/p' | sort -n | grep -v '^3')
  # The cards in this machine. One that is newer than the toolkit runs the newest generation's PTX.
  CARDS_HERE = $(sort $(shell nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null | grep -x '[0-9.]*' | tr -d .))
  nearest_known = $(lastword $(shell for known in $(KNOWN); do ((known > $(1))) || echo $$known; done))
  ifeq ($(filter-out all-major,$(ARCH)),)
    # 11.0 is Jetson's alone, which is Arm.
    WANTED := $(firstword $(KNOWN)) $(filter-out $(if $(filter x86_64,$(shell uname -m)),110),$(filter %0,$(KNOWN)))
  else ifeq ($(ARCH),native)
    WANTED := $(foreach card,$(CARDS_HERE),$(or $(filter $(card),$(KNOWN)),$(call nearest_known,$(card)),$(card)))
    $(if $(WANTED),,$(error ARCH=native found no GPU. Leave ARCH out, or name one: ARCH=61))
  else
    WANTED := $(patsubst %a,%,$(subst .,,$(subst sm_,,$(subst -arch=,,$(subst $(comma), ,$(ARCH))))))
  endif
  ifneq ($(filter-out $(KNOWN),$(WANTED)),)
    $(error ARCH=$(ARCH): CUDA $(NVCC_VERSION) builds this lab for $(KNOWN). Before 75 needs CUDA 11.5 to 12)
  endif
  CAPABILITIES := $(filter $(WANTED),$(KNOWN))

  # Compiling to PTX once and assembling it for each card is much quicker than a pass for each.
  # The PTX is kept too, for cards newer than the toolkit.
  gencode = $(if $(1),-gencode 'arch=compute_$(firstword $(1))$(comma)code=[$(subst $(space),$(comma),$(1:%=sm_%) compute_$(firstword $(1)))]')
  GENCODE := $(call gencode,$(CAPABILITIES))
  # A student's code gets that pass, so that __CUDA_ARCH__ is the real one of each generation.
  GENCODE_EACH := $(foreach capability,$(CAPABILITIES),$(call gencode,$(capability)))
  GENCODE_OLDEST := $(call gencode,$(firstword $(CAPABILITIES)))

  # The fast kernels use asynchronous copies from 8.0 on, and Hopper's own instructions on 9.0.
  FAST_CAPABILITIES := $(or $(FAST_ARCH),$(CAPABILITIES))
  BEFORE_80 := $(filter 5% 6% 7%,$(FAST_CAPABILITIES))
  HOPPER := $(if $(filter 11.%,$(NVCC_VERSION)),,$(filter 90,$(CAPABILITIES)))
  GENCODE_HOPPER := $(if $(HOPPER),-gencode arch=compute_90a$(comma)code=sm_90a -DWITH_SM_90A)
  GENCODE_TENSOR := $(if $(filter 90,$(FAST_CAPABILITIES)),$(GENCODE_HOPPER))
  GENCODE_FAST := $(call gencode,$(BEFORE_80)) $(GENCODE_TENSOR) \
    $(call gencode,$(filter-out $(BEFORE_80) $(HOPPER),$(FAST_CAPABILITIES)))

  # nvcc would otherwise take the default GCC, which may be too new for it. CXX may be "ccache g++".
  HOST_COMPILER := $(if $(filter CXX,$(CHOSEN)),-ccbin $(lastword $(filter-out -%,$(CXX))))
  NVCCFLAGS := -std=c++17 -O2 -I. -Wno-deprecated-gpu-targets $(HOST_COMPILER) \
    -Xcompiler $(subst $(space),$(comma),$(strip $(WARNINGS))) $(if $(WERROR),-Werror all-warnings)

  # nvcc knows where its toolkit keeps headers and libraries, however it was installed.
  TOOLKIT_PATHS := $(shell $(NVCC) $(HOST_COMPILER) --dryrun -c -x cu /dev/null 2>&1 | grep -E '^.. (INCLUDES|LIBRARIES)=' | tr -d '"')
  CUDA_INCLUDES := $(patsubst -I%,-isystem %,$(filter -I%,$(subst INCLUDES=,,$(TOOLKIT_PATHS))))
  CUDA_FOLDERS := $(abspath $(filter-out %/stubs,$(patsubst -L%,%,$(filter -L%,$(TOOLKIT_PATHS)))))
  CUDA_LIBS := $(CUDA_FOLDERS:%=-L%) $(CUDA_FOLDERS:%=-Wl,-rpath,%) -lcudart_static -ldl -lrt -pthread
endif

# Each configuration has a folder of its own, so a changed variable rebuilds what it must, and
# unlike hosts that share a checkout never mix their objects.
CONFIGURATION := $(if $(NVCC),gpu,cpu)-$(firstword $(shell { $(CXX) --version; \
  echo $(NVCC) $(NVCC_VERSION) $(CAPABILITIES) $(NVCCFLAGS) $(HOST_FLAGS) $(LDFLAGS) $(BLOCKS); } | cksum))
OBJ := $(BUILD)/$(CONFIGURATION)
FAST_OBJ := $(OBJ)$(FAST_ARCH:%=/for-%)

# What g++ alone compiles is the same with and without nvcc, and is shared.
HOST_OBJ := $(BUILD)/host-$(firstword $(shell { $(CXX) --version; echo $(HOST_FLAGS) $(LDFLAGS) $(BLOCKS); } | cksum))

# Before glibc 2.34, threads are a library of their own.
LDFLAGS += -pthread

# Runs a command that writes "$tmp", then renames that to the target. Another host may be running
# the target, or building it too, and must never see half a file.
define atomically
mkdir -p $(@D) && tmp=$$(mktemp $@.XXXXXX) && trap 'rm -f "$$tmp" "$$tmp.d"' EXIT && rm "$$tmp" && \
  { $(1); } && { ! [ -e "$$tmp.d" ] || mv -f "$$tmp.d" $@.d; } && mv -f "$$tmp" $@
endef

quietly = $(if $(V),,@echo '  $(1) $(patsubst $(HOST_OBJ)/%,%,$(@:$(OBJ)/%=%))';)
compile = $(call quietly,compile) $(call atomically,$(1) -MMD -MP -MT $@ -MF "$$tmp.d" -c $< -o "$$tmp" $(2))
