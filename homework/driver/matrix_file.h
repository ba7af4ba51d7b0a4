// The two text files: integers apart by white space, starting with n.
#pragma once

#include <cstdio>
#include <string>

#include "homework/driver/matrix.h"

namespace homework {

// Throws RunError, naming the file and line.
Problem read_problem(const std::string& input_path, const std::string& expected_path);

// n, and then a line for each row. Throws RunError.
void write_input(const Problem& problem, std::FILE* file);
void write_expected(const Problem& problem, std::FILE* file);

}  // namespace homework
