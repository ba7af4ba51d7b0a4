#include "src/harness/options.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <utility>

#include "src/common/errors.h"
#include "src/common/format.h"
#include "src/common/options.h"
#include "src/common/text.h"
#include "src/product/sizes.h"

namespace harness {
namespace {

constexpr int MOST_PADDING = 46340;

constexpr std::pair<const char*, Type> TYPES[] = {
    {"float", Type::float32}, {"double", Type::float64}, {"int", Type::int32}};

constexpr std::pair<const char*, checking::Fill> FILLS[] = {
    {"random", checking::Fill::random},
    {"positive", checking::Fill::positive},
    {"ones", checking::Fill::ones},
    {"digits", checking::Fill::digits},
    {"whole", checking::Fill::whole},
    {"zeros", checking::Fill::zeros},
    {"identity", checking::Fill::identity},
    {"normal", checking::Fill::normal},
    {"graded", checking::Fill::graded},
    {"scaled", checking::Fill::scaled},
    {"overflowing", checking::Fill::overflowing},
    {"wide", checking::Fill::wide},
    {"subnormal", checking::Fill::subnormal},
    {"nonfinite", checking::Fill::nonfinite}};

int parse_device(const std::string& word) {
  if (word == "cpu") return EMULATOR;
  if (whole_number(word)) return number_between("--device", word, 0, 255);
  refuse_value("--device", "a GPU's number or cpu", word);
}

int parse_capability(const std::string& word) {
  const std::vector<std::string> parts = split(word, '.');
  const long long major = whole_number(parts.front()).value_or(0);
  if (parts.size() == 2 && major >= 1 && major < 100 && parts[1].size() == 1 &&
      whole_number(parts[1])) {
    return static_cast<int>(major * 10 + *whole_number(parts[1]));
  }
  refuse_value("--capability", "a version such as 6.1", word);
}

double parse_pace(const std::string& word) {
  char* end = nullptr;
  const double pace = std::strtod(word.c_str(), &end);
  if (*end == '\0' && std::isfinite(pace) && pace > 0) return pace;
  refuse_value("--pace", "a time from the pace column of --csv", word);
}

void parse_kernels(const std::string& list, Options& options) {
  options.kernels.clear();
  const auto add = [&](const Kernel* kernel) {
    if (std::count(options.kernels.begin(), options.kernels.end(), kernel) == 0) {
      options.kernels.push_back(kernel);
    }
  };
  for (const std::string& name : split(list, ',')) {
    if (name == "all") {
      for (const Kernel& kernel : kernel_table()) add(&kernel);
    } else if (const Kernel* kernel = find_kernel(name)) {
      add(kernel);
    } else {
      std::string names;
      for (const Kernel& known : kernel_table()) names += std::string(known.name) + ", ";
      throw UsageError(
          format("\"%s\" is not a kernel. Choose from %sor all.", name.c_str(), names.c_str()));
    }
  }
}

// clang-format off
OptionTable table_for(Options& o) {
  return {
    {"--kernels", "LIST", "kernels to run, or all (default global,shared)",
     [&](Word list) { parse_kernels(list, o); }},
    {"--list", nullptr, "describe the kernels",
     [&](Word) { o.action = Action::list; }},
    {"--type", "TYPE", "float (default), double or int",
     [&](Word word) { o.type = choose("--type", word, TYPES); }},
    {"--device", "N|cpu", "a GPU by CUDA's number, or the CPU emulator",
     [&](Word word) { o.device = parse_device(word); }},
    {"--slice", "N", "run on N of the GPU's multiprocessors, to stand for a smaller card",
     [&](Word word) { o.slice = number_between("--slice", word, 1, 10000); }},
    {"--pad", "N", "round each row's stride up to a multiple of N elements",
     [&](Word word) { o.pad = number_between("--pad", word, 1, MOST_PADDING); }},
    {"--fill", "KIND", "inputs: random (default), positive, ones, normal and others",
     [&](Word word) { o.fill = choose("--fill", word, FILLS); }},
    {"--cold", nullptr, "flush the L2 cache before each sample",
     [&](Word) { o.cold = true; }},
    {"--csv", nullptr, "one row for each size and kernel",
     [&](Word) { o.csv = true; }},
    {"--explain", nullptr, "counts that explain the times; needs no GPU",
     [&](Word) { o.action = Action::explain; }},
    {"--lines", nullptr, "with --explain: what each line of the kernel costs",
     [&](Word) { o.lines = true; }},
    {"--card", "NAME", "with --explain: a card such as T4, A100, RTX3060 or H100, or its file",
     [&](Word word) { o.card.name = trimmed(word).empty() ? "?" : word; }},
    {"--clock", "MHZ", "with --explain: its clock, where that is not the usual one",
     [&](Word word) { o.card.megahertz = number_between("--clock", word, 100, 10000); }},
    {"--sms", "N", "with --explain: a card with N multiprocessors",
     [&](Word word) { o.card.multiprocessors = number_between("--sms", word, 1, 10000); }},
    {"--capability", "X.Y", "with --explain: a card of that compute capability",
     [&](Word word) { o.card.capability = parse_capability(word); }},
    {"--check-only", nullptr, "check the products and time nothing",
     [&](Word) { o.check_only = true; }},
    {"--check-kernel", nullptr, "check yours on the emulator, at every kind of shape",
     [&](Word) { o.action = Action::check_kernel; }},
    {"--no-margins", nullptr, "allocate the matrices exactly, for compute-sanitizer",
     [&](Word) { o.margins = false; }},
    {"--live", nullptr, "with --csv: print rows as measured; a later row replaces an earlier one",
     [&](Word) { o.live = true; }},
    {"--pace", "X", "believe only times taken at an earlier run's pace",
     [&](Word word) { o.pace = parse_pace(word); }},
    {"--describe", nullptr, "print the device and the kernels that it can run",
     [&](Word) { o.action = Action::describe; }},
    {"--help", nullptr, "print this",
     [&](Word) { o.action = Action::help; }},
  };
}
// clang-format on

}  // namespace

Options parse_options(const std::vector<std::string>& arguments, int block) {
  Options options;
  options.block = block;
  std::vector<std::string> sizes = read_options(arguments, table_for(options));
  const char* const usual = options.action == Action::check_kernel ? "yours" : "global,shared";
  if (options.kernels.empty()) parse_kernels(usual, options);
  if (sizes.empty()) sizes = {"4"};
  options.shapes = parse_sizes(sizes, options.pad);

  if (options.type == Type::int32 && options.fill >= checking::Fill::normal) {
    throw UsageError("that --fill needs --type float or double.");
  }
  const profile::CardChoice& card = options.card;
  const bool describes_card =
      !card.name.empty() || card.multiprocessors || card.capability || card.megahertz;
  if (describes_card && options.action == Action::measure) {
    throw UsageError(
        "--card, --clock, --sms and --capability describe a card for --explain. Add --explain.");
  }
  if (options.slice && card.multiprocessors) {
    throw UsageError("--slice and --sms both give the number of multiprocessors. Choose one.");
  }
  if (options.slice && options.device == EMULATOR && options.action != Action::explain) {
    throw UsageError("--slice takes part of a real GPU, so it does not go with --device cpu.");
  }
  if (options.lines && options.action == Action::measure) {
    throw UsageError("--lines goes with --explain.");
  }
  if (options.live && !options.csv) throw UsageError("--live goes with --csv.");
  return options;
}

std::string usage(const std::string& program) {
  Options unused;
  return "Usage: " + program + " [SIZE...] [OPTION...]\n\n" +
         "Multiplies matrices with each kernel, checks every element, and times it.\n"
         "SIZE is N, FIRST:LAST[:STEP] or MxNxK (A is MxK, B is KxN). Default 4.\n\n" +
         options_help(table_for(unused)) +
         "\nExit status: 0 success, 1 a wrong product or a failed run, 2 bad usage.\n";
}

}  // namespace harness
