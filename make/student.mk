# The copy that a class gets. See docs/instructors.md.

.PHONY: student-dist

student-dist: ## pack what a student needs, with no keys, as build/matmul-lab-student.tar.gz
	@REVISION=$(REVISION) scripts/student_dist.sh $(BUILD)/matmul-lab-student.tar.gz
