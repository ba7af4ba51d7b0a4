#include "src/emulator/shared_memory.h"

#include <link.h>

#include <algorithm>

namespace cpu {

Span shared_memory() {
  Span span{};
  const auto read_segment = [](dl_phdr_info* program, std::size_t /*size*/, void* result) {
    for (int i = 0; i < program->dlpi_phnum; ++i) {
      const auto& segment = program->dlpi_phdr[i];
      if (segment.p_type != PT_TLS) continue;
      // Variables with an initial value come first, and __shared__ ones have none.
      *static_cast<Span*>(result) = {static_cast<char*>(program->dlpi_tls_data) + segment.p_filesz,
                                     segment.p_memsz - segment.p_filesz};
    }
    return 1;  // the program is listed first; stop before its libraries
  };
  dl_iterate_phdr(read_segment, &span);
  return span;
}

SharedMemoryLoan::SharedMemoryLoan()
    : span_(shared_memory()), saved_(span_.start, span_.start + span_.bytes) {}

SharedMemoryLoan::~SharedMemoryLoan() { std::copy(saved_.begin(), saved_.end(), span_.start); }

void SharedMemoryLoan::poison() const { std::fill_n(span_.start, span_.bytes, '\xff'); }

}  // namespace cpu
