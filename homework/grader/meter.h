// How much a job may use. The grader takes the readings itself, for the job's whole process group,
// so it knows which limit was passed, and the limits hold for root too.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace homework {

enum class Clock {
  wall,
  // CPU time, and time in which all its threads sleep. Waiting for a core does not count, so a
  // busy machine changes nothing.
  own,
};

struct Limits {
  double seconds;
  Clock clock;
  int file_megabytes;  // in all
  int memory_megabytes = 4000;
  int output_megabytes = 100;
  int processes = 32;
  int threads = 2000;
};

enum class Limit { time, memory, processes, output, files };

// "it used more than 4000 MB of memory"
std::string describe(Limit limit, const Limits& limits);

// For the calling process: the kernel's own limits, against what happens between two readings.
void impose_backstops(const Limits& limits);

// The bytes in a folder. Its owner is given every right to all that is there, on the way.
std::uintmax_t open_up_and_measure(const std::string& folder);

class Meter {
 public:
  Meter(const Limits& limits, int group, std::string folder)
      : limits_(limits), group_(group), folder_(std::move(folder)) {}

  // The limit that the job has passed, after so many more seconds of waiting for it.
  std::optional<Limit> read(double seconds, std::size_t bytes_printed);

 private:
  Limits limits_;
  int group_;
  std::string folder_;
  double cpu_seconds_ = 0, idle_seconds_ = 0, wall_seconds_ = 0;
};

}  // namespace homework
