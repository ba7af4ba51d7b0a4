#include "homework/grader/archives.h"

#include <fcntl.h>
#include <unistd.h>

#include <filesystem>

#include "homework/grader/descriptor.h"
#include "src/common/text.h"

namespace homework {
namespace {

constexpr double UNPACKING_SECONDS = 300;
constexpr int UNZIP_WARNED = 1;

// By content, since browsers unpack and students rename.
bool is_zip(int file) {
  char start[2] = {};
  return pread(file, start, 2, 0) == 2 && start[0] == 'P' && start[1] == 'K';
}

bool leaves_the_folder(const std::string& path) {
  const std::string parts = "/" + replaced(path, "\\", "/") + "/";
  return starts_with(path, "/") || starts_with(path, "\\") || contains(parts, "/../");
}

// A link could lead to any of the instructor's files.
void remove_links(const std::string& folder) {
  for (const std::string& path : list_folder(folder)) {
    if (std::filesystem::is_symlink(path)) {
      std::filesystem::remove(path);
    } else if (is_folder(path)) {
      remove_links(path);
    }
  }
}

// The tools get it by number, since unzip takes a * or a [ in a name for a pattern.
class Archive {
 public:
  Archive(const std::string& path, const Sandbox& sandbox)
      : path_(absolute_path(path)),
        sandbox_(sandbox),
        file_(open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
    if (file_ < 0) throw RunError(printable(path) + ": not a file that you can read.");
  }

  std::string unpack(const JobFolder& into, int most_megabytes) const {
    const Limits limits{UNPACKING_SECONDS, Clock::own, most_megabytes};
    const bool zip = is_zip(file_);
    const auto run = [&](const std::string& words) {
      const Invocation command{words_of(words), Output::captured,   "",
                               into.path(),     {"LC_ALL=C.UTF-8"}, {file_}};
      Outcome outcome = RunningJob(sandbox_, {command, into.path(), {path_}, limits}).finish();
      if (outcome.was_killed()) throw Mishap("the archiver was killed.");
      return outcome;
    };

    const Outcome listed = run(zip ? "unzip -Z1 /dev/fd/3" : "tar -tPf /dev/fd/3");
    for (const std::string& path : lines_of(listed.output)) {
      if (leaves_the_folder(path))
        return "it holds a path that leaves its folder, " + printable(path);
    }
    const Outcome unpacked =
        listed.exceeded ? listed
                        : run(zip ? "unzip -qq -o -P none /dev/fd/3"
                                  : "tar -xmf /dev/fd/3 --no-same-owner --no-same-permissions");
    if (unpacked.exceeded) return describe(*unpacked.exceeded, limits);
    remove_links(into.path());
    if (unpacked.succeeded() || (zip && unpacked.status == UNZIP_WARNED)) return "";
    require_room_in(into.path());
    return "it cannot be unpacked: is it damaged, or locked with a password?";
  }

 private:
  std::string path_;
  const Sandbox& sandbox_;
  Descriptor file_;
};

}  // namespace

bool is_archive(const std::string& name) {
  return contains(name, ".") &&
         is_one_of(lower_case(name.substr(name.rfind('.') + 1)), "zip tar tgz gz tbz2 bz2 txz xz");
}

std::string unpack(const std::string& archive, const JobFolder& into, int most_megabytes,
                   const Sandbox& sandbox) {
  return Archive(archive, sandbox).unpack(into, most_megabytes);
}

bool pack(const std::string& folder, const std::string& archive) {
  if (!run_command({{"sh", "-c", "command -v zip"}, Output::captured}).succeeded()) return false;
  const Ending ending = run_command({{"zip", "-qrXD", absolute_path(archive), "."},
                                     Output::captured,
                                     "",
                                     folder,
                                     {"LC_ALL=C.UTF-8"}});
  if (ending.succeeded()) return true;
  throw RunError("zip failed: " + printable(trimmed(ending.output, " \n")));
}

}  // namespace homework
