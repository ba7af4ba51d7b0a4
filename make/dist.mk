# A source tarball, and an installed copy that needs no sources. See docs/instructors.md.

PREFIX := /usr/local

.PHONY: dist install uninstall

# The folder goes through the environment, so that any name is safe from the shell.
install uninstall: export DESTINATION = $(DESTDIR)$(PREFIX)

dist: ## pack the sources as build/matmul-lab.tar.gz
	@REVISION='$(REVISION)' scripts/package.sh dist '$(BUILD)/matmul-lab.tar.gz'

install: all ## install the executables, matmul-collect and matmul-plot in PREFIX/bin
	@REVISION='$(REVISION)' scripts/package.sh install "$$DESTINATION" '$(BIN)'

uninstall: ## remove what install put in PREFIX
	@scripts/package.sh uninstall "$$DESTINATION"
