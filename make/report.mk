DATA ?= data
DEVICES ?=
$(call as_text,DATA DEVICES)

.PHONY: plots report

plots: ### draw every view of data/ in plots/ (DATA=DIR, DEVICES=K620,P400)
	@scripts/plot.sh "$$DATA" $${DEVICES:+"$$DEVICES"}

report: ## those plots, and plots/report.html: findings, comparison and explorer
	@scripts/report.sh "$$DATA" $${DEVICES:+"$$DEVICES"}

# The kernels behind data/reference, which stay as they were timed whatever becomes of matmul.cu.
REFERENCE_COPIES := $(HOST_OBJ)/traced/reference_global+reference_shared.o

$(HOST_OBJ)/matmul-lab $(HOST_OBJ)/unit_tests: $(REFERENCE_COPIES)
$(REFERENCE_COPIES): file_of = src/model/reference_kernels.cu
$(REFERENCE_COPIES): $(HOST_OBJ)/traced/%.o: $(FOR_PLAIN_COPY) src/model/reference_kernels.cu
	$(call compile,$(call plain_copy,traced,$(TRACING_CXX)))
