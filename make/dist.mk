# A source tarball, and an installed copy that needs no sources. See docs/instructors.md.

PREFIX := /usr/local
$(call as_text,PREFIX DESTDIR)

.PHONY: dist install uninstall

dist: ### pack the sources as build/matmul-lab.tar.gz
	@REVISION=$(REVISION) scripts/package.sh dist $(BUILD)/matmul-lab.tar.gz

install: all emulator ### install the executables, matmul-collect, matmul-plot and cpu-nvcc in PREFIX/bin
	@REVISION=$(REVISION) scripts/package.sh install "$$DESTDIR$$PREFIX" $(BUILD)/matmul-lab $(EMULATOR) $(EXECUTABLES)

uninstall: ### remove what install put in PREFIX
	@scripts/package.sh uninstall "$$DESTDIR$$PREFIX"
