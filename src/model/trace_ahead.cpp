#include "src/model/trace_ahead.h"

#include <sys/wait.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>
#include <map>
#include <type_traits>

#include "src/common/errors.h"
#include "src/common/files.h"
#include "src/common/format.h"
#include "src/model/counts.h"

namespace {

constexpr std::size_t MOST_PROCESSES = 16;

// Copies values to the end of some bytes, or back out of them, so that one list serves both ways.
struct Packing {
  std::string bytes;
  bool unpacks = false;
  std::size_t place = 0;

  template <typename Value>
  void copy(Value& value) {
    static_assert(std::is_trivially_copyable_v<Value>);
    if (unpacks) {
      std::memcpy(static_cast<void*>(&value), &bytes[place], sizeof value);
    } else {
      bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    }
    place += sizeof value;
  }

  template <typename List>
  void copy_list(List& list) {
    std::size_t size = list.size();
    copy(size);
    list.resize(size);
    for (auto& item : list) copy(item);
  }

  template <typename... Values>
  void copy_all(Values&... values) {
    (copy(values), ...);
  }

  void copy(std::string& text) { copy_list(text); }

  void copy(LineCost& line) {
    copy_all(line.file, line.line, line.text, line.array, line.memory, line.is_store, line.tally,
             line.share, line.sample, line.sample_width, line.conflict_ways);
  }

  // What the model and the report use of it.
  void copy(Explanation& e) {
    copy_all(e.kernel, e.type, e.tiling, e.shape, e.geometry, e.traffic.loads, e.traffic.stores,
             e.traffic.writing_threads, e.tags, e.sample_a, e.sample_b);
    copy_list(e.lines);
  }
};

std::size_t hash_of(const std::string& bytes) { return std::hash<std::string>()(bytes); }

// Machines that ran the same sweep get the same name.
std::string name_for(const Series& series) {
  std::string sweep = series["type"] + format(" %d", series.pad());
  for (const Point& point : series.points) sweep += format(" %d", point.n);
  return format("%s-%d-%zx", series.kernel().c_str(), series.block(), hash_of(sweep));
}

bool load(const Series& series, const std::string& path, std::size_t build) {
  if (access(path.c_str(), R_OK) != 0) return false;
  const std::vector<Explanation> counts = unpacked(read_file(path), build);
  for (const Explanation& e : counts) keep_counts(series, e);
  return !counts.empty();
}

// The emulator has global state, so each curve gets a process and not a thread.
pid_t start_tracing(const Series& series, const std::string& path, std::size_t build) {
  const pid_t child = fork();
  if (child != 0) return child;
  try {
    std::vector<Explanation> counts;
    for (const Point& point : series.points) {
      stop_if_interrupted();
      counts.push_back(counts_at(series, point.n));
    }
    put_file(path, packed(counts, build));
  } catch (const std::exception&) {
    _exit(1);
  }
  _exit(0);
}

}  // namespace

// A last line seals the bytes: it holds their hash and the build's.
std::string packed(std::vector<Explanation> counts, std::size_t build) {
  Packing packing;
  packing.copy_list(counts);
  return packing.bytes + format("\n%zx", hash_of(packing.bytes) ^ build);
}

std::vector<Explanation> unpacked(const std::string& bytes, std::size_t build) {
  Packing packing{bytes.substr(0, bytes.rfind('\n')), true};
  std::vector<Explanation> counts;
  if (bytes == packing.bytes + format("\n%zx", hash_of(packing.bytes) ^ build))
    packing.copy_list(counts);
  return counts;
}

void trace_ahead(const std::vector<const Series*>& all) {
  std::map<std::string, const Series*> sweeps;
  for (const Series* series : all) {
    if (series->points.size() <= MOST_EXPLORED_SIZES && why_not_traced(*series).empty())
      sweeps.emplace(name_for(*series), series);
  }
  if (sweeps.empty()) return;

  // make creates this folder. An installed copy has none, and so keeps nothing.
  static const std::size_t build = hash_of(read_file("/proc/self/exe"));
  const std::string program = std::filesystem::read_symlink("/proc/self/exe");
  std::string folder = program.substr(0, program.rfind('/')) + "/counts";
  std::optional<ScratchFolder> scratch;
  if (access(folder.c_str(), W_OK) != 0) folder = scratch.emplace().path();

  for (auto next = sweeps.begin(); next != sweeps.end(); stop_if_interrupted()) {
    std::map<pid_t, decltype(next)> children;
    for (; next != sweeps.end() && children.size() < MOST_PROCESSES; ++next) {
      const std::string path = folder + "/" + next->first;
      if (!load(*next->second, path, build))
        children[start_tracing(*next->second, path, build)] = next;
    }
    for (const auto& [child, sweep] : children) {
      if (child > 0 && waitpid(child, nullptr, 0) == child)
        load(*sweep->second, folder + "/" + sweep->first, build);
    }
  }
}
