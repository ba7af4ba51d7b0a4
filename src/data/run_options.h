// The command line of collect_data.sh. scripts/collect/usage.txt describes it.
#pragma once

#include "src/data/log.h"

namespace data {

struct RunOptions {
  std::vector<std::string> command;  // as typed, with the script's name
  std::string mode = "local";        // or hosts, slurm or split
  std::string data;
  std::optional<Range> range;
  std::vector<std::string> programs;  // matmul08 and so on
  std::string kernels = "global,shared";
  std::string device, partition;
  Header settings = {
      {"label", ""}, {"type", "float"}, {"pad", "1"}, {"cold", "no"}, {"fill", "random"}};
  bool resume = false;
  std::vector<std::string> targets;  // hosts or GPU types
  std::vector<std::string> logs;     // to split

  // The settings and the device, as the executables take them.
  std::vector<std::string> flags() const;

  std::string resume_command() const;
};

// Throws UsageError.
RunOptions parse_run_options(const std::vector<std::string>& command);

// "lab1" for me@lab1.
std::string host_in(const std::string& target);

// Safe to give to Slurm as a GPU type, a partition or a node.
bool is_slurm_name(const std::string& text);

}  // namespace data
