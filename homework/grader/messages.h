// Reads what compilers and linkers write.
#pragma once

#include <string>
#include <vector>

namespace homework {

// The first line that finds fault with the code, or nothing. That a tool was killed is not one.
std::string first_complaint(const std::vector<std::string>& lines);

bool tells_of_a_signal(const std::string& line);

// The files that a rule for make, as -MD writes it, depends on.
std::vector<std::string> prerequisites_in(const std::string& rule);

}  // namespace homework
