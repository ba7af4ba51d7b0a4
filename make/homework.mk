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
HOMEWORK_SIZES := $(sort 64 128 256 512 1024 2048 4096 $(GRADE_SIZES) $(TIMED_SIZE))
GENERATOR := $(BUILD)/homework-files
SOLUTIONS_OBJ := $(OBJ)/solutions

.PHONY: homework homework-compiler homework-programs homework-times grade remote $(HOMEWORK_SIZES)

one_word = '$(subst ','\'',$(1))'

# --- The driver and the generator

driver_objects = $(patsubst %,$(OBJ)/homework/driver/%.cpp.o,$(1))
FILE_OBJECTS := $(call driver_objects,matrix_file number_reader) $(HOST_OBJ)/src/common/format.cpp.o
DRIVER_OBJECTS := $(call driver_objects,main reference $(if $(NVCC),gpu,no_gpu)) $(FILE_OBJECTS)

$(OBJ)/homework/driver/%.cpp.o: CXXFLAGS += -O3

$(GENERATOR): $(call driver_objects,files_main generator) $(FILE_OBJECTS)
	$(call quietly,link) $(call atomically,$(CXX) $^ $(LDFLAGS) -o "$$tmp")

$(HOST_OBJ)/unit_tests: $(patsubst %,$(HOST_OBJ)/homework/driver/%.cpp.o,generator number_reader reference)

# --- Solutions

# Each solution has a program of its own, so that two graders in one checkout never mix them up.
# A path may hold spaces, which make's rules cannot, so the folder is named by the path's checksum.
define solution_rules
solution_file.$(2) := $$(1)
$(SOLUTIONS_OBJ)/$(2)/program: $(addprefix $(SOLUTIONS_OBJ)/$(2)/,compiled wrapper.cpp) $(DRIVER_OBJECTS)
-include $(wildcard $(SOLUTIONS_OBJ)/$(2)/compiled.d)
endef
program_in = $(eval $(solution_rules))$(SOLUTIONS_OBJ)/$(2)/program
program_of = $(call program_in,$(1),$(firstword $(shell printf %s $(call one_word,$(1)) | cksum)))

# A .cpp solution is plain C++ and needs no nvcc. The tests of the driver use one.
is_plain_cpp = $(filter %.cpp,$(lastword $(1)))
SOLUTION_COMPILER = $(if $(call is_plain_cpp,$(solution_file.$*)),$(CXX) $(HOST_FLAGS),\
  $(NVCC) $(filter-out -O%,$(NVCCFLAGS)) $(GENCODE_FAST) -x cu)
SOLUTION_COMPILES := $(or $(NVCC),$(call is_plain_cpp,$(SOLUTION)))
SOLUTION_PROGRAM := $(call program_of,$(SOLUTION))

$(SOLUTIONS_OBJ)/%/wrapper.cpp: always
	@scripts/homework/wrap.sh $(call one_word,$(solution_file.$*)) $@

$(SOLUTIONS_OBJ)/%/compiled: $(SOLUTIONS_OBJ)/%/wrapper.cpp
	@echo '  compile' $(call one_word,$(solution_file.$*))
	$(if $(V),,@)$(call atomically,$(SOLUTION_COMPILER) -O3 -Ihomework \
	  -MMD -MP -MT $@ -MF "$$tmp.d" -c $< -o "$$tmp")

$(SOLUTIONS_OBJ)/%/program: $(SOLUTIONS_OBJ)/%/compiled
	$(if $(V),,@)$(call atomically,$(CXX) $< $(DRIVER_OBJECTS) $(CUDA_LIBS) -pthread $(LDFLAGS) -o "$$tmp")

# By content, not by date: the program asked for may be older than the one in place.
put_in_place = @cmp -s $< $@ || { $(call atomically,cp $< "$$tmp"); }

ifneq ($(SOLUTION_COMPILES),)
$(BUILD)/homework: $(SOLUTION_PROGRAM) always
	$(put_in_place)
else
# Never in place of a real one, which another host may be using.
$(BUILD)/homework: $(call program_of,homework/driver/no_solution.cpp) always
	@echo "There is no nvcc here, so the solution is not compiled. $@ --reference works."
	@[ -e $@ ] || { $(call atomically,cp $< "$$tmp"); }
endif

homework: $(BUILD)/homework $(GENERATOR) ## build build/homework from SOLUTION=FILE (by default the starter)

homework-compiler:
	@[ -n "$(SOLUTION_COMPILES)" ] || { \
	  echo "There is no nvcc here to compile the solution. Try: make remote HOST=NAME" >&2; exit 1; }

# The project's own solutions under their names, for the GPU tests and for machines with no compiler.
define named_program
homework-programs: $(BUILD)/solutions/$(basename $(notdir $(1)))
$(BUILD)/solutions/$(basename $(notdir $(1))): $(call program_of,$(1)) always
	$$(put_in_place)
endef
homework-programs: homework-compiler $(GENERATOR)
ifneq ($(and $(NVCC),$(filter homework-programs,$(MAKECMDGOALS))),)
  $(foreach file,$(wildcard homework/*.cu tests/homework/*.cu),$(eval $(call named_program,$(file))))
endif

# --- Running

RUNNABLE := $(if $(SOLUTION_COMPILES),homework,homework-compiler)
TIMING_OPTIONS = --size $(call one_word,$(TIMED_SIZE)) --time-limit $(call one_word,$(TIME_LIMIT))
GRADE_OPTIONS = $(TIMING_OPTIONS) --sizes $(call one_word,$(GRADE_SIZES)) \
  --full $(call one_word,$(T_FULL)) --zero $(call one_word,$(T_ZERO)) \
  --bonus $(call one_word,$(T_BONUS))

$(HOMEWORK_DATA)/input_%.dat: $(GENERATOR)
	$(call quietly,write) $(call atomically,$< input $* >"$$tmp")

$(HOMEWORK_DATA)/output_%.dat: $(GENERATOR)
	$(call quietly,write) $(call atomically,$< expected $* >"$$tmp")

4096: ## run the solution once at this size; also 64, 128 ... 2048
$(HOMEWORK_SIZES): %: $(RUNNABLE) $(HOMEWORK_DATA)/input_%.dat $(HOMEWORK_DATA)/output_%.dat
	@$(SOLUTION_PROGRAM) $(filter %.dat,$^)

grade: $(RUNNABLE) ## check the solution at many sizes, time it at 4096, and give the score
	@scripts/homework/grade.sh --generator $(GENERATOR) $(GRADE_OPTIONS) $(SOLUTION_PROGRAM)

COMPARED := $(if $(SOLUTIONS),$(foreach file,$(SOLUTIONS),$(call program_of,$(file))),\
  $(call program_of,homework/baseline.cu) $(SOLUTION_PROGRAM))
COMPARABLE := $(if $(NVCC)$(call is_plain_cpp,$(SOLUTIONS)),$(COMPARED),homework-compiler)

homework-times: $(COMPARABLE) $(GENERATOR) ## time the solution beside the baseline, or each of SOLUTIONS
	@scripts/homework/times.sh --generator $(GENERATOR) $(TIMING_OPTIONS) $(COMPARED)

# Some shells set HOST to this machine's own name, so only the command line counts.
remote: ## grade on HOST=NAME through ssh, and tee the output to result/eval_output.txt
	@BUILD='$(BUILD)' scripts/homework/remote.sh \
	  $(call one_word,$(if $(filter command,$(origin HOST)),$(value HOST))) \
	  $(call one_word,$(SOLUTION)) $(GRADE_OPTIONS)
