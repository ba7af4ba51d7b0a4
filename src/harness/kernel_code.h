// One compiled copy of one kernel: for the GPU, for the emulator or for the tracer.
#pragma once

#include <cstddef>
#include <string>
#include <tuple>

#include "src/common/element_type.h"
#include "src/kernel.h"

// A product whose element type is chosen at run time.
struct Operands {
  Type type;
  const void* a;
  const void* b;
  void* c;
  Shape shape;
  void* scratch = nullptr;  // KernelCode::scratch_bytes of it, holding nothing of use

  template <typename T>
  Product<T> as() const {
    return {static_cast<const T*>(a), static_cast<const T*>(b), static_cast<T*>(c), shape};
  }
};

struct KernelCode {
  // A plain kernel gives its functions and tiling, and the harness launches it.
  std::tuple<KernelFunction<float>, KernelFunction<double>, KernelFunction<unsigned>> functions{};
  Tiling tiling{};
  bool own_tiles = true;  // the same in every executable: its block is `auto`

  // Any other kernel queues its own launches.
  void (*multiply)(const Operands&) = nullptr;
  std::size_t (*scratch_bytes)(Type, const Shape&) = nullptr;
  // Why the current device cannot run it; empty if it can.
  std::string (*obstacle)(Type) = nullptr;

  bool is_plain() const { return multiply == nullptr; }

  template <typename T>
  KernelFunction<T> function() const {
    return std::get<KernelFunction<T>>(functions);
  }
};
