// CUDA's errors in plain words, each with its cure. Needs no CUDA, so it is tested everywhere.
#pragma once

#include <string>
#include <vector>

#include "src/product/card.h"

namespace harness {

// What is known at the moment of a failure. Versions are as CUDA numbers them: 12.4 is 12040.
struct Circumstances {
  int driver = 0;  // the newest CUDA that the driver supports; 0 with no driver
  int toolkit = 0;
  std::string card = "this GPU";
  int capability = 0;
  bool in_container = false;
};

// Empty for an error about which there is nothing to add to CUDA's own words.
std::string cause_and_cure(int error, const Circumstances& now);

// For a call of the driver that gave that status, or -1 if the driver has no such function.
std::string why_no_slice(const Card& card, const char* function, int status);

// `launch_blocking` is the value of CUDA_LAUNCH_BLOCKING, or null.
std::vector<std::string> disturbance_warnings(bool drives_display, int other_processes,
                                              const char* launch_blocking);

// Whether the machine has an NVIDIA GPU, whatever the state of its driver.
bool has_nvidia_hardware(const std::string& root = "");

// Under Docker, Podman, Apptainer or Kubernetes. A container sees the GPUs on its host's bus even
// when it was given none.
bool is_container(const std::string& root = "");

std::string cuda_version_text(int version);

}  // namespace harness
