// printf into a string.
#pragma once

#include <string>

[[gnu::format(printf, 1, 2)]] std::string format(const char* pattern, ...);
