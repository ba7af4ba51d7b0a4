// Global.QuadroK620-double-pad32-cold.16 names the kernel, the device with its settings, and the
// block.
#pragma once

#include <optional>
#include <string>

#include "src/data/series.h"

namespace data {

struct FileName {
  std::string kernel;  // as --kernels names it
  std::string device;
  int block = AUTO_BLOCK;

  std::string text() const;
};

// The name may end with .txt, .csv, .tsv or .dat. Gives nothing for any other kind of name.
std::optional<FileName> parse_file_name(const std::string& path);

// The keys gpu, emulated, slice, type, pad, cold and fill, as far as a device's name tells them.
Header settings_in(const std::string& device);

// "08" and "8" give 8, and "auto" gives AUTO_BLOCK.
std::optional<int> parse_block(const std::string& word);

bool is_kernel_name(const std::string& word);
std::string capitalised(std::string word);

}  // namespace data
