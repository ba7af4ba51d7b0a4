// What the report says about a device.
#pragma once

#include <string>
#include <vector>

#include "src/data/kinds.h"
#include "src/model/model.h"

namespace report {

struct Finding {
  std::string kind;  // step, spike, dip, noise, speed or class
  std::string text;
  const data::Series* series = nullptr;  // with `n`, a point for the explorer
  int n = 0;
  double effect = 0;      // the relative change in time
  bool is_sure = false;   // that change is beyond the noise
  std::string heading{};  // of an answer
};
using Findings = std::vector<Finding>;

// The largest effect comes first.
Findings findings_of(const data::Device& device, const data::Devices& all);

// What a reader wants first: the fastest kernel, and the biggest surprise among the findings.
Findings answers_of(const data::Device& device, const Findings& findings);

// Whether the page gives this curve the model. A padded twin is a control, and gets none.
bool gets_model(const data::Series& series, const data::Device& device, const data::Devices& all);
std::string verdict_on(const model::Model& model);

}  // namespace report
