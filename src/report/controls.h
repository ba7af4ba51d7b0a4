// The control experiments: the same sweep with padded rows, and on slices of the same card.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "src/data/devices.h"

namespace report {

struct Control {
  std::string key;  // "padded" or "sliced": in the page's address, it names the curve shown
  std::string title, method, conclusion;
  std::vector<std::pair<const data::Device*, std::string>>
      sweeps;                                                // with labels; the plain one first
  std::vector<std::pair<std::string, std::string>> results;  // for each curve, by its name
  std::string clearest;                                      // the curve to show first
};

// Each is empty of results if the sweeps have no curve to compare.
Control padding_control(const data::Device& plain, const std::vector<const data::Device*>& padded);
Control slice_control(const data::Device& whole, const std::vector<const data::Device*>& slices);

}  // namespace report
