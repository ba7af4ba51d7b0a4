DATA ?= data
DEVICES ?=

.PHONY: plots report

# The executables supply the counts behind the model, the findings and the explorer.
plots: $(EXECUTABLES) ## draw every view of data/ in plots/ (DATA=DIR, DEVICES=K620,P400)
	@MATMUL_BIN="$(abspath $(BIN))" scripts/plot.sh "$$DATA" $${DEVICES:+"$$DEVICES"}

report: $(EXECUTABLES) ## those plots, and plots/report.html: findings, comparison and explorer
	@MATMUL_BIN="$(abspath $(BIN))" scripts/report.sh "$$DATA" $${DEVICES:+"$$DEVICES"}

plots report: export DATA := $(DATA)
plots report: export DEVICES := $(DEVICES)
