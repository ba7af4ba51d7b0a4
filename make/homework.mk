# The homework. docs/homework.md describes it.

SOLUTION ?= homework/matmul_kernel.cu

# Seconds at TIMED_SIZE: all points for speed, none of them, and the bonus. THRESHOLDS=baseline
# replaces the three with ones that are measured on the card.
T_FULL ?= 0.2
T_ZERO ?= 0.25
T_BONUS ?= 0.14
THRESHOLDS ?= fixed
TIMED_SIZE ?= 4096
TIME_LIMIT ?= 60
GRADE_SIZES ?= 64 65 100 127 128 255 256 333 512 1000 1023 1024 1601 2048 2049 3001 4095
HOMEWORK_DATA ?= $(BUILD)/homework-data
RESULTS ?= result
READABLE ?=

# Some shells set HOST to this machine's own name, so only the command line counts.
GIVEN_HOST := "$(if $(filter command,$(origin HOST)),$$HOST)"
# The mutants have a SEED too, with a default. The matrices get a new one unless it is given.
GIVEN_SEED := "$(if $(filter command,$(origin SEED)),$$SEED)"
$(call as_text,SOLUTION SOLUTIONS SUBMISSIONS RESULTS T_FULL T_ZERO T_BONUS THRESHOLDS TIMED_SIZE \
  TIME_LIMIT GRADE_SIZES HOMEWORK_DATA SEED READABLE \
  $(foreach name,HOST REMOTE_NVCC,$(if $(filter undefined,$(origin $(name))),,$(name))))

without = $(if $(1),$(call without,$(wordlist 2,10,$(1)),$(subst $(firstword $(1)),,$(2))),$(2))
numbers_among = $(foreach word,$(1),$(if $(call without,0 1 2 3 4 5 6 7 8 9,$(word)),,$(word)))
SIZE_GOALS := $(call numbers_among,$(MAKECMDGOALS))
SUBMIT_GOALS := $(addprefix submit_,$(call numbers_among,$(patsubst submit_%,%,$(filter submit_%,$(MAKECMDGOALS)))))

ifeq ($(MAKELEVEL)$(words $(MAKECMDGOALS))$(filter-out check-homework profile-homework grade gradebook,$(MAKECMDGOALS)),01)
  MAKEFLAGS += -j$(shell nproc)
endif

# --- The driver, the generator and the grader

GENERATOR := $(BUILD)/homework-files
GRADER := $(BUILD)/homework-grader
DRIVER_PARTS := $(call objects,homework/driver src/checking/mistakes src/common/format.cpp)

# One driver serves a GPU and the emulator. Only gpu.cpp calls CUDA, so only that is compiled twice.
SHARED_DRIVER := $(DRIVER_PARTS) $(call objects,$(addprefix homework/driver/,main.cpp protocol.cpp trial.cpp))
DRIVER_OBJECTS := $(SHARED_DRIVER) $(patsubst %,$(OBJ)/homework/driver/%.cpp.o,$(if $(NVCC),gpu launch_count,no_gpu))
EMULATED_DRIVER := $(SHARED_DRIVER) $(HOST_OBJ)/homework/driver/emulated_gpu.o
COUNTED_CALLS := __cudaPushCallConfiguration cudaLaunchKernel cudaLaunchCooperativeKernel \
  cudaLaunchKernelExC cudaGraphLaunch

$(HOST_OBJ)/homework/driver/emulated_gpu.o: homework/driver/gpu.cpp homework/driver/gpu.h $(EMULATOR_FILES)
	$(call quietly,compile) $(call atomically,NVCC= $(CPU_NVCC) -std=c++17 -I. -c $< -o "$$tmp")

$(GENERATOR): $(DRIVER_PARTS) $(call objects,homework/driver/files_main.cpp)
$(GRADER): $(DRIVER_PARTS) $(COMMON) $(call objects,src/emulator homework/grader homework/grader/main.cpp) | $(GENERATOR)
$(GENERATOR) $(GRADER):
	$(call quietly,link) $(call atomically,$(CXX) $^ -pthread $(LDFLAGS) -o "$$tmp")

$(HOST_OBJ)/unit_tests: $(DRIVER_PARTS) $(call objects,homework/grader)

# --- Solutions. The grader builds them with these commands, from $1 to $2, in the folder $3.

# What runs here at once is compiled for this card alone.
RUNS_HERE := $(SIZE_GOALS) $(filter grade gradebook homework-times homework-steps,$(MAKECMDGOALS))
CARDS := $(if $(and $(NVCC),$(strip $(RUNS_HERE))),$(if $(ARCH),,$(CARDS_HERE)))
SOLUTION_CARDS := $(or $(if $(filter-out $(KNOWN),$(CARDS)),,$(CARDS)),$(CAPABILITIES))
SOLUTION_GENCODE := $(foreach card,$(filter-out $(HOPPER),$(SOLUTION_CARDS)),$(call gencode,$(card))) \
  $(if $(filter $(HOPPER),$(SOLUTION_CARDS)),$(GENCODE_HOPPER))

FROM_TO := -Ihomework -I"$$3/beside" -MD -MF "$$3/sources" -c "$$1" -o "$$2"
export COMPILE_CPP := $(CXX) $(HOST_FLAGS) -O3 -x c++ $(FROM_TO)
export COMPILE_CU := $(if $(NVCC),$(NVCC) $(filter-out -O%,$(NVCCFLAGS)) -Xcompiler -Wno-unused-parameter \
  $(SOLUTION_GENCODE) -O3 $(FROM_TO))
export LINK_SOLUTION := $(CXX) "$$1" $(DRIVER_OBJECTS) $(if $(NVCC),$(COUNTED_CALLS:%=-Wl,--wrap=%)) \
  $(CUDA_LIBS) -pthread $(LDFLAGS) -o "$$2"
export BUILT_SOLUTIONS := $(OBJ)/solutions

STAND_IN := NVCC='$(NVCC)' $(CPU_NVCC)
export COMPILE_EMULATED := $(STAND_IN) -std=c++17 -I. -O1 $(FROM_TO)
export LINK_EMULATED := $(STAND_IN) "$$1" $(EMULATED_DRIVER) -o "$$2"

# What a confined compiler may read, besides the system.
export EMULATOR_FOLDER := $(EMULATOR)
export TOOLCHAIN := $(filter-out -%,$(CXX) $(NVCC) $(CUDA_INCLUDES) $(CUDA_FOLDERS))

BUILDER := $(GRADER) $(DRIVER_OBJECTS)
homework-driver: $(BUILDER)
homework-emulator: $(GRADER) $(EMULATED_DRIVER)

# A .cpp solution is plain C++, and needs neither nvcc nor the emulator.
IS_PLAIN_CPP := $(filter %.cpp,$(lastword $(or $(SOLUTIONS),$(SOLUTION))))
SOLUTION_COMPILES := $(or $(NVCC),$(IS_PLAIN_CPP))

.PHONY: homework homework-compiler homework-driver homework-emulator homework-environment \
  homework-programs homework-times homework-steps check-homework profile-homework grade gradebook gradescope-results remote \
  $(SIZE_GOALS) $(SUBMIT_GOALS)

homework: $(BUILD)/homework ## build build/homework from SOLUTION=FILE (by default the starter)

$(BUILD)/homework: $(BUILDER) always
ifneq ($(SOLUTION_COMPILES),)
	@$(GRADER) build --solution "$$SOLUTION" --output $@
else  # Never in place of a real one, which another host may be using.
	@echo "There is no nvcc here, so the solution is not compiled. $@ --reference works."
	@[ -e $@ ] || $(GRADER) build --solution homework/driver/no_solution.cpp --output $@
endif

homework-compiler:
ifeq ($(SOLUTION_COMPILES),)
	@echo "There is no nvcc here to compile the solution. Try: make remote HOST=NAME" >&2
	@echo "To learn whether it is right, with no GPU: make check-homework" >&2; exit 1
endif

# The project's own solutions under their names, for the GPU tests and for machines with no compiler.
OWN_SOLUTIONS := $(wildcard homework/*.cu tests/homework/*.cu)
homework-programs: homework-compiler $(patsubst %.cu,$(BUILD)/solutions/%,$(notdir $(OWN_SOLUTIONS)))
$(BUILD)/solutions/%: $(BUILDER) always
	@mkdir -p $(@D) && $(GRADER) build --solution $(filter %/$*.cu,$(OWN_SOLUTIONS)) --output $@

# --- Running

TIMING_OPTIONS := --size "$$TIMED_SIZE" --time-limit "$$TIME_LIMIT" --seed $(GIVEN_SEED) \
  --readable "$$READABLE" $(if $(filter 1,$(value UNCONFINED)),--unconfined)
GRADE_OPTIONS := $(TIMING_OPTIONS) --sizes "$$GRADE_SIZES" --thresholds "$$THRESHOLDS" \
  --full "$$T_FULL" --zero "$$T_ZERO" --bonus "$$T_BONUS"

check-homework: homework-emulator ## is the homework right? On the emulator, with no GPU and no nvcc
	@$(GRADER) check $(GRADE_OPTIONS) --solution "$$SOLUTION"

# No kernel runs in full, and so the graded size takes moments.
profile-homework: $(EMULATOR_FILES) $(PROFILER) ## the homework's costly lines, predicted time and advice, with no GPU (CARD=T4)
	@FILE="$$SOLUTION" NVCCOPTIONS='-Ihomework -I. homework/driver/one_run.cpp' ARGS="$$TIMED_SIZE" \
	  PROFILE=1 CPU_NVCC_CHECK=limits NVCC='$(NVCC)' scripts/emulate.sh $(CPU_NVCC)

4096: ## run the homework once at this size, or at any other
$(sort 4096 $(SIZE_GOALS)): $(if $(SOLUTION_COMPILES),homework,homework-compiler)
	@$(GRADER) once --size $@ --seed $(GIVEN_SEED) --output "$$HOMEWORK_DATA" --solution "$$SOLUTION"

grade: $(BUILDER) $(if $(IS_PLAIN_CPP),,homework-emulator) ## check the homework at many sizes, time it at 4096, and give the score
	@$(GRADER) grade $(GRADE_OPTIONS) --solution "$$SOLUTION" --output $(BUILD)/homework

gradebook: $(if $(NVCC),$(BUILDER)) homework-emulator ### grade all of SUBMISSIONS=DIR_OR_ZIP into result/gradebook.csv
	@$(GRADER) gradebook $(GRADE_OPTIONS) --submissions "$$SUBMISSIONS" --output "$$RESULTS"

# What the autograder runs. Where it is root, the student's code is not.
gradescope-results: homework-emulator
	@$(GRADER) gradescope $(GRADE_OPTIONS) --submissions "$$SUBMISSIONS" --output "$$RESULTS/results.json" \
	  --user "$$( ((EUID)) || echo nobody)"

# The students' copy has the first two steps only.
STEPS := $(wildcard $(addprefix homework/,steps/naive.cu steps/register.cu baseline.cu solution.cu))

homework-times: homework-compiler $(BUILDER) ### time the solution beside the baseline, or each of SOLUTIONS
	@$(GRADER) times $(TIMING_OPTIONS) $(if $(SOLUTIONS),--solutions "$$SOLUTIONS",\
	  --solution $(lastword $(filter-out %/solution.cu,$(STEPS))) --solution "$$SOLUTION")

homework-steps: homework-compiler $(BUILDER) ### time the assignment's steps: naive, a register, shared tiles, beyond
	@$(GRADER) times $(TIMING_OPTIONS) --solutions '$(STEPS)'

remote: ## grade it on HOST=NAME through ssh, and tee the output to result/eval_output.txt
	@BUILD=$(BUILD) scripts/homework/remote.sh $(GIVEN_HOST) "$$SOLUTION" grade $(GRADE_OPTIONS)

submit_4096: ## run this size, or any other, on HOST=NAME or else here, and tee likewise
$(sort submit_4096 $(SUBMIT_GOALS)): submit_%:
ifneq ($(GIVEN_HOST),"")
	@BUILD=$(BUILD) scripts/homework/remote.sh $(GIVEN_HOST) "$$SOLUTION" once --size $* --seed $(GIVEN_SEED) --output data
else
	@$(MAKE) --no-print-directory homework-compiler homework-driver
	@mkdir -p -- "$$RESULTS" && set -o pipefail && \
	  $(MAKE) -s --no-print-directory $* 2>&1 | tee -- "$$RESULTS/eval_output.txt"
endif

# For remote.sh, which runs the grader on the other machine itself.
homework-environment:
	@declare -p COMPILE_CPP COMPILE_CU LINK_SOLUTION BUILT_SOLUTIONS {COMPILE,LINK}_EMULATED EMULATOR_FOLDER TOOLCHAIN
