#include "src/data/run_options.h"

#include <algorithm>

#include "src/common/errors.h"
#include "src/common/format.h"
#include "src/common/options.h"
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

std::string label_in(const Argument& given) {
  given.require(given.value.size() <= LONGEST_LABEL,
                format("%zu bytes is over the limit of %zu", given.value.size(), LONGEST_LABEL));
  given.require(!trimmed(given.line()).empty(), "the text is blank");
  return printable(trimmed(given.value));
}

void set_mode(RunOptions& options, const std::string& mode) {
  if (options.mode != "local" && options.mode != mode) {
    throw UsageError("--" + options.mode + " and --" + mode + " cannot be used together.");
  }
  options.mode = mode;
}

// scripts/collect/usage.txt describes them, so that --help needs no build. `sweep_option` gets the
// name of one that --split cannot take.
OptionTable table_for(RunOptions& o, std::string& sweep_option) {
  const auto row = [&](const char* name, const char* value,
                       const std::function<void(const Argument&)>& apply) {
    return Option{name, value, "", [&sweep_option, name, apply](Word word) {
                    if (!is_one_of(name, "--split --data --label")) sweep_option = name;
                    apply({name, word});
                  }};
  };
  using Given = const Argument&;
  const auto setting = [&o](Given given, const std::string& value) {
    o.settings[given.option.substr(2)] = value;
  };
  const auto number = [=](Given given) {
    setting(given, std::to_string(parse_size(given.option, given.value)));
  };
  const auto one_of = [=](const char* choices, const char* in_words) {
    return [=](Given given) {
      setting(given, given.checked(is_one_of(given.value, choices), in_words));
    };
  };
  return {row("--range", "RANGE", [&](Given given) { o.range = parse_range(given.value); }),
          row("--blocks", "LIST", [&](Given given) { o.programs = programs_for(given); }),
          row("--kernels", "LIST",
              [&](Given given) {
                o.kernels = joined(
                    given.list(is_kernel_name, "a kernel. \"matmul16 --list\" names them"), ",");
              }),
          row("--type", "TYPE", one_of("float double int", "float, double or int")),
          row("--fill", "KIND", one_of("random positive ones", "random, positive or ones")),
          row("--pad", "N", number),
          row("--slice", "N", number),
          row("--cold", nullptr, [=](Given given) { setting(given, "yes"); }),
          row("--label", "TEXT", [=](Given given) { setting(given, label_in(given)); }),
          row("--device", "N|cpu",
              [&](Given given) {
                o.device = given.checked(given.value == "cpu" || whole_number(given.value),
                                         "a GPU's number or cpu");
              }),
          row("--hosts", "LIST",
              [&](Given given) {
                set_mode(o, "hosts");
                o.targets = hosts_in(given);
              }),
          row("--slurm", "[LIST]",
              [&](Given given) {
                set_mode(o, "slurm");
                if (given.value.empty()) return;
                o.targets = given.list(is_slurm_name, "a GPU type. \"sinfo -o %G\" lists them");
              }),
          row("--partition", "NAME",
              [&](Given given) {
                o.partition = joined(given.list(is_slurm_name, "a partition's name"), ",");
              }),
          row("--data", "DIR", [&](Given given) { o.data = given.line(); }),
          row("--resume", nullptr, [&](Given) { o.resume = true; }),
          row("--split", "[LOG]", [&](Given given) {
            set_mode(o, "split");
            if (!given.value.empty()) o.logs.push_back(given.value);
          })};
}

}  // namespace

RunOptions parse_run_options(const std::vector<std::string>& command) {
  RunOptions options;
  options.command = command;
  options.programs = programs_for({});
  const char* data = std::getenv("MATMUL_DATA");
  options.data = data != nullptr && *data != '\0' ? data : project_path("data");

  std::string sweep_option;
  const Words others =
      read_options({command.begin() + 1, command.end()}, table_for(options, sweep_option));
  if (options.mode != "split") read_only_options(others, {});
  options.logs.insert(options.logs.end(), others.begin(), others.end());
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
