#include "src/plots/drawing.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>

#include "src/common/format.h"
#include "src/common/process.h"
#include "src/common/text.h"
#include "src/product/blocks.h"

namespace plots {
namespace {

std::string from_environment(const char* name, const std::string& otherwise) {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? value : otherwise;
}

// Starts plot.gp on the scripts of some pictures.
void start_gnuplot(std::list<Process>& gnuplots, const ScratchFolder& work,
                   const std::vector<std::string>& scripts, const std::string& output = "") {
  const std::string lab = absolute_path(project_root()) + "/";
  std::string start = "views = " + gnuplot_string(lab + "gnuplot/") + "\ntiles = '";
  for (const int block : block_sizes()) start += format(" %d", block);
  start += "'\npictures = '";
  for (size_t i = 0; i < scripts.size(); i++) {
    const std::string name = format("%zu-%zu.gp", gnuplots.size(), i);
    write_file(work / name, scripts[i]);
    start += " " + name;
  }
  start += "'\nload " + gnuplot_string(absolute_path(from_environment("PLOT_GP", lab + "plot.gp")));
  const std::string name = format("%zu.gp", gnuplots.size());
  write_file(work / name, start + "\n");
  try {
    const std::vector<std::string> words = {from_environment("GNUPLOT", "gnuplot"),
                                            "--default-settings", name};
    const Output where = output.empty() ? Output::shown : Output::to_file;
    gnuplots.emplace_back(Invocation{words, where, output, work.path()})
        .give_way();  // to the tracing
  } catch (const RunError&) {
    throw NoGnuplot(
        "gnuplot is not installed. Get it with: apt-get install gnuplot-nox, or run make lab.");
  }
}

// gnuplot exits 0 on a full disk. A whole PNG ends with IEND and a whole SVG with its tag.
bool is_whole(const std::string& text, const std::string& format) {
  return contains(text.substr(text.size() - std::min<size_t>(text.size(), 16)),
                  format == "png" ? "IEND" : "</svg>");
}

// The SVG terminal draws a hollow marker with a hairline, whatever the line's width.
std::string with_bold_markers(const std::string& svg) {
  const std::string circle = "id='gpPt5' stroke-width='";
  const size_t at = svg.find(circle);
  const size_t end = svg.find("</defs>");
  if (at == std::string::npos || end == std::string::npos) return svg;
  const size_t start = at + circle.size();
  const std::string hairline =
      "stroke-width='" + svg.substr(start, svg.find('\'', start) - start) + "'";
  return replaced(svg.substr(0, end), hairline, "stroke-width='0.35'") + svg.substr(end);
}

}  // namespace

const std::string& check_writable(const std::string& folder) {
  make_folder(folder);
  if (access(folder.c_str(), W_OK | X_OK) != 0) {
    throw RunError("cannot write in " + printable(folder) +
                   ". Run this from a folder of your own, or use --into FOLDER.");
  }
  return folder;
}

Drawing::Drawing(const std::string& folder) : folder_(folder), work_(check_writable(folder)) {}

// Most of the time goes to compressing PNGs, so several gnuplots share them.
void Drawing::start(const Pictures& pictures) {
  std::vector<std::vector<std::string>> shares(std::min<size_t>(core_count(), 8));
  size_t turn = 0;
  for (const Picture& picture : pictures) {
    if (picture.formats.empty()) continue;
    shares[turn++ % shares.size()].push_back("formats = '" + picture.formats + "'\n" +
                                             script_of(picture));
    pictures_.push_back(picture);
  }
  for (const std::vector<std::string>& share : shares) {
    if (!share.empty()) start_gnuplot(gnuplots_, work_, share);
  }
}

Pictures Drawing::finish() {
  for (Process& gnuplot : gnuplots_) {
    const int status = gnuplot.wait();
    stop_if_interrupted();
    if (status != 0) throw RunError("gnuplot failed, as it says above. No picture was replaced.");
  }
  std::vector<std::string> kept;
  for (const Picture& picture : pictures_) {
    for (const std::string& format : words_of(picture.formats)) {
      const std::string name = picture.name + "." + format;
      const std::string text = path_exists(work_ / name) ? read_file(work_ / name) : "";
      if (!is_whole(text, format)) {
        throw RunError("gnuplot could not write all of " + name + " in " + printable(folder_) +
                       ". Is that disk full?");
      }
      if (format == "svg") write_file(work_ / name, with_bold_markers(text));
      kept.push_back(name);
    }
  }
  for (const std::string& name : kept) move_file(work_ / name, folder_ + "/" + name);
  // Each device's pictures come before those that compare devices, whichever were started first.
  std::stable_partition(pictures_.begin(), pictures_.end(), [](const Picture& picture) {
    return !picture.device.empty() && picture.kind != "padding";
  });
  return pictures_;
}

void draw_in_terminal(const Pictures& pictures) {
  winsize window{};
  ioctl(STDOUT_FILENO, TIOCGWINSZ, &window);
  const long long columns = whole_number(from_environment("COLUMNS", "")).value_or(window.ws_col);
  std::vector<std::string> scripts;
  for (const Picture& picture : pictures) {
    const bool in_seconds = is_one_of(picture.view, "times across");
    scripts.push_back(script_of(picture) +
                      format("formats = 'dumb'\nview = 'terminal'\ncolumns = %lld\nfactor = %d\n",
                             std::clamp(columns, 80LL, 1000LL), in_seconds ? 1000 : 1));
  }
  std::string screen;
  int status = 0;
  {
    const ScratchFolder work;
    std::list<Process> gnuplots;
    start_gnuplot(gnuplots, work, scripts, work / "screen");
    status = gnuplots.front().wait();
    screen = read_file(work / "screen");
  }
  std::signal(SIGPIPE, SIG_DFL);  // gnuplot ignores it, and `| head` is no failure
  std::fputs(replaced(screen, "\f", "").c_str(), stdout);
  if (status != 0) throw RunError("gnuplot failed, as it says above.");
  if (screen.empty()) throw RunError("gnuplot could write nothing in $TMPDIR. Is that disk full?");
}

std::string list_pictures(const Pictures& pictures, const std::string& folder) {
  std::map<std::string, int> counts;
  for (const Picture& picture : pictures) counts[picture.kind] += !picture.formats.empty();
  std::string text = "Drew in " + folder + (ends_with(folder, "/") ? ":\n" : "/:\n");
  for (const Picture& picture : pictures) {
    int& count = counts[picture.kind];
    if (count == 0 || picture.formats.empty()) continue;
    text += "  " + picture.name + "." + replaced(picture.formats, " ", " and .");
    text += count > 1 ? format(", and %d more like it\n", count - 1) : "\n";
    count = 0;
  }
  return text;
}

}  // namespace plots
