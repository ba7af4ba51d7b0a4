DATA ?= data
DEVICES ?=
$(call as_text,DATA DEVICES)

.PHONY: plots report

plots: ## draw every view of data/ in plots/ (DATA=DIR, DEVICES=K620,P400)
	@scripts/plot.sh "$$DATA" $${DEVICES:+"$$DEVICES"}

report: ## those plots, and plots/report.html: findings, comparison and explorer
	@scripts/report.sh "$$DATA" $${DEVICES:+"$$DEVICES"}
