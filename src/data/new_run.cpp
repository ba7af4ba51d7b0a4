#include "src/data/new_run.h"

#include <algorithm>

#include "src/common/errors.h"
#include "src/common/sorting.h"
#include "src/common/text.h"
#include "src/data/run_names.h"
#include "src/harness/sampling.h"

namespace data {
namespace {

constexpr Range GPU_RANGE{1580, 1620};
constexpr Range EMULATOR_RANGE{44, 84};
constexpr const char* DESCRIBED_KEYS =
    "gpu emulated multiprocessors capability peak_gflops driver toolkit revision";

// Rows may share a curve only if all of these agree.
constexpr const char* KEYS_TO_MATCH =
    "gpu slice device driver toolkit revision sources label type pad cold fill range series";

std::string block_of(const std::string& program) { return replaced(program, "matmul", "."); }

std::string differences(Header earlier, Header run) {
  std::vector<std::string> list;
  for (const std::string& key : words_of(KEYS_TO_MATCH)) {
    if (earlier[key] == run[key]) continue;
    list.push_back(key == "sources"
                       ? "a kernel's source has been edited"
                       : key + " was \"" + earlier[key] + "\" and is now \"" + run[key] + "\"");
  }
  return joined(list, "; ");
}

// Null if no row has a pace, as on the emulator.
const Row* row_of_median_pace(const Log& log, const std::vector<std::string>& series) {
  std::vector<const Row*> rows;
  for (const auto& [point, row] : log.rows) {
    const bool is_own = std::count(series.begin(), series.end(), point.first) > 0;
    if (is_own && row.pace_seconds() > 0) rows.push_back(&row);
  }
  sort_stably(rows, [](auto a, auto b) { return a->pace_seconds() < b->pace_seconds(); });
  return rows.empty() ? nullptr : rows[(rows.size() - 1) / 2];
}

}  // namespace

std::vector<std::string> Sweeper::describe(const std::string& program, const std::string& text,
                                           int status) {
  if (status != 0) {
    const std::string all = printable(joined(words_of(text, " \r\n"), " "));
    const std::string message = "nothing was measured. " + explain_exit(program, status, {all});
    if (status == 2) throw UsageError(message);
    throw RunError(message);
  }
  std::vector<std::string> remarks;
  for (const std::string& line : words_of(text, "\r\n")) {
    const std::string key = line.substr(0, line.find(':'));
    if (key != line &&
        (is_one_of(key, DESCRIBED_KEYS) || is_one_of(key, "device kernels slice fingerprints"))) {
      description[key] = printable(trimmed(line.substr(key.size() + 1)));
    } else {
      remarks.push_back(printable(line));
    }
  }
  if (!description["device"].empty() && is_made_of(description["kernels"], "_: ")) return remarks;
  throw RunError(program + " --describe named no device or no kernels. Build it again with make.");
}

Header run_header(const RunOptions& options, const Sweeper& machine) {
  Header run = options.settings;
  Header said = machine.description;
  for (const std::string& key : words_of(DESCRIBED_KEYS)) {
    run[key] = said[key].empty() ? "unknown" : said[key];
  }
  const bool emulated = run["emulated"] == "yes";
  // The emulator has one name on every node, so there the GPU type keeps Slurm's runs apart.
  if (options.mode == "hosts" || (options.mode == "slurm" && emulated)) {
    run["label"] += (run["label"].empty() ? "" : "-") + host_in(machine.target);
  }
  // A slice must never pass for the whole card, nor for a smaller one.
  if (run.count("slice") > 0) {
    run["gpu"] += ", slice of " + run["multiprocessors"] + " multiprocessors";
    if (!ends_with(said["device"], "-slice" + run["slice"]))
      said["device"] += "-slice" + run["slice"];
  }
  std::set<std::string> series;
  for (const std::string& kernel : words_of(said["kernels"])) {
    for (const std::string& program : options.programs) {
      series.insert(replaced(replaced(kernel, ":block", block_of(program)), ":", "."));
    }
  }
  if (!said["fingerprints"].empty()) run["fingerprints"] = said["fingerprints"];
  run["log_format"] = "1";
  run["name"] = name_part(said["device"]) + settings_part(run);
  run["host"] = machine.host;
  run["node"] = machine.node;
  run["via"] = trimmed((options.mode == "hosts" ? "ssh" : options.mode) + " " + machine.target);
  run["device"] = emulated ? "cpu" : options.device.empty() ? "0" : options.device;
  run["range"] = options.range.value_or(emulated ? EMULATOR_RANGE : GPU_RANGE).text();
  run["series"] = joined({series.begin(), series.end()}, " ");
  return run;
}

std::vector<std::string> kernels_for(const RunOptions& options, const Sweeper& machine,
                                     const std::string& program) {
  std::vector<std::string> kernels;
  for (const std::string& kernel : words_of(machine.description.at("kernels"))) {
    if (ends_with(kernel, ":block") || program == options.programs[0]) {
      kernels.push_back(split(kernel, ':')[0]);
    }
  }
  return kernels;
}

const Log* log_to_resume(const Header& run, const std::vector<Log>& newest_first) {
  std::string refusal;
  std::set<std::string> seen;  // only the newest run with each set of settings counts
  for (const Log& log : newest_first) {
    if (log.header.at("via") != run.at("via") || log.header.at("host") != run.at("host")) continue;
    const std::string unlike = differences(log.header, run);
    if (unlike.empty() && (!log.complete || refusal.empty())) return &log;
    if (unlike.empty()) break;
    if (seen.insert(unlike).second && !log.complete && refusal.empty()) {
      refusal = "cannot resume " + log.path + ", whose settings differ: " + unlike;
    }
  }
  if (refusal.empty()) return nullptr;
  throw UsageError(refusal + ". Give the same options, or start again without --resume.");
}

Remainder remainder_of(const Log& log, const std::string& program, bool is_first) {
  const std::vector<std::string> series = log.series_of(program, is_first);
  const Row* usual = row_of_median_pace(log, series);
  const auto can_keep = [&](const Row* row) {
    if (row == nullptr || row->status == "wrong") return false;
    if (log.finished.count(program) > 0 || usual == nullptr) return true;
    return harness::same_pace(row->pace_seconds(), usual->pace_seconds());
  };

  Remainder remainder;
  remainder.sizes = log.range.parts_where([&](int n) {
    // An executable runs all its kernels at each size, so a size is kept whole or not at all.
    const auto is_kept = [&](const std::string& name) { return can_keep(log.find(name, n)); };
    if (!std::all_of(series.begin(), series.end(), is_kept)) return true;
    for (const std::string& name : series) remainder.kept.push_back(log.find(name, n)->line);
    return false;
  });
  if (!remainder.sizes.empty() && usual != nullptr) remainder.sizes += " --pace " + usual->pace;
  return remainder;
}

}  // namespace data
