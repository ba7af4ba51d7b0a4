#include "src/data/split.h"

#include <algorithm>

#include "src/common/errors.h"
#include "src/common/files.h"
#include "src/common/format.h"
#include "src/common/text.h"
#include "src/data/data_file.h"
#include "src/data/run_names.h"

namespace data {
namespace {

// The complete log that gives exactly this file, if the folder has it.
std::optional<Log> source_of(const std::string& name, const std::string& text, Header run,
                             const std::string& data) {
  Header file = header_of(text);
  run["host"] = file["host"];
  run["date"] = file["date"];
  for (const std::string& path : list_folder(data + "/logs")) {
    if (!starts_with(base_name(path), log_stem(run))) continue;
    try {
      const Log log = read_log(path);
      if (log.complete && log.flaw().empty() && data_files_of(log)[name] == text) return log;
    } catch (const RunError&) {  // then it cannot bring the file back
    }
  }
  return {};
}

}  // namespace

std::map<std::string, std::string> data_files_of(const Log& log) {
  std::map<std::string, std::string> files;
  for (const std::string& series : log.series) {
    Header header = log.header;
    std::vector<std::string> rows;
    for (int n = log.range.first; n <= log.range.last; n += log.range.step) {
      const Row& row = *log.find(series, n);
      header["kernel"] = row.kernel;
      header["block"] = row.block;
      rows.push_back(joined({std::to_string(n), row.seconds, row.spread, row.samples, row.gflops,
                             row.error, row.status},
                            " "));
    }
    for (const std::string& entry : words_of(header["fingerprints"])) {
      const std::vector<std::string> parts = split(entry, ':');
      if (parts[0] == header["kernel"]) header["fingerprint"] = parts.back();
    }
    files[data_file_name(header, series)] = data_file_text(header, rows);
  }
  return files;
}

void refuse_unlike_files(const Header& run, const std::string& data) {
  for (const std::string& series : words_of(run.at("series"))) {
    const std::string path = data + "/" + data_file_name(run, series);
    if (is_folder(path)) throw RunError(path + " is a folder. Move it away.");
    if (!path_exists(path)) continue;
    for (const auto& [key, value] : header_of(read_file(path))) {
      if (!is_one_of(key, "gpu label type pad cold") || value == run.at(key)) continue;
      throw RunError(path + " holds an unlike run, whose " + key + " is \"" + value +
                     "\" and not \"" + run.at(key) +
                     "\". Choose another --label or --data, or move that file.");
    }
  }
}

Written replace_files(const Log& log, const RunOptions& options) {
  const std::string& data = options.data;
  const auto split_command = [&](const Log& source) {
    return shell_words({options.command[0], "--split", source.path, "--data", data});
  };
  refuse_unlike_files(log.header, data);
  Written written;
  const auto note = [&notices = written.notices](const std::string& notice) {
    if (std::count(notices.begin(), notices.end(), notice) == 0) notices.push_back(notice);
  };

  std::optional<ScratchFolder> scratch;
  try {
    scratch.emplace(data);
    for (const auto& [name, text] : data_files_of(log)) {
      write_file(*scratch / name, text);
      written.names.push_back(name);
      if (!path_exists(data + "/" + name)) continue;
      const std::string present = read_file(data + "/" + name);
      if (present == text) continue;
      const std::optional<Log> source = source_of(name, present, log.header, data);
      if (!source) {
        const std::string copy = data + "/logs/" + name + ".replaced." + scratch->letters();
        put_file(copy, present);
        note("Replaced " + name + ", which has no log here. It is kept as " + copy);
      } else if (const Header& old = source->header; old.at("host") != log.header.at("host") ||
                                                     old.at("range") != log.header.at("range")) {
        note("Replaced the files of host " + old.at("host") + ", range " + old.at("range") +
             ". To bring them back: " + split_command(*source));
      }
    }
  } catch (const RunError& error) {
    throw RunError(error.what() + std::string(" No data file was changed. Once there is room: ") +
                   (options.mode == "split" ? shell_words(options.command) : split_command(log)));
  }
  for (const std::string& name : written.names) move_file(*scratch / name, data + "/" + name);

  const int noisy = std::count_if(log.rows.begin(), log.rows.end(),
                                  [](const auto& point) { return point.second.status == "noisy"; });
  if (noisy > 0)
    note(
        format("%d of the points stayed unsteady, or at another clock than the rest, and are "
               "marked noisy.",
               noisy));
  return written;
}

}  // namespace data
