// The one reader and the one writer of data files. docs/collecting.md has the format.
#pragma once

#include <string>
#include <vector>

#include "src/data/series.h"

namespace data {

// Reads format 1, two plain columns, and what a spreadsheet makes of either. Where a file could
// mean two things it throws RunError, with the path and the line. read_series also says on standard
// error if a file is cut short.
Series read_series(const std::string& path);
Series parse_series(const std::string& text, const std::string& path);

// Reports each file that cannot be read on standard error, and leaves it out.
std::vector<Series> read_each(const std::vector<std::string>& paths);

// A file in format 1. Keys that are not the format's are left out, and missing ones are "unknown".
// A row is "n seconds spread samples gflops error status".
std::string data_file_text(const Header& header, const std::vector<std::string>& rows);
std::string data_file_text(const Series& series);

}  // namespace data
