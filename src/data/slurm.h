// Which jobs --slurm asks for.
#pragma once

#include "src/data/run_options.h"

namespace data {

struct SlurmJob {
  std::string type;
  std::string flags;       // for srun
  std::string partitions;  // those with a working node of the type
  std::string refusal;     // why there can be no job
};

// `listing` is sinfo's "%R %a %T %G", whose last part may be "gpu:a100:4(S:0,1),gpu:t4:2" or
// "gpu:2". A type with an earlier log gets that log's node, since a curve must come from one
// machine.
std::vector<SlurmJob> slurm_jobs_for(const RunOptions& options, const std::string& listing,
                                     const std::vector<Log>& newest_first);

}  // namespace data
