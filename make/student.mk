# What a class and its course site get. See docs/instructors.md.

.PHONY: student-dist autograder

student-dist: ### pack what a student needs, with no keys, as build/matmul-lab-student.tar.gz
	@REVISION=$(REVISION) scripts/student_dist.sh $(BUILD)/matmul-lab-student.tar.gz

autograder: ### pack an autograder for Gradescope, as build/autograder.zip
	@REVISION=$(REVISION) scripts/homework/autograder.sh $(BUILD)/autograder.zip \
	  GRADE_SIZES="$$GRADE_SIZES" TIMED_SIZE="$$TIMED_SIZE" TIME_LIMIT="$$TIME_LIMIT"
