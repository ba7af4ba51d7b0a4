// CUDA's errors in plain words, each with its cure. Needs no CUDA, so it is tested everywhere.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

// What is known at the moment of a failure. Versions are as CUDA numbers them: 12.4 is 12040.
struct Circumstances {
  int driver = 0;  // the newest CUDA that the driver supports; 0 with no driver
  int toolkit = 0;
  std::string card = "this GPU";
  int capability = 0;
};

// Empty for an error about which there is nothing to add to CUDA's own words.
std::string cause_and_cure(int error, const Circumstances& now);

std::vector<std::string> disturbance_warnings(bool drives_display, int other_processes);

// Whether the machine has an NVIDIA GPU, whatever the state of its driver.
bool has_nvidia_hardware(const std::filesystem::path& root = "/");

std::string cuda_version_text(int version);
