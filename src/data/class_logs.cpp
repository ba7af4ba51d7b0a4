#include "src/data/class_logs.h"

#include <algorithm>

#include "src/common/errors.h"
#include "src/common/files.h"
#include "src/common/format.h"
#include "src/common/text.h"
#include "src/data/file_name.h"
#include "src/data/one_pace.h"
#include "src/data/run_names.h"

namespace data {
namespace {

using Words = std::vector<std::string>;

std::string hyphenated(Words parts) {
  parts.erase(std::remove(parts.begin(), parts.end(), ""), parts.end());
  return joined(parts, "-");
}

void set_label(Header& run, const std::string& label) {
  std::string& name = run["name"];
  if (const std::string part = settings_part(run); ends_with(name, part)) {
    name.resize(name.size() - part.size());
  }
  run["label"] = label;
  name += settings_part(run);
}

// What a student or a course site has made of the name DEVICE.HOST.TIME.LETTERS.log.
std::string given_name(const Log& log) {
  Words parts = split(base_name(log.path), '.');
  for (size_t i = 2; i + 1 < parts.size(); i++) {
    if (parts[i].size() != 16 || parts[i][8] != 'T' || parts[i].back() != 'Z') continue;
    parts[i - 2] = replaced(parts[i - 2], log.header.at("name"), "");
    parts[i - 1] = parts[i] = "";
    parts[i + 1].erase(0, 6);
  }
  return joined(parts, ".");
}

// Without the words that name nobody, such as a course site's numbers beside a name.
Words telling_words(const std::string& path) {
  const bool has_more = path.find_first_of("_ ") != std::string::npos;
  Words words, numbers;
  for (const std::string& word : words_of(printable(path), "/._- ()")) {
    if (is_one_of(lower_case(word), "log logs txt data")) continue;
    (has_more && whole_number(word) && word.size() > 4 ? numbers : words).push_back(word);
  }
  return words.empty() ? numbers : words;
}

// For each name, the words that not all the others have too: lab3_ann and lab3_bo give ann and bo.
Words differences(const Words& names) {
  constexpr size_t LONGEST = 48;  // leaves room in a file's name for other labels
  std::map<std::string, size_t> counts;
  for (const std::string& name : names) {
    const Words words = telling_words(name);
    for (const std::string& word : std::set(words.begin(), words.end())) counts[word]++;
  }
  Words result;
  for (const std::string& name : names) {
    Words own;
    for (const std::string& word : telling_words(name)) {
      if (names.size() == 1 || counts[word] < names.size()) own.push_back(word);
    }
    result.push_back(printable(hyphenated(own).substr(0, LONGEST)));
  }
  return result;
}

// Whose each unlabelled log is, by its file's name, or else by its folder's where the host does not
// tell. Empty where nothing does.
Words owners_of(const std::vector<Log>& logs) {
  Words files, folders;
  std::map<std::string, int> logs_of_host;
  for (const Log& log : logs) {
    files.push_back(given_name(log));
    folders.push_back(log.path.substr(0, log.path.rfind('/') + 1));
    logs_of_host[log.header.at("host")]++;
  }
  Words owners = differences(files);
  folders = differences(folders);
  for (size_t i = 0; i < logs.size(); i++) {
    if (owners[i].empty() && logs_of_host[logs[i].header.at("host")] > 1) owners[i] = folders[i];
    if (logs[i].part > 0 || !logs[i].header.at("label").empty()) owners[i] = "";
  }
  return owners;
}

// Knows the runs in a data folder, so that finding a name takes no longer as the folder fills.
class ClassFolder {
 public:
  explicit ClassFolder(const RunOptions& options) : options_(options) {
    for (const std::string& path : list_folder(options.data)) {
      try {
        if (parse_file_name(path)) remember(read_file(path), path);
      } catch (const RunError&) {  // it matters only if a run needs its name, which then says so
      }
    }
  }

  // In a class every run takes its owner's name, and otherwise only one whose own name is taken.
  Written add(Log log, const std::string& owner, bool is_in_class) {
    const std::string plain = hyphenated({options_.settings.at("label"), log.header["label"]});
    set_label(log.header, plain);
    const std::string plain_name = log.header["name"];
    const std::string text = data_files_of(log).begin()->second;

    std::string notice;
    if (const Known* same = same_run(text, plain)) {
      set_label(log.header, same->label);
      notice = log.source() + " holds the same run as " + same->source + ", so it adds no machine.";
    } else {
      if (is_in_class || meets_another_run(log)) set_label(log.header, hyphenated({plain, owner}));
      const std::string wanted = log.header["name"];
      const std::string by_host = hyphenated({log.header["label"], log.header["host"]});
      while (meets_another_run(log)) {
        const int copy = ++copies_[{wanted, by_host}];
        set_label(log.header, by_host + (copy > 1 ? format("-%d", copy) : ""));
      }
      if (log.header["name"] != plain_name) {
        notice = "So that every run is kept, " + log.source() + " is labelled " +
                 log.header["label"] + ".";
      }
      if (const auto twin = by_times_.find(rows_of(text)); twin != by_times_.end()) {
        notice += " " + log.source() + " has the very same times as " + twin->second +
                  ": one of them is a copy.";
      }
    }
    Written written = replace_files(log, options_);
    remember(data_files_of(log).begin()->second, log.source());
    if (!notice.empty()) written.notices.push_back(trimmed(notice));
    return written;
  }

 private:
  struct Known {
    std::string label, source;
  };

  static std::string rows_of(const std::string& text) {
    return text.substr(std::min(text.find("# columns:"), text.size()));
  }

  static std::string without_label(std::string text) {
    const size_t at = std::min(text.find("# label:"), text.size());
    return text.erase(at, text.find('\n', at) - at);
  }

  void remember(const std::string& text, const std::string& source) {
    by_run_[without_label(text)].push_back({header_of(text)["label"], source});
    by_times_.emplace(rows_of(text), source);
  }

  // Under the label that it would get, or a longer one that it got earlier. Null if it is new.
  const Known* same_run(const std::string& text, const std::string& label) {
    for (const Known& known : by_run_[without_label(text)]) {
      if (label.empty() || starts_with(known.label + "-", label + "-")) return &known;
    }
    return nullptr;
  }

  bool meets_another_run(const Log& log) const {
    return std::any_of(log.series.begin(), log.series.end(), [&](const std::string& series) {
      const std::string path = options_.data + "/" + data_file_name(log.header, series);
      return path_exists(path) && header_of(read_file(path)).count("host") > 0;
    });
  }

  const RunOptions& options_;
  std::map<std::string, std::vector<Known>> by_run_;
  std::map<std::string, std::string> by_times_;
  std::map<std::pair<std::string, std::string>, int> copies_;
};

Log finished_log(const LogText& text) {
  Log log = parse_log(text);
  if (!log.complete) {
    throw RunError(log.source() +
                   " is the log of a run that failed or was interrupted. Finish it first, with "
                   "the same options and --resume.");
  }
  if (!log.flaw().empty()) throw RunError(log.source() + " is damaged: " + log.flaw());
  keep_to_one_pace(log);  // the first release's sweeps did not
  log.runs.clear();
  return log;
}

}  // namespace

std::vector<SplitLog> split_logs(const RunOptions& options) {
  std::vector<SplitLog> results;
  const auto attempt = [&](const auto& action) {
    try {
      action();
    } catch (const RunError& error) {
      results.push_back({"", {}, error.what()});
    }
  };
  std::vector<Log> logs;
  for (const std::string& path : options.logs) {
    attempt([&] {
      for (const LogText& text : log_texts_in(path))
        attempt([&] { logs.push_back(finished_log(text)); });
    });
  }

  const std::string& first = options.logs[0];
  if (options.logs.size() == 1 && logs.size() == 1 &&
      is_same_file(first, options.data + "/logs/" + base_name(first))) {
    set_label(logs[0].header, hyphenated({options.settings.at("label"), logs[0].header["label"]}));
    attempt([&] { results.push_back({logs[0].source(), replace_files(logs[0], options), ""}); });
    return results;
  }

  std::set<std::string> names;
  for (const Log& log : logs) names.insert(log.header.at("name"));
  const Words owners = owners_of(logs);
  ClassFolder folder(options);
  for (size_t i = 0; i < logs.size(); i++) {
    attempt([&] {
      results.push_back(
          {logs[i].source(), folder.add(logs[i], owners[i], names.size() < logs.size()), ""});
    });
  }
  return results;
}

}  // namespace data
