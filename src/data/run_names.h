// A user's text as part of a file's name, or as a word of a command. It always stays text.
#pragma once

#include <string>
#include <vector>

#include "src/data/series.h"

namespace data {

// Not empty, and only ASCII letters, digits and these marks.
bool is_made_of(const std::string& text, const std::string& marks);

// Letters, digits and hyphens. Where that loses letters, a checksum keeps unlike texts apart.
std::string name_part(const std::string& text);

// What follows the GPU in a file's name: the label, and each setting that makes runs unlike.
std::string settings_part(const Header& run);

// "Global.QuadroK620.08", for the series "global.08".
std::string data_file_name(const Header& run, const std::string& series);

// A log's name, up to its random letters.
std::string log_stem(const Header& run);

// Quoted, where need be, so that a shell reads the same words back.
std::string shell_words(const std::vector<std::string>& words);

// The lines that end a run: commands to paste, which draw these files.
std::string plot_commands(const std::string& data, const std::vector<std::string>& names);

// A file of the project's, by the shorter path if this is the project's folder.
std::string project_path(const std::string& name);

}  // namespace data
