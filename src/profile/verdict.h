// A profile in words. Each gives whole lines of text.
#pragma once

#include <string>

#include "src/profile/profile.h"

namespace profile {

std::string about_occupancy(const Profile& profile);
std::string all_lines(const Profile& profile);

// What a student came for, so it is printed last: the time, the worst lines and the advice.
std::string verdict(const Profile& profile);

}  // namespace profile
