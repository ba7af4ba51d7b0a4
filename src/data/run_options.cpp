#include "src/data/run_options.h"

#include <algorithm>
#include <deque>

#include "src/common/errors.h"
#include "src/common/format.h"
#include "src/common/text.h"
#include "src/data/file_name.h"
#include "src/data/run_names.h"
#include "src/product/blocks.h"

namespace data {
namespace {

constexpr size_t LONGEST_LABEL = 64;
constexpr size_t MOST_TARGETS = 64;

using Words = std::vector<std::string>;

struct Argument {
  std::string option, value;

  void require(bool holds, const std::string& complaint) const {
    if (!holds) throw UsageError(option + ": " + complaint + ".");
  }

  const std::string& checked(bool holds, const std::string& what) const {
    require(holds, "\"" + value + "\" is not " + what);
    return value;
  }

  const std::string& line() const {
    const auto is_control = [](unsigned char letter) { return std::iscntrl(letter) != 0; };
    require(std::none_of(value.begin(), value.end(), is_control),
            "the text holds a line break or another control character");
    return value;
  }

  Words list(bool (*is_item)(const std::string&), const std::string& what) const {
    Words items;
    for (const std::string& item : split(replaced(value, ", ", ","), ',')) {
      Argument{option, item}.checked(is_item(item), what);
      require(std::count(items.begin(), items.end(), item) == 0, item + " is named twice");
      items.push_back(item);
      require(items.size() <= MOST_TARGETS,
              format("the list is over the limit of %zu", MOST_TARGETS));
    }
    return items;
  }
};

// Nothing that ssh or Slurm could take for an option, a command or a path.
bool is_name(const std::string& text, const char* marks) {
  return is_made_of(text, marks) && is_made_of(text.substr(0, 1), "_") && text.size() <= 80;
}

bool is_host(const std::string& text) {
  const Words parts = split(text, '@');
  return is_name(parts.back(), "_.:-") &&
         (parts.size() == 1 || (parts.size() == 2 && is_name(parts[0], "_.-")));
}

bool is_block(const std::string& text) {
  const std::vector<int> all = block_sizes();
  return std::count(all.begin(), all.end(), whole_number(text)) > 0;
}

// Every executable, or those that --blocks names.
Words programs_for(const std::optional<Argument>& blocks) {
  Words choices;
  for (const int block : block_sizes()) choices.push_back(std::to_string(block));
  std::string offer = joined(choices, ", ");
  if (choices.size() > 1) offer.replace(offer.rfind(','), 1, " and");
  std::set<std::string> programs;
  for (const auto& block :
       blocks ? blocks->list(is_block, "a block size. Choose from " + offer) : choices) {
    programs.insert("matmul" + block_text(std::stoi(block)));
  }
  return {programs.begin(), programs.end()};
}

Words hosts_in(const Argument& given) {
  Words hosts = given.list(
      is_host, "a host name. Write NAME or USER@NAME, and put ports and keys in ~/.ssh/config");
  std::map<std::string, std::string> by_label;
  for (const std::string& host : hosts) {
    const auto [other, is_new] = by_label.emplace(name_part(host_in(host)), host);
    given.require(is_new,
                  other->second + " and " + host + " would give their files the same label");
  }
  return hosts;
}

void set_option(RunOptions& options, const Argument& given) {
  const auto& [option, value] = given;
  if (option == "--range") options.range = parse_range(value);
  if (option == "--blocks") options.programs = programs_for(given);
  if (option == "--data") options.data = given.line();
  if (option == "--hosts") options.targets = hosts_in(given);
  if (option == "--pad") options.settings["pad"] = std::to_string(parse_size(option, value));
  if (option == "--slice") options.settings["slice"] = std::to_string(parse_size(option, value));
  if (option == "--kernels") {
    options.kernels =
        joined(given.list(is_kernel_name, "a kernel. \"matmul16 --list\" names them"), ",");
  } else if (option == "--type") {
    options.settings["type"] =
        given.checked(is_one_of(value, "float double int"), "float, double or int");
  } else if (option == "--fill") {
    options.settings["fill"] =
        given.checked(is_one_of(value, "random positive ones"), "random, positive or ones");
  } else if (option == "--device") {
    options.device = given.checked(value == "cpu" || whole_number(value), "a GPU's number or cpu");
  } else if (option == "--label") {
    given.require(value.size() <= LONGEST_LABEL,
                  format("%zu bytes is over the limit of %zu", value.size(), LONGEST_LABEL));
    given.require(!trimmed(given.line()).empty(), "the text is blank");
    options.settings["label"] = printable(trimmed(value));
  } else if (option == "--slurm") {
    options.targets = given.list(is_slurm_name, "a GPU type. \"sinfo -o %G\" lists them");
  } else if (option == "--partition") {
    options.partition = joined(given.list(is_slurm_name, "a partition's name"), ",");
  }
}

// Takes one option, and its value, from the front of the words.
std::string take_option(RunOptions& options, std::deque<std::string>& words) {
  std::string option = words.front();
  words.pop_front();
  if (const size_t equals = option.find('='); starts_with(option, "--") && contains(option, "=")) {
    words.push_front(option.substr(equals + 1));
    option.erase(equals);
    if (is_one_of(option, "--cold --resume")) throw UsageError(option + " takes no value.");
  }
  if (is_one_of(option, "--split --hosts --slurm")) {
    if (options.mode != "local" && "--" + options.mode != option) {
      throw UsageError("--" + options.mode + " and " + option + " cannot be used together.");
    }
    options.mode = option.substr(2);
  }
  const std::string next = words.empty() ? "--" : words.front();
  if (option == "--cold") {
    options.settings["cold"] = "yes";
  } else if (option == "--resume") {
    options.resume = true;
  } else if (option == "--split") {
    return option;  // its logs are the words that belong to no option
  } else if (options.mode == "split" && !starts_with(option, "-")) {
    options.logs.push_back(option);
    return "--split";
  } else if (!is_one_of(option,
                        "--range --blocks --kernels --type --fill --device --pad --label --data "
                        "--hosts --slurm --partition --slice")) {
    throw UsageError("\"" + option + "\" is not an option. See --help.");
  } else if (option != "--slurm" || !starts_with(next, "-")) {
    if (next.empty() || starts_with(next, "--")) {
      throw UsageError(option + " needs a value. See --help.");
    }
    set_option(options, {option, next});
    words.pop_front();
  }
  return option;
}

}  // namespace

RunOptions parse_run_options(const std::vector<std::string>& command) {
  RunOptions options;
  options.command = command;
  options.programs = programs_for({});
  const char* data = std::getenv("MATMUL_DATA");
  options.data = data != nullptr && *data != '\0' ? data : project_path("data");

  std::string sweep_option;
  for (std::deque words(command.begin() + 1, command.end()); !words.empty();) {
    const std::string option = take_option(options, words);
    if (!is_one_of(option, "--split --data --label")) sweep_option = option;
  }
  if (options.mode == "split" && options.logs.empty()) {
    throw UsageError("--split needs a value. See --help.");
  }
  if (options.mode == "split" && !sweep_option.empty()) {
    throw UsageError("--split takes its settings from the log, so " + sweep_option +
                     " does not apply.");
  }
  if (options.mode != "slurm" && !options.partition.empty()) {
    throw UsageError("--partition needs --slurm.");
  }
  if (options.settings.count("slice") > 0 && options.device == "cpu") {
    throw UsageError("--slice takes part of a real GPU, so it does not go with --device cpu.");
  }
  // Asking for GPU 0 makes a machine without one fail, where it would use the emulator.
  if (options.mode != "local" && options.device.empty()) options.device = "0";
  if (starts_with(options.data, "-")) options.data.insert(0, "./");
  while (options.data.size() > 1 && options.data.back() == '/') options.data.pop_back();
  return options;
}

std::vector<std::string> RunOptions::flags() const {
  Words flags = {"--type", settings.at("type")};
  if (settings.at("pad") != "1") flags.insert(flags.end(), {"--pad", settings.at("pad")});
  if (settings.at("cold") != "no") flags.emplace_back("--cold");
  if (settings.at("fill") != "random") flags.insert(flags.end(), {"--fill", settings.at("fill")});
  if (settings.count("slice") > 0) flags.insert(flags.end(), {"--slice", settings.at("slice")});
  if (!device.empty()) flags.insert(flags.end(), {"--device", device});
  return flags;
}

std::string RunOptions::resume_command() const {
  return shell_words(command) + (resume ? "" : " --resume");
}

std::string host_in(const std::string& target) { return split(target, '@').back(); }

bool is_slurm_name(const std::string& text) { return is_name(text, "_.+-"); }

}  // namespace data
