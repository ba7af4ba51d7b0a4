// One compiled copy of one kernel: for the GPU, for the emulator or for the tracer.
// Every copy parses this header, so it keeps clear of the slow ones, such as <string>.
#pragma once

#include <cstddef>
#include <tuple>

#include "src/kernel.h"
#include "src/product/element_type.h"

inline namespace product {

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
  bool own_tiles = true;             // the same in every executable: its block is `auto`
  KernelCode (*traced)() = nullptr;  // the copy whose accesses the emulator sees
  bool compiles = true;              // if not, `obstacle` says why
  bool is_emulated = false;          // true of that copy, and of the quick one beside it
  bool is_tested = false;            // one of the lab's own, whose accesses the tests check
  const char* caveat = "";           // what the emulator's verdict does not cover
  const char* source = "";           // the text of its file

  // Any other kernel queues its own launches.
  void (*multiply)(const Operands&) = nullptr;
  std::size_t (*scratch_bytes)(Type, const Shape&) = nullptr;
  void (*prepare)(const Operands&) = nullptr;  // untimed, before a checked run; may write to C

  // Why it cannot run for that type or on the current device; "" if it can. The function of a plain
  // kernel is then null.
  const char* (*obstacle)(Type) = nullptr;

  const char* obstacle_for(Type type) const { return obstacle != nullptr ? obstacle(type) : ""; }
  bool takes(Type type) const { return *obstacle_for(type) == '\0'; }
  bool is_plain() const { return multiply == nullptr; }

  template <typename T>
  KernelFunction<T> function() const {
    return std::get<KernelFunction<T>>(functions);
  }
};

}  // namespace product
