#include "src/report/source_notes.h"

#include <map>

#include "src/model/timed_kernel.h"
#include "src/report/wording.h"

namespace report {
namespace {

using model::Version;

// What follows the names of the curves.
std::string remark_on(const data::Series& series, const data::Device& device) {
  const auto [kernel, version] = model::timed_kernel(series);
  if (version == Version::current || device.is_published()) return "";
  if (version == Version::other_grid)
    return ": timed with an edited grid_for, for which there are no counts.";
  if (version == Version::unrecorded) {
    return ": which source was timed is not recorded, and the counts are of the kernel as it is "
           "now. If it has been edited since, collect again.";
  }
  const std::string counts =
      kernel != nullptr ? "The counts are of the kernel as it was handed out, not of your edit."
                        : "No counts explain these times.";
  if (!model::is_stale(series, device)) return ": this kernel has been edited here. " + counts;
  return ": stale. The kernel that was timed is not the one in this copy of the lab, so collect "
         "again. " +
         counts;
}

}  // namespace

std::string source_note(const data::Series& series, const data::Device& device) {
  const std::string remark = remark_on(series, device);
  return remark.empty() ? "" : series.name() + remark;
}

std::vector<std::string> source_notes(const data::Device& device) {
  std::map<std::string, std::vector<std::string>> names_by_remark;
  for (const data::Series& series : device.series)
    names_by_remark[remark_on(series, device)].push_back(series.name());
  names_by_remark.erase("");
  std::vector<std::string> notes;
  for (const auto& [remark, names] : names_by_remark) notes.push_back(listed(names) + remark);
  return notes;
}

}  // namespace report
