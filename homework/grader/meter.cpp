#include "homework/grader/meter.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <tuple>
#include <vector>

#include "src/common/format.h"
#include "src/common/text.h"

namespace homework {
namespace {

constexpr double MEGABYTE = 1e6;

// A process may end while it is being looked at, so nothing here is an error.
std::vector<std::string> names_in(const std::string& path) {
  std::vector<std::string> names;
  DIR* folder = opendir(path.c_str());
  if (folder == nullptr) return names;
  while (const dirent* entry = readdir(folder)) {
    if (!is_one_of(entry->d_name, ". ..")) names.emplace_back(entry->d_name);
  }
  closedir(folder);
  return names;
}

// A process's or a thread's stat file, whose fields proc(5) numbers.
class Stat {
 public:
  enum Field { STATE = 3, FIRST_TIME = 14, LAST_TIME = 17, THREADS = 20, RESIDENT_PAGES = 24 };

  explicit Stat(const std::string& folder) {
    std::string text(1024, '\0');
    const int file = open((folder + "/stat").c_str(), O_RDONLY | O_CLOEXEC);
    text.resize(std::max<ssize_t>(read(file, text.data(), text.size()), 0));
    close(file);
    fields_ = words_of(text.substr(text.rfind(')') + 1));  // the name before it may hold anything
    fields_.resize(RESIDENT_PAGES);
  }

  double number(int field) const { return std::atof(fields_[field - STATE].c_str()); }
  bool is_busy() const { return is_one_of(fields_[0], "R D"); }  // running, or at the disk

 private:
  std::vector<std::string> fields_;
};

bool has_busy_thread(const std::string& process) {
  const std::vector<std::string> threads = names_in(process + "/task");
  return std::any_of(threads.begin(), threads.end(), [&](const std::string& thread) {
    return Stat(process + "/task/" + thread).is_busy();
  });
}

}  // namespace

std::string describe(Limit limit, const Limits& limits) {
  switch (limit) {
    case Limit::time:
      return format("it hung, and was stopped after %g s%s", limits.seconds,
                    limits.clock == Clock::own ? " of CPU time" : "");
    case Limit::memory:
      return format("it used more than %d MB of memory", limits.memory_megabytes);
    case Limit::processes:
      return format("it started more than %d processes or %d threads", limits.processes,
                    limits.threads);
    case Limit::output:
      return format("it printed more than %d MB", limits.output_megabytes);
    default:
      return format("its files came to more than %d MB", limits.file_megabytes);
  }
}

void impose_backstops(const Limits& limits) {
  const auto impose = [](auto resource, rlim_t most) {
    const rlimit limit{most, most};
    setrlimit(resource, &limit);
  };
  impose(RLIMIT_FSIZE, static_cast<rlim_t>(limits.file_megabytes * MEGABYTE));
  std::signal(SIGXFSZ, SIG_IGN);
  // This one counts all of the user's threads.
  struct sysinfo machine {};
  sysinfo(&machine);
  impose(RLIMIT_NPROC, machine.procs + 2 * limits.threads);
}

std::uintmax_t open_up_and_measure(const std::string& folder) {
  constexpr std::uintmax_t BLOCK = 4096;  // so that a million empty files count too
  struct stat file {};
  if (lstat(folder.c_str(), &file) != 0) return 0;
  const bool holds_files = S_ISDIR(file.st_mode);
  const mode_t needed = holds_files ? S_IRWXU : S_IRUSR;
  if ((file.st_mode & needed) != needed) {
    // What stays closed is still counted by its own size.
    std::ignore = fchmodat(AT_FDCWD, folder.c_str(), file.st_mode | needed, AT_SYMLINK_NOFOLLOW);
  }
  std::uintmax_t bytes = std::max<std::uintmax_t>(file.st_size, BLOCK);
  if (holds_files) {
    for (const std::string& name : names_in(folder))
      bytes += open_up_and_measure(folder + "/" + name);
  }
  return bytes;
}

std::optional<Limit> Meter::read(double seconds, std::size_t bytes_printed) {
  std::vector<std::string> processes;
  double ticks = 0, threads = 0, pages = 0;
  for (const std::string& name : names_in("/proc")) {
    const int id = std::atoi(name.c_str());
    if (id == 0 || getpgid(id) != group_) continue;
    const Stat stat(processes.emplace_back("/proc/" + name));
    for (int field = Stat::FIRST_TIME; field <= Stat::LAST_TIME; ++field)
      ticks += stat.number(field);
    threads += stat.number(Stat::THREADS);
    pages += stat.number(Stat::RESIDENT_PAGES);
  }

  const double cpu_seconds = ticks / static_cast<double>(sysconf(_SC_CLK_TCK));
  if (cpu_seconds <= cpu_seconds_ &&
      std::none_of(processes.begin(), processes.end(), has_busy_thread))
    idle_seconds_ += seconds;
  cpu_seconds_ = std::max(cpu_seconds_, cpu_seconds);
  wall_seconds_ += seconds;

  const double used = limits_.clock == Clock::wall ? wall_seconds_ : cpu_seconds_ + idle_seconds_;
  if (used > limits_.seconds) return Limit::time;
  if (pages * getpagesize() > limits_.memory_megabytes * MEGABYTE) return Limit::memory;
  if (static_cast<int>(processes.size()) > limits_.processes || threads > limits_.threads)
    return Limit::processes;
  if (bytes_printed > limits_.output_megabytes * MEGABYTE) return Limit::output;
  if (open_up_and_measure(folder_) >= limits_.file_megabytes * MEGABYTE) return Limit::files;
  return std::nullopt;
}

}  // namespace homework
