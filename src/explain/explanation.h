// All that --explain knows of one kernel at one shape, and the ways to print it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "src/explain/geometry.h"
#include "src/explain/tile_tracer.h"
#include "src/profile/profile.h"

namespace explain {

struct Explanation : Profile {
  std::string kernel;
  std::string block;  // 8, 16, 32 or auto
  Type type;
  Tiling tiling;

  Shape shape;
  Geometry geometry;
  std::optional<Rounds> rounds;

  // A typical one; nothing if the kernel never reads that matrix.
  std::optional<SampleLoad> sample_load(int matrix) const {
    return sample_loads.empty() ? std::nullopt : sample_loads[matrix];
  }

  double idle_threads() const {
    return static_cast<double>(geometry.threads) - traffic.writing_threads;
  }
  double idle_share() const { return idle_threads() / static_cast<double>(geometry.threads); }
};

// In csv.cpp: one row for a size, or with --lines one for each of its lines.
std::string csv_header();
std::string csv_row(const Explanation& explanation);
std::string lines_csv_header();
std::string lines_csv_rows(const Explanation& explanation);

// In sentences.cpp: several paragraphs for one size, a table for many, and --lines.
std::string in_sentences(const Explanation& explanation);
std::string table_heading(const Explanation& explanation);
std::string table_row(const Explanation& explanation);
std::string line_by_line(const Explanation& explanation);

}  // namespace explain
