# The main job.

# A gnuplot that `make lab` fetched from conda-forge also serves `make report` and `make bench`.
export PATH := $(PATH):$(or $(TOOLS_DIR),$(abspath $(BUILD))/tools)/bin

.PHONY: lab

lab: ## install gnuplot if need be, build, sweep, plot, and write the report
	@+MAKE='$(MAKE)' scripts/lab.sh $(PARALLEL)
