// Messages for the user, on standard error.
#pragma once

#include <string>

// Starts with the program's name, and indents further lines under the first.
void notice(const std::string& message);
