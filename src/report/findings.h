// What the report says about a device. A noisy point is never part of a finding.
#pragma once

#include <string>
#include <vector>

#include "src/data/devices.h"

struct Finding {
  std::string kind;  // step, spike, dip, noise, padding or speed
  std::string text;
  const Series* series = nullptr;  // with `n`, a point for the explorer
  int n = 0;
  double effect = 0;  // the relative change in time
};
using Findings = std::vector<Finding>;

Findings findings_of(const Device& device, const Devices& all);

// Adds the steps, spikes and dips of one curve, each beside the counts that changed there.
void add_curve_findings(const Series& series, Findings& findings);

// The typical change between neighbouring sizes that share a grid, or 0 if there are none.
double ripple_of(const Series& series);

// Empty if the explorer and the causes can have this curve's counts.
std::string why_not_explored(const Series& series);

// "rises 2.3%"
std::string rises_or_falls(double fraction);

// "1, 2, 3, 4, 5 and 9 more"
std::string some_of(const std::vector<int>& sizes);
