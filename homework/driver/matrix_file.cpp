#include "homework/driver/matrix_file.h"

#include <cerrno>
#include <charconv>
#include <cstring>
#include <vector>

#include "homework/driver/number_reader.h"
#include "src/common/errors.h"
#include "src/common/format.h"

namespace homework {
namespace {

int read_size(NumberReader& file) {
  int n = 0;
  if (!file.next(n)) file.fail("the file is empty. It must start with n.");
  if (n < 1 || n > MAX_N) {
    file.fail(format("the first number is n, which must be from 1 to %d, not %d.", MAX_N, n));
  }
  return n;
}

void read_elements(NumberReader& file, const char* name, Matrix& matrix, const char* if_absent) {
  for (int& element : matrix) {
    if (file.next(element)) continue;
    const std::size_t count = &element - matrix.begin();
    file.fail(format("the file ends after %zu of the %zu numbers of %s (n = %d).%s", count,
                     matrix.size(), name, matrix.n(), count == 0 ? if_absent : ""));
  }
}

void expect_end(NumberReader& file, const char* last_matrix, int n) {
  int extra = 0;
  if (file.next(extra)) {
    file.fail(format("more numbers follow the end of %s (n = %d).", last_matrix, n));
  }
}

void flush(std::FILE* file) {
  if (std::fflush(file) != 0 || std::ferror(file) != 0) {
    throw RunError(format("cannot write the file: %s.", std::strerror(errno)));
  }
}

void write_rows(const Matrix& matrix, std::FILE* file) {
  std::vector<char> line(matrix.n() * sizeof("-2147483648"));
  const int* element = matrix.begin();
  for (int row = 0; row < matrix.n(); ++row) {
    char* end = line.data();
    for (int col = 0; col < matrix.n(); ++col) {
      end = std::to_chars(end, line.data() + line.size(), *element++).ptr;
      *end++ = col + 1 < matrix.n() ? ' ' : '\n';
    }
    std::fwrite(line.data(), 1, end - line.data(), file);
  }
  flush(file);
}

}  // namespace

Problem read_problem(const std::string& input_path, const std::string& expected_path) {
  NumberReader input(input_path);
  NumberReader expected(expected_path);
  const int n = read_size(input);
  if (const int other_n = read_size(expected); other_n != n) {
    expected.fail(format("n is %d here, but %d in %s.", other_n, n, input_path.c_str()));
  }

  Problem problem{Matrix(n), Matrix(n), Matrix(n)};
  read_elements(input, "A", problem.a, "");
  read_elements(input, "B", problem.b, " Are the two files in the wrong order?");
  expect_end(input, "B", n);
  read_elements(expected, "the product", problem.expected, "");
  expect_end(expected, "the product", n);
  return problem;
}

void write_input(const Problem& problem, std::FILE* file) {
  std::fprintf(file, "%d\n", problem.a.n());
  write_rows(problem.a, file);
  write_rows(problem.b, file);
}

void write_expected(const Problem& problem, std::FILE* file) {
  std::fprintf(file, "%d\n", problem.a.n());
  write_rows(problem.expected, file);
}

}  // namespace homework
