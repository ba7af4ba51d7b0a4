#include "src/data/run_names.h"

#include <algorithm>
#include <cstdint>
#include <functional>

#include "src/common/files.h"
#include "src/common/format.h"
#include "src/common/text.h"
#include "src/data/file_name.h"

namespace data {
namespace {

bool is_plain(unsigned char letter) { return std::isalnum(letter) != 0; }

// POSIX's cksum, which released file names hold.
std::uint32_t checksum(std::string bytes) {
  for (size_t length = bytes.size(); length > 0; length >>= 8) bytes += static_cast<char>(length);
  std::uint32_t sum = 0;
  for (const unsigned char byte : bytes) {
    sum ^= std::uint32_t{byte} << 24;
    for (int bit = 0; bit < 8; bit++) sum = (sum << 1) ^ (sum >> 31 != 0 ? 0x04C11DB7 : 0);
  }
  return ~sum;
}

}  // namespace

bool is_made_of(const std::string& text, const std::string& marks) {
  return !text.empty() && std::all_of(text.begin(), text.end(), [&](char letter) {
    return is_plain(letter) || marks.find(letter) != std::string::npos;
  });
}

std::string name_part(const std::string& text) {
  std::string spaced = text;
  std::replace_if(spaced.begin(), spaced.end(), std::not_fn(is_plain), ' ');
  std::vector<std::string> words = words_of(spaced);
  const auto is_foreign = [](unsigned char letter) { return std::isprint(letter) == 0; };
  if (words.empty() || std::any_of(text.begin(), text.end(), is_foreign)) {
    words.push_back(format("%08x", checksum(text)));
  }
  return joined(words, "-");
}

std::string settings_part(const Header& run) {
  std::string part;
  if (!run.at("label").empty()) part += "-" + name_part(run.at("label"));
  if (run.at("type") != "float") part += "-" + name_part(run.at("type"));
  if (run.at("pad") != "1") part += "-pad" + name_part(run.at("pad"));
  if (run.at("cold") != "no") part += "-cold";
  if (run.at("fill") != "random") part += "-" + name_part(run.at("fill"));
  return part;
}

std::string data_file_name(const Header& run, const std::string& series) {
  return capitalised(replaced(series, ".", "." + run.at("name") + "."));
}

std::string log_stem(const Header& run) {
  const std::string time = joined(words_of(run.at("date"), "-:"), "");
  return run.at("name") + "." + name_part(run.at("host")) + "." + time + ".";
}

std::string shell_words(const std::vector<std::string>& words) {
  std::vector<std::string> quoted = words;
  for (std::string& word : quoted) {
    if (!is_made_of(word, "_./:,=@+-")) word = "'" + replaced(word, "'", "'\\''") + "'";
  }
  return joined(quoted, " ");
}

std::string plot_commands(const std::string& data, const std::vector<std::string>& names) {
  if (names.empty()) return "";
  // gnuplot runs a file name that starts with "<", and gives "$", "~" and "-" meanings too.
  const std::string folder = (is_made_of(data.substr(0, 1), "./") ? "" : "./") + data;
  std::vector<std::string> curves;
  for (const std::string& name : names) {
    curves.push_back("'" + replaced(folder, "'", "''") + "/" + name + "' title '" + name + "'");
  }
  const std::string script =
      "set terminal dumb size 110,35; set key below; set style data linespoints; plot " +
      joined(curves, ", ");
  const bool is_tame = script.find_first_of("\"$`\\!") == std::string::npos;
  const char* installed = std::getenv("MATMUL_PLOT");
  return "\nFor every view, in plots/: " +
         (installed != nullptr ? shell_words({installed, data})
                               : shell_words({"gnuplot", "-c", project_path("plot.gp"), data})) +
         "\nFor a first look, in this terminal:\ngnuplot -e " +
         (is_tame ? '"' + script + '"' : shell_words({script})) + "\n";
}

std::string project_path(const std::string& name) {
  return is_same_file(project_root(), ".") ? name : project_root() + "/" + name;
}

}  // namespace data
