// build/homework-files: prints a test input, or the product expected from it.

#include <charconv>
#include <cstdio>
#include <exception>
#include <optional>
#include <string_view>

#include "homework/driver/generator.h"
#include "homework/driver/matrix_file.h"

namespace {

constexpr const char* USAGE = R"(Usage: homework-files input N [SEED] > INPUT
       homework-files expected N [SEED] > EXPECTED

Makes the two files for build/homework, with N x N matrices over the full range of int.
With the SEED that a grading has printed, they are the matrices of that grading.
)";

std::optional<std::uint64_t> parse_number(std::string_view text) {
  std::uint64_t number = 0;
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number);
  return stop == end && error == std::errc() ? std::optional(number) : std::nullopt;
}

}  // namespace

int main(int argc, char** argv) try {
  using namespace homework;
  const std::string_view which = argc > 1 ? argv[1] : "";
  if (which == "--help" || which == "-h") {
    std::fputs(USAGE, stdout);
    return 0;
  }
  if (argc < 3 || argc > 4 || (which != "input" && which != "expected")) {
    std::fputs(USAGE, stderr);
    return 2;
  }
  const std::uint64_t n = parse_number(argv[2]).value_or(0);
  if (n == 0 || n > MAX_N) {
    std::fprintf(stderr, "homework-files: \"%s\" is not a size from 1 to %d.\n", argv[2], MAX_N);
    return 2;
  }
  const std::optional<std::uint64_t> seed = parse_number(argc == 4 ? argv[3] : "0");
  if (!seed) {
    std::fprintf(stderr, "homework-files: the seed must be a whole number, not \"%s\".\n", argv[3]);
    return 2;
  }
  (which == "input" ? write_input : write_expected)(generate_problem(static_cast<int>(n), *seed),
                                                    stdout);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "homework-files: %s\n", error.what());
  return 1;
}
