// Open files that close themselves.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <string>

namespace homework {

class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  ~Descriptor() { reset(-1); }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;

  operator int() const { return number_; }
  void reset(int number) {
    if (number_ >= 0) close(number_);
    number_ = number;
  }

 private:
  int number_;
};

// Where the emulator appends its findings. It is in memory, so that a full disk loses none.
class FindingsFile : public Descriptor {
 public:
  FindingsFile() : Descriptor(memfd_create("findings", MFD_CLOEXEC)) {}

  // For a program that has this file as that descriptor.
  static std::string variable(int number) {
    return "CPU_NVCC_VERDICT=/proc/self/fd/" + std::to_string(number);
  }

  std::string take() {
    constexpr std::size_t MOST_BYTES = 1 << 20;
    std::string text(MOST_BYTES, '\0');
    text.resize(std::max<ssize_t>(pread(*this, text.data(), text.size(), taken_), 0));
    taken_ += static_cast<off_t>(text.size());
    return text;
  }

 private:
  off_t taken_ = 0;
};

}  // namespace homework
