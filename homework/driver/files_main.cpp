// build/homework-files: prints a test input, or the product expected from it.

#include <charconv>
#include <cstdio>
#include <exception>
#include <string_view>

#include "homework/driver/generator.h"
#include "homework/driver/matrix_file.h"

namespace {

constexpr const char* USAGE = R"(Usage: homework-files input N > INPUT
       homework-files expected N > EXPECTED
       homework-files packed N > BOTH

Makes the two files for build/homework, with N x N matrices over the full range of int.
)";

// 0 if it is not a size.
int parse_size(std::string_view text) {
  int n = 0;
  const char* end = text.data() + text.size();
  return std::from_chars(text.data(), end, n).ptr == end && n > 0 && n <= homework::MAX_N ? n : 0;
}

}  // namespace

int main(int argc, char** argv) try {
  using namespace homework;
  const std::string_view which = argc > 1 ? argv[1] : "";
  if (which == "--help" || which == "-h") {
    std::fputs(USAGE, stdout);
    return 0;
  }
  if (argc != 3 || (which != "input" && which != "expected" && which != "packed")) {
    std::fputs(USAGE, stderr);
    return 2;
  }
  const int n = parse_size(argv[2]);
  if (n == 0) {
    std::fprintf(stderr, "homework-files: \"%s\" is not a size from 1 to %d.\n", argv[2], MAX_N);
    return 2;
  }

  if (which == "packed") {
    write_packed({generate_a(n), generate_b(n), generate_product(n)}, stdout);
    return 0;
  }
  std::printf("%d\n", n);
  if (which == "input") {
    write_rows(generate_a(n), stdout);
    write_rows(generate_b(n), stdout);
  } else {
    write_rows(generate_product(n), stdout);
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "homework-files: %s\n", error.what());
  return 1;
}
