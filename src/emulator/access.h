// A traced kernel's accesses, for those who count or follow them.
#pragma once

#include <cstddef>
#include <string>

#include "src/emulator/array.h"

namespace emulator {

enum class AccessKind { plain, is_volatile, atomic, async };

// An atomic update is one store. An asynchronous copy is a load and a store, as it starts.
struct Access {
  const void* code;  // see source_lines.h
  const Array& array;
  std::size_t offset, width;  // in bytes
  bool is_store;
  AccessKind kind;
};

// Hears of what the running thread (emulator::place) does. It may throw, which ends the launch.
struct Observer {
  virtual ~Observer() = default;

  // Before each access that lies inside a global or shared array.
  virtual void access(const Access& access) = 0;
  // Before an access that copies a struct, which a card does member by member.
  virtual void copies_struct(const void* /*code*/) {}
  // The block has passed a __syncthreads().
  virtual void barrier() {}
  // A lane calls a shuffle, a vote or __syncwarp(). Only a shuffle has bytes.
  virtual void warp_operation(std::size_t /*bytes*/) {}
  // Something that is a fault only if its value is used.
  virtual void doubt(const std::string& /*text*/) {}
};

// If set, hears of the stores that CUDA's headers make in a block that is not checked.
inline void (*on_unchecked_store)(const void* code, const void* address, std::size_t bytes,
                                  AccessKind kind) = nullptr;

}  // namespace emulator
