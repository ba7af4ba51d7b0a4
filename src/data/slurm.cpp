#include "src/data/slurm.h"

#include <algorithm>

#include "src/common/errors.h"
#include "src/common/text.h"

namespace data {
namespace {

constexpr const char* UNTYPED_GPU = "gpu";  // stands for GPUs that the cluster gives no type

// For each GPU type, the partitions where it has a working node.
using Cluster = std::map<std::string, std::vector<std::string>>;

// A job for nodes that are out of service would wait for ever. "*" marks one that is silent.
bool is_in_service(const std::string& state) {
  for (const char* bad : {"down", "drain", "fail", "inval", "future"}) {
    if (starts_with(state, bad)) return false;
  }
  return !ends_with(state, "*");
}

Cluster parse_sinfo(const std::string& listing) {
  Cluster cluster;
  for (const std::string& line : lines_of(listing)) {
    const std::vector<std::string> words = words_of(line);
    if (words.size() < 4 || !is_slurm_name(words[0])) continue;
    for (const std::string& resource : words_of(replaced(words[3], ":no_consume", ""), ",(")) {
      const std::vector<std::string> parts = split(resource, ':');
      if (parts[0] != "gpu" || !whole_number(parts.back())) continue;
      const std::string type = parts.size() > 2 ? parts[1] : UNTYPED_GPU;
      if (!is_slurm_name(type)) continue;
      std::vector<std::string>& partitions = cluster[type];
      if (words[1] == "up" && is_in_service(words[2]) &&
          std::count(partitions.begin(), partitions.end(), words[0]) == 0) {
        partitions.push_back(words[0]);
      }
    }
  }
  return cluster;
}

}  // namespace

std::vector<SlurmJob> slurm_jobs_for(const RunOptions& options, const std::string& listing,
                                     const std::vector<Log>& newest_first) {
  if (listing.empty() && !options.partition.empty()) {
    throw UsageError("--partition: sinfo lists no partition named " + options.partition + ".");
  }
  const std::string place = options.partition.empty() ? "" : " in " + options.partition;
  const Cluster cluster = parse_sinfo(listing);
  if (cluster.empty()) throw RunError("sinfo lists no GPUs" + place + ".");
  std::vector<std::string> listed;
  for (const auto& entry : cluster) listed.push_back(entry.first);

  std::vector<SlurmJob> jobs;
  for (const std::string& type : options.targets.empty() ? listed : options.targets) {
    SlurmJob& job = jobs.emplace_back();
    job.type = type;
    if (cluster.count(type) == 0) {
      job.refusal = "Slurm has no GPU type \"" + type + "\"" + place +
                    ". Case matters; it has: " + joined(listed, " ") + ".";
    } else if (cluster.at(type).empty()) {
      job.refusal = "every node with a GPU of type " + type + " is down or drained.";
    } else {
      job.flags = type == UNTYPED_GPU ? "--gres=gpu:1" : "--gres=gpu:" + type + ":1";
      job.partitions = joined(cluster.at(type), ",");
      const auto latest =
          std::find_if(newest_first.begin(), newest_first.end(), [&](const Log& log) {
            return log.header.at("via") == "slurm " + type && is_slurm_name(log.header.at("node"));
          });
      if (latest != newest_first.end()) job.flags += " --nodelist=" + latest->header.at("node");
    }
  }
  return jobs;
}

}  // namespace data
