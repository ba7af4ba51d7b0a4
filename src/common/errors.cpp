#include "src/common/errors.h"

#include <cstdio>
#include <new>

#include "src/common/notice.h"

int exit_status_of(const std::function<int()>& work) {
  try {
    const int status = work();
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
      throw RunError("the output could not be written. Is the disk full?");
    }
    return status;
  } catch (const UsageError& error) {
    notice(error.what());
    return 2;
  } catch (const std::runtime_error& error) {
    notice(error.what());
  } catch (const std::bad_alloc&) {
    notice("the host has run out of memory. Choose a smaller size.");
  }
  return 1;
}
