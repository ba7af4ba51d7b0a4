// Compiles solutions. Their names never pass through make or a shell, so any name is safe.
#pragma once

#include <string>

namespace homework {

// The path of an up-to-date program, made with the commands that make/homework.mk exports.
std::string build(const std::string& solution);

}  // namespace homework
