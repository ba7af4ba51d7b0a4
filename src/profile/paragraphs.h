// How a profile lays out its text.
#pragma once

#include <string>

namespace profile {

constexpr int LABEL_WIDTH = 13;

// Wraps the text beside its label. A ~ is a space at which the line never breaks.
std::string paragraph(const char* label, const std::string& text);

// "1 sector", "2 bank passes".
std::string counted(long long count, const std::string& noun);

// "1.24 ms".
std::string duration_text(double seconds, char space = '~');

}  // namespace profile
