#include "homework/driver/trial.h"

#include <algorithm>
#include <cstdlib>

#include "homework/driver/gpu.h"
#include "homework/matmul.h"

namespace homework {
namespace {

void (*report_fault)(const std::string&) = nullptr;  // while the solution runs

void note_early_exit(int status, void* /*unused*/) {
  if (report_fault == nullptr || status == 0) return;
  if (const std::string fault = wait_for_gpu(); !fault.empty()) report_fault(fault);
}

}  // namespace

Trial::Trial(const Matrix& a, const Matrix& b, bool has_gpu, bool zeroes_product)
    : a_(a), b_(b), c_(a.n()), has_gpu_(has_gpu) {
  if (zeroes_product) std::fill(c_.begin(), c_.end(), 0);
  name_array("A", a_.begin(), c_.n());
  name_array("B", b_.begin(), c_.n());
  name_array("C", c_.begin(), c_.n());
  if (has_gpu) on_exit(note_early_exit, nullptr);  // now, so that it runs before CUDA ends
}

void Trial::allocate() {
  constexpr const char* NAMES[] = {"d_A", "d_B", "d_C"};
  for (int i = 0; i < 3; ++i) {
    void* memory = nullptr;
    allocateDeviceMemory(&memory, static_cast<int>(c_.size() * sizeof(int)));
    on_device_[i] = static_cast<int*>(memory);
    if (memory != nullptr) name_array(NAMES[i], on_device_[i], c_.n());
  }
  if (has_gpu_) wait_for_gpu();
}

std::string Trial::multiply(void (*on_exit_with)(const std::string&)) {
  report_fault = on_exit_with;
  matmul_optimized(a_.begin(), b_.begin(), c_.begin(), on_device_[0], on_device_[1], on_device_[2],
                   c_.n());
  report_fault = nullptr;
  note_return();
  return has_gpu_ ? wait_for_gpu() : "";
}

std::array<const int*, 3> Trial::fetch() {
  std::array<const int*, 3> copies{};
  for (int i = 0; i < 3; ++i) {
    int* copy = fetched_.emplace_back(c_.n()).begin();
    if (fetch_from_gpu(copy, on_device_[i], c_.size() * sizeof(int))) copies[i] = copy;
  }
  return copies;
}

void Trial::release() {
  for (int* memory : on_device_) deallocateDeviceMemory(memory);
}

}  // namespace homework
