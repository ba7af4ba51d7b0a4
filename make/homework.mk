# The homework. docs/homework.md describes it.

SOLUTION ?= homework/matmul_kernel.cu

# Seconds at TIMED_SIZE: all points for speed, none of them, and the bonus.
T_FULL ?= 0.2
T_ZERO ?= 0.25
T_BONUS ?= 0.14
TIMED_SIZE ?= 4096
TIME_LIMIT ?= 60
GRADE_SIZES ?= 64 65 100 127 128 255 256 333 512 1000 1023 1024 1601 2048 2049 3001 4095
HOMEWORK_DATA ?= $(BUILD)/homework-data

HOST_IS_GIVEN := $(filter command,$(origin HOST))
$(call as_text,SOLUTION SOLUTIONS T_FULL T_ZERO T_BONUS TIMED_SIZE TIME_LIMIT GRADE_SIZES \
  HOMEWORK_DATA $(foreach name,HOST REMOTE_NVCC,$(if $(filter undefined,$(origin $(name))),,$(name))))

# --- The driver, the generator and the grader

GENERATOR := $(BUILD)/homework-files
GRADER := $(BUILD)/homework-grader
host_objects = $(patsubst %,$(HOST_OBJ)/%.o,$(wildcard $(1:=.cpp)))
FILE_OBJECTS := $(call host_objects,homework/driver/matrix_file homework/driver/number_reader src/common/format)
DRIVER_OBJECTS := $(call host_objects,homework/driver/main homework/driver/reference) $(FILE_OBJECTS) \
  $(OBJ)/homework/driver/$(if $(NVCC),gpu,no_gpu).cpp.o
GRADER_OBJECTS := $(call host_objects,homework/grader/*)

$(HOST_OBJ)/homework/driver/%: OWN_FLAGS := -O3
$(GRADER_OBJECTS): OWN_FLAGS := -O0

$(GENERATOR): $(call host_objects,homework/driver/files_main homework/driver/generator) $(FILE_OBJECTS)
$(GRADER): $(GRADER_OBJECTS) $(call host_objects,src/common/*) | $(GENERATOR)
$(GENERATOR) $(GRADER):
	$(call quietly,link) $(call atomically,$(CXX) $^ -pthread $(LDFLAGS) -o "$$tmp")

$(HOST_OBJ)/unit_tests: $(filter-out %/main.cpp.o,$(GRADER_OBJECTS)) \
  $(call host_objects,$(addprefix homework/driver/,generator number_reader reference))

# --- Solutions. The grader builds them with these commands, from $1 to $2. A .cpp needs no nvcc.

SOLUTION_FLAGS := -O3 -Ihomework -c "$$1" -o "$$2"
export COMPILE_CPP = $(CXX) $(HOST_FLAGS) -H $(SOLUTION_FLAGS)
export COMPILE_CU = $(NVCC) $(filter-out -O%,$(NVCCFLAGS)) $(GENCODE_FAST) -Xcompiler -H -x cu $(SOLUTION_FLAGS)
export LINK_SOLUTION = $(CXX) "$$1" $(DRIVER_OBJECTS) $(CUDA_LIBS) -pthread $(LDFLAGS) -o "$$2"
export BUILT_SOLUTIONS = $(OBJ)/solutions

BUILDER := $(GRADER) $(DRIVER_OBJECTS)
SOLUTION_COMPILES := $(or $(NVCC),$(filter %.cpp,$(lastword $(or $(SOLUTIONS),$(SOLUTION)))))

.PHONY: homework homework-compiler homework-programs homework-times grade remote

homework: $(BUILD)/homework ## build build/homework from SOLUTION=FILE (by default the starter)

$(BUILD)/homework: $(BUILDER) always
ifneq ($(SOLUTION_COMPILES),)
	@$(GRADER) build --solution "$$SOLUTION" --output $@
else  # Never in place of a real one, which another host may be using.
	@echo "There is no nvcc here, so the solution is not compiled. $@ --reference works."
	@[ -e $@ ] || $(GRADER) build --solution homework/driver/no_solution.cpp --output $@
endif

homework-compiler:
	@$(if $(SOLUTION_COMPILES),,echo "There is no nvcc here to compile the solution. Try: make remote HOST=NAME" >&2; exit 1)

# The project's own solutions under their names, for the GPU tests and for machines with no compiler.
OWN_SOLUTIONS := $(wildcard homework/*.cu tests/homework/*.cu)
homework-programs: homework-compiler $(patsubst %.cu,$(BUILD)/solutions/%,$(notdir $(OWN_SOLUTIONS)))
$(BUILD)/solutions/%: $(BUILDER) always
	@mkdir -p $(@D) && $(GRADER) build --solution $(filter %/$*.cu,$(OWN_SOLUTIONS)) --output $@

# --- Running

RUNNABLE := $(if $(SOLUTION_COMPILES),homework,homework-compiler)
TIMING_OPTIONS := --size "$$TIMED_SIZE" --time-limit "$$TIME_LIMIT"
GRADE_OPTIONS := $(TIMING_OPTIONS) --sizes "$$GRADE_SIZES" --full "$$T_FULL" --zero "$$T_ZERO" --bonus "$$T_BONUS"

without = $(if $(1),$(call without,$(wordlist 2,10,$(1)),$(subst $(firstword $(1)),,$(2))),$(2))
SIZE_GOALS := $(foreach goal,$(MAKECMDGOALS),$(if $(call without,0 1 2 3 4 5 6 7 8 9,$(goal)),,$(goal)))

4096: ## run the solution once at this size, or at any other
.PHONY: $(SIZE_GOALS)
$(sort 4096 $(SIZE_GOALS)): $(RUNNABLE)
	@$(GRADER) once --size $@ --output "$$HOMEWORK_DATA" --solution "$$SOLUTION"

grade: $(RUNNABLE) ## check the solution at many sizes, time it at 4096, and give the score
	@$(GRADER) grade $(GRADE_OPTIONS) --solution "$$SOLUTION"

homework-times: homework-compiler $(BUILDER) ## time the solution beside the baseline, or each of SOLUTIONS
	@$(GRADER) times $(TIMING_OPTIONS) \
	  $(if $(SOLUTIONS),--solutions "$$SOLUTIONS",--solution homework/baseline.cu --solution "$$SOLUTION")

# Some shells set HOST to this machine's own name, so only the command line counts.
remote: ## grade on HOST=NAME through ssh, and tee the output to result/eval_output.txt
	@BUILD='$(BUILD)' scripts/homework/remote.sh "$(if $(HOST_IS_GIVEN),$$HOST)" "$$SOLUTION" $(GRADE_OPTIONS)
