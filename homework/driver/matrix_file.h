// The two text files: integers apart by white space, starting with n.
#pragma once

#include <cstdio>
#include <string>

#include "homework/driver/matrix.h"

namespace homework {

struct Problem {
  Matrix a, b, expected;
};

// Throws RunError, naming the file and line.
Problem read_problem(const std::string& input_path, const std::string& expected_path);

// One line for each row. Throws RunError.
void write_rows(const Matrix& matrix, std::FILE* file);

// A whole problem as it lies in memory, since the gradebook would spend its time parsing text.
void write_packed(const Problem& problem, std::FILE* file);
Problem read_packed(const std::string& path);

}  // namespace homework
