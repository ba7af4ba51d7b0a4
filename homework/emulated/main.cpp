// Runs a solution once on the emulator, host code and all. Usage: PROGRAM N [--limits-only]

#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <csignal>
#include <thread>

#include "homework/driver/diagnosis.h"
#include "homework/driver/generator.h"
#include "homework/driver/reference.h"
#include "homework/emulated/runtime.h"
#include "homework/matmul.h"
#include "src/emulator/access.h"
#include "src/emulator/source_lines.h"

namespace {

using namespace cuda_emulation;
using homework::Matrix;

const void* last_host_code = nullptr;

std::string last_host_place() { return emulator::prefix_for(last_host_code); }

void watch_host(const void* code, const void* address, std::size_t /*bytes*/, bool is_store) {
  const std::lock_guard lock(runtime_lock());
  last_host_code = code;
  if (const std::string* name = device_array_at(address)) {
    conclude("Crashed", last_host_place() + "host code " + (is_store ? "writes " : "reads ") +
                            *name + ", which is on the GPU. Use cudaMemcpy.");
  }
  if (address >= &emulator::place && address < &emulator::place + 1) {
    conclude("Fault", last_host_place() +
                          "host code reads threadIdx, blockIdx, blockDim or gridDim. Only a kernel "
                          "has them, so for a GPU this does not link.");
  }
}

void report_crash(int /*signal*/, siginfo_t* crash, void* /*context*/) {
  constexpr std::size_t GUARD_BYTES = 1 << 20;
  rlimit stack{};
  getrlimit(RLIMIT_STACK, &stack);
  const std::size_t depth = stack_top - static_cast<const char*>(crash->si_addr);
  if (depth < stack.rlim_cur + GUARD_BYTES) {
    conclude("Crashed",
             "the host's stack is full. Is a matrix a local array? Use new[] or std::vector.");
  }
  // Where no kernel or copy has run, a right solution may trip over the missing data.
  conclude(limits_only ? "Not emulated" : "Crashed",
           last_host_place() + "the host code crashes here or soon after.");
}

void catch_host_crashes() {
  static std::array<char, 1 << 18> spare_stack;
  const stack_t spare{spare_stack.data(), 0, spare_stack.size()};
  sigaltstack(&spare, nullptr);
  struct sigaction action {};
  action.sa_sigaction = report_crash;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE}) sigaction(signal, &action, nullptr);
}

// Counts only the time outside the runtime, so that slow emulation is not taken for a hang.
void stop_host_code_after(double seconds) {
  std::thread([seconds] {
    constexpr double TICK = 0.05;
    for (double waited = 0; waited < seconds;) {
      std::this_thread::sleep_for(std::chrono::duration<double>(TICK));
      if (!in_call) waited += TICK;
    }
    conclude(limits_only ? "Not emulated" : "Hung",
             last_host_place() + "the host code does not end.");
  }).detach();
}

Matrix zeros(int n) {
  Matrix matrix(n);
  std::fill(matrix.begin(), matrix.end(), 0);
  return matrix;
}

int* allocate_on_device(const char* name, int n) {
  void* memory = nullptr;
  allocateDeviceMemory(&memory, static_cast<int>(sizeof(int)) * n * n);
  if (device_array_at(memory) != nullptr || is_matrix_on_device(static_cast<int*>(memory), n)) {
    name_matrix(name, static_cast<int*>(memory), n);
  } else if (memory == nullptr) {
    std::puts(
        "\nWarning: allocateDeviceMemory leaves *M null. It is cudaMalloc(M, size), with no &.");
  }
  return static_cast<int*>(memory);
}

bool run(int n) {
  using namespace homework;
  const Problem problem = limits_only ? Problem{Matrix(n), Matrix(n), Matrix(n)}
                                      : Problem{generate_a(n), generate_b(n), generate_product(n)};
  Matrix c = limits_only ? Matrix(n) : zeros(n);
  name_matrix("A", problem.a.begin(), n);
  name_matrix("B", problem.b.begin(), n);
  name_matrix("C", c.begin(), n);
  const std::array on_device = {allocate_on_device("d_A", n), allocate_on_device("d_B", n),
                                allocate_on_device("d_C", n)};

  matmul_optimized(problem.a.begin(), problem.b.begin(), c.begin(), on_device[0], on_device[1],
                   on_device[2], n);
  if (limits_only) return true;
  if (const std::string late = unfinished_work();
      !late.empty() && cudaPeekAtLastError() == cudaSuccess) {
    suspicions.push_back(late + ": the solution returns without having waited for this.");
  }
  cudaDeviceSynchronize();

  const std::string difference = describe_difference(c, problem.expected);
  std::printf("\n%s\n", difference.empty() ? "Correct" : difference.c_str());
  if (!difference.empty()) {
    const auto readable = [&](int i) {
      return is_matrix_on_device(on_device[i], n) ? on_device[i] : nullptr;
    };
    suspicions.push_back(diagnose(problem, c, {readable(0), readable(1), readable(2)}));
    for (const std::string& hint : suspicions) {
      if (!hint.empty()) std::printf("Hint: %s\n", hint.c_str());
    }
  }
  for (int* memory : on_device) deallocateDeviceMemory(memory);
  return difference.empty();
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 2) return 2;
  std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
  const int n = std::atoi(argv[1]);
  limits_only = argc > 2;

  // Many times what the slowest right solution needs: one block, or the host, doing every term.
  const double patience = limits_only ? 1 : 2 + 1e-6 * n * n * n;
  set_patience(patience, 2 + patience);
  stop_host_code_after(patience);
  emulator::on_host_access = watch_host;
  stack_top = static_cast<const char*>(__builtin_frame_address(0));
  catch_host_crashes();
  on_exit([](int status, void*) { std::fputs(status == 0 ? "\nEnded early\n" : "", stdout); },
          nullptr);
  const bool right = run(n);
  std::fflush(stdout);
  std::_Exit(right ? 0 : 1);  // the watching thread is still at work
}
