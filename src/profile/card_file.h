// A measured card's constants, as the lines "key: value" that `make card-constants` writes.
#pragma once

#include <string>

#include "src/profile/target.h"

namespace profile {

constexpr const char* CARDS_FOLDER = "cards";  // in the working folder, as data/ is
constexpr const char* CARD_ENDING = ".card";

// The target must be whole: a name, a capability, a capacity and speeds.
std::string card_file_text(const Target& card);

// These throw RunError, which names the file and the cause.
Target parse_card_file(const std::string& text, const std::string& path);
Target read_card_file(const std::string& path);

}  // namespace profile
