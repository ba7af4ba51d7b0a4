// Traces the block that computes one tile of a product, for a kernel in the lab's form.
#pragma once

#include <memory>
#include <optional>

#include "src/product/kernel_code.h"
#include "src/profile/compiler_rules.h"

namespace explain {

using namespace profile;

// Their places among the tracer's arrays.
constexpr int MATRIX_A = 0, MATRIX_B = 1, MATRIX_C = 2, MATRIX_COUNT = 3;

struct Tile {
  int row, col;
};

class TileTracer : public Tracer {
 public:
  TileTracer(const KernelCode& traced, Type type)
      : Tracer({"A", "B", "C"}), code_(traced), type_(type) {}

  // A trial is of a shape that nobody asked for, so a kernel that hangs is given up on sooner.
  enum class Run { asked, trial };

  // Throws KernelFault.
  void trace_tile(const Shape& shape, Tile tile, Run run, const PhaseReport& report);
  std::vector<Phase> phases_of(const Shape& shape, Tile tile);

  // Small products, whole and ragged. They hold a reference to this tracer.
  KernelTrials trials(const std::optional<LoadWidths>& machine_code = {});

  const KernelCode& code() const { return code_; }
  Type type() const { return type_; }

 private:
  // A fresh page costs as much as a hundred accesses, so a matrix serves while its stride does.
  struct Matrix {
    std::shared_ptr<void> memory;
    std::size_t rows = 0;
    int stride = 0;
  };

  void* room_in(Matrix& matrix, int rows, int stride) const;
  std::vector<Phase> phases_unless_wrong(const Shape& shape);

  KernelCode code_;
  Type type_;
  Matrix a_, b_, c_;
};

}  // namespace explain
