// Independent pieces of work, shared among the cores.
#pragma once

#include <cstddef>
#include <functional>

#include "src/common/process.h"

namespace homework {

// Calls work(0) ... work(count - 1), `at_once` at a time. Once one throws, no more are begun, and
// what it threw is passed on.
void in_parallel(std::size_t count, const std::function<void(std::size_t)>& work,
                 std::size_t at_once = core_count());

}  // namespace homework
