#include "src/harness/options.h"

#include <getopt.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <utility>

#include "src/common/errors.h"
#include "src/common/format.h"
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

template <typename Value, std::size_t COUNT>
Value choose(const char* option, const std::string& word,
             const std::pair<const char*, Value> (&choices)[COUNT]) {
  std::string names;
  for (const auto& [name, value] : choices) {
    if (word == name) return value;
    names += (names.empty() ? "" : ", ") + std::string(name);
  }
  throw UsageError(format("%s takes one of %s, not \"%s\".", option, names.c_str(), word.c_str()));
}

int number_between(const char* option, const std::string& word, int least, int most) {
  const std::optional<long long> value = whole_number(word);
  if (value && *value >= least && *value <= most) return static_cast<int>(*value);
  throw UsageError(format("%s takes a whole number from %d to %d, not \"%s\".", option, least, most,
                          word.c_str()));
}

int parse_device(const std::string& word) {
  if (word == "cpu") return EMULATOR;
  if (whole_number(word)) return number_between("--device", word, 0, 255);
  throw UsageError(format("--device takes a GPU's number or cpu, not \"%s\".", word.c_str()));
}

int parse_capability(const std::string& word) {
  const std::vector<std::string> parts = split(word, '.');
  const long long major = whole_number(parts.front()).value_or(0);
  if (parts.size() == 2 && major >= 1 && major < 100 && parts[1].size() == 1 &&
      whole_number(parts[1])) {
    return static_cast<int>(major * 10 + *whole_number(parts[1]));
  }
  throw UsageError(format("--capability takes a version such as 6.1, not \"%s\".", word.c_str()));
}

double parse_pace(const std::string& word) {
  char* end = nullptr;
  const double pace = std::strtod(word.c_str(), &end);
  if (*end == '\0' && std::isfinite(pace) && pace > 0) return pace;
  throw UsageError(
      format("--pace takes a time from the pace column of --csv, not \"%s\".", word.c_str()));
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

struct Flag {
  const char* name;
  const char* value;  // null for an option that takes none
  const char* help;
  void (*apply)(Options&, const std::string&);
};

using Word = const std::string&;

// clang-format off
const Flag FLAGS[] = {
    {"kernels", "LIST", "kernels to run, or all (default global,shared)",
     [](Options& o, Word list) { parse_kernels(list, o); }},
    {"list", nullptr, "describe the kernels",
     [](Options& o, Word) { o.action = Action::list; }},
    {"type", "TYPE", "float (default), double or int",
     [](Options& o, Word word) { o.type = choose("--type", word, TYPES); }},
    {"device", "N|cpu", "a GPU by CUDA's number, or the CPU emulator",
     [](Options& o, Word word) { o.device = parse_device(word); }},
    {"slice", "N", "run on N of the GPU's multiprocessors, to stand for a smaller card",
     [](Options& o, Word word) { o.slice = number_between("--slice", word, 1, 10000); }},
    {"pad", "N", "round each row's stride up to a multiple of N elements",
     [](Options& o, Word word) { o.pad = number_between("--pad", word, 1, MOST_PADDING); }},
    {"fill", "KIND", "inputs: random (default), positive, ones, normal; more in docs/checking.md",
     [](Options& o, Word word) { o.fill = choose("--fill", word, FILLS); }},
    {"cold", nullptr, "flush the L2 cache before each sample",
     [](Options& o, Word) { o.cold = true; }},
    {"csv", nullptr, "one row for each size and kernel",
     [](Options& o, Word) { o.csv = true; }},
    {"explain", nullptr, "counts that explain the times; needs no GPU",
     [](Options& o, Word) { o.action = Action::explain; }},
    {"lines", nullptr, "with --explain: what each line of the kernel costs",
     [](Options& o, Word) { o.lines = true; }},
    {"sms", "N", "with --explain: a card with N multiprocessors",
     [](Options& o, Word word) { o.multiprocessors = number_between("--sms", word, 1, 10000); }},
    {"capability", "X.Y", "with --explain: a card of that compute capability",
     [](Options& o, Word word) { o.capability = parse_capability(word); }},
    {"check-only", nullptr, "check the products and time nothing",
     [](Options& o, Word) { o.check_only = true; }},
    {"check-kernel", nullptr, "check yours on the emulator, at every kind of shape",
     [](Options& o, Word) { o.action = Action::check_kernel; }},
    {"no-margins", nullptr, "allocate the matrices exactly, for compute-sanitizer",
     [](Options& o, Word) { o.margins = false; }},
    {"live", nullptr, "with --csv: print rows as measured; a later row replaces an earlier one",
     [](Options& o, Word) { o.live = true; }},
    {"pace", "X", "believe only times taken at an earlier run's pace",
     [](Options& o, Word word) { o.pace = parse_pace(word); }},
    {"describe", nullptr, "print the device and the kernels that it can run",
     [](Options& o, Word) { o.action = Action::describe; }},
    {"help", nullptr, "print this",
     [](Options& o, Word) { o.action = Action::help; }},
};
// clang-format on

// Applies the options, and gives the other words.
std::vector<std::string> read_flags(std::vector<std::string> words, Options& options) {
  // getopt reports an option by this value plus its index, clear of the characters it returns.
  constexpr int FIRST_FLAG = 256;
  std::vector<option> known;
  for (const Flag& flag : FLAGS) {
    known.push_back({flag.name, flag.value != nullptr ? required_argument : no_argument, nullptr,
                     FIRST_FLAG + static_cast<int>(known.size())});
  }
  known.push_back({});

  words.insert(words.begin(), "matmul");
  std::vector<char*> argv(words.size() + 1);
  std::transform(words.begin(), words.end(), argv.begin(), [](auto& word) { return word.data(); });

  std::vector<std::string> sizes;
  optind = 0;
  for (;;) {
    const char* word = argv[std::max(optind, 1)];
    const int found =
        getopt_long(static_cast<int>(words.size()), argv.data(), "-:h", known.data(), nullptr);
    if (found == -1) break;
    if (found >= FIRST_FLAG) {
      FLAGS[found - FIRST_FLAG].apply(options, optarg != nullptr ? optarg : "");
    } else if (found == 1) {
      sizes.emplace_back(optarg);
    } else if (found == 'h') {
      options.action = Action::help;
    } else if (found == ':') {
      throw UsageError(format("%s needs a value. See --help.", word));
    } else {
      throw UsageError(format("\"%s\" is neither an option nor a size. See --help.", word));
    }
  }
  sizes.insert(sizes.end(), words.begin() + optind, words.end());
  return sizes;
}

}  // namespace

Options parse_options(const std::vector<std::string>& arguments, int block) {
  Options options;
  options.block = block;
  std::vector<std::string> sizes = read_flags(arguments, options);
  const char* const usual = options.action == Action::check_kernel ? "yours" : "global,shared";
  if (options.kernels.empty()) parse_kernels(usual, options);
  if (sizes.empty()) sizes = {"4"};
  options.shapes = parse_sizes(sizes, options.pad);

  if (options.type == Type::int32 && options.fill >= checking::Fill::normal) {
    throw UsageError("that --fill needs --type float or double.");
  }
  if ((options.multiprocessors || options.capability) && options.action == Action::measure) {
    throw UsageError("--sms and --capability describe a card for --explain. Add --explain.");
  }
  if (options.slice && options.multiprocessors) {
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
  std::string text = "Usage: " + program + " [SIZE...] [OPTION...]\n\n" +
                     "Multiplies matrices with each kernel, checks every element, and times it.\n"
                     "SIZE is N, FIRST:LAST[:STEP] or MxNxK (A is MxK, B is KxN). Default 4.\n\n";
  for (const Flag& flag : FLAGS) {
    const std::string spelling = format("--%s %s", flag.name, flag.value ? flag.value : "");
    text += format("  %-17s %s\n", spelling.c_str(), flag.help);
  }
  return text + "\nExit status: 0 success, 1 a wrong product or a failed run, 2 bad usage.\n";
}

}  // namespace harness
