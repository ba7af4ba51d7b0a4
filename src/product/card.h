// What is known of a GPU, in a form that needs no CUDA header.
#pragma once

#include <cstddef>
#include <string>

inline namespace product {

struct Card {
  std::string name;         // as CUDA gives it
  int capability = 0;       // 6.1 is 61
  int multiprocessors = 0;  // of the slice, if one is in use
  int clock_khz = 0;
  std::size_t l2_bytes = 0;
  int threads_per_multiprocessor = 0;
  int blocks_per_multiprocessor = 0;
  int registers_per_multiprocessor = 0;
  int shared_bytes_per_multiprocessor = 0;
  std::string driver;
  int sliced_from = 0;  // the whole card's multiprocessors, if a slice is in use
  double memory_bytes_per_second = 0;
};

// Letters, digits and hyphens only: "NVIDIA H100 80GB HBM3" gives "H100-80GBHBM3".
std::string file_name_of(const std::string& gpu_name);

}  // namespace product
