#include "src/checking/matrices.h"

#include <algorithm>
#include <chrono>
#include <cstring>
#include <numeric>

#include "src/common/errors.h"
#include "src/common/format.h"
#include "src/common/statistics.h"

namespace checking {
namespace {

constexpr std::int64_t LONGEST_MARGIN = 1 << 20;
constexpr double MEBIBYTE = 1 << 20;

std::size_t scratch_for(const KernelCode& code, Type type, const Shape& shape) {
  return code.scratch_bytes != nullptr ? code.scratch_bytes(type, shape) : 0;
}

}  // namespace

Matrices::Matrices(Device& device, Type type, bool margins)
    : device_(device), type_(type), margins_(margins) {}

Layout Matrices::layout_of(const Shape& shape, Operand operand) const {
  Layout layout = operand == Operand::a   ? Layout{shape.m, shape.k, shape.lda}
                  : operand == Operand::b ? Layout{shape.k, shape.n, shape.ldb}
                                          : Layout{shape.m, shape.n, shape.ldc};
  if (margins_) {
    layout.before = MARGIN;
    // Room for an unguarded block of 32 rows.
    layout.after = std::min(std::int64_t{32} * layout.stride + MARGIN, LONGEST_MARGIN);
  }
  return layout;
}

std::size_t Matrices::bytes_for(int part, const Shape& shape) const {
  if (part <= C) return layout_of(shape, static_cast<Operand>(part)).elements() * size_of(type_);
  return (part == VALUES ? sizeof(double) : size_of(type_)) * shape.m * shape.n;
}

void Matrices::fit(int part, std::size_t bytes) {
  Buffer& buffer = buffers_[part];
  if (margins_ ? bytes <= buffer.bytes : bytes == buffer.bytes) return;
  buffer = {};  // freed first, so that the old and the new need not both fit
  buffer = {device_.allocate(bytes), bytes};
}

void Matrices::reserve(const std::vector<Shape>& shapes, const std::vector<KernelCode>& kernels) {
  std::size_t most[PARTS] = {};
  for (const Shape& shape : shapes) {
    for (int part = A; part < SCRATCH; ++part) {
      most[part] = std::max(most[part], bytes_for(part, shape));
    }
    for (const KernelCode& code : kernels) {
      most[SCRATCH] = std::max(most[SCRATCH], scratch_for(code, type_, shape));
    }
  }
  const std::size_t needed = std::accumulate(most, most + PARTS, std::size_t{0});
  const std::size_t available = device_.free_bytes();
  if (needed > available) {
    throw RunError(
        format("the matrices and their check need %.0f MiB of memory, and %.0f MiB are free. "
               "Choose a smaller size.",
               static_cast<double>(needed) / MEBIBYTE, static_cast<double>(available) / MEBIBYTE));
  }
  for (int part = A; part < PARTS; ++part) fit(part, most[part]);
  fill_.reset();
}

std::size_t Matrices::bytes_held() const {
  std::size_t bytes = 0;
  for (const Buffer& buffer : buffers_) bytes += buffer.bytes;
  return bytes;
}

void Matrices::load(const Shape& shape, Fill fill) {
  if (fill_ == fill && std::memcmp(&shape, &shape_, sizeof shape) == 0) return;
  shape_ = shape;
  fill_ = fill;
  for (int part = A; part < SCRATCH; ++part) fit(part, bytes_for(part, shape));
  for (const Operand operand : {Operand::a, Operand::b}) {
    device_.fill(type_, fill, operand, layout(operand), matrix(operand).memory.get());
  }
}

void* Matrices::first_element(Operand operand) const {
  return static_cast<char*>(matrix(operand).memory.get()) + layout(operand).before * size_of(type_);
}

Operands Matrices::operands() const {
  return {
      type_,  first_element(Operand::a),     first_element(Operand::b), first_element(Operand::c),
      shape_, buffers_[SCRATCH].memory.get()};
}

Reference Matrices::reference() const {
  return {static_cast<double*>(buffers_[VALUES].memory.get()), buffers_[MAGNITUDES].memory.get(),
          shape_.k, fill_ == Fill::whole, fill() <= Fill::normal};
}

void Matrices::compute_reference() { device_.compute_reference(operands(), reference()); }

void Matrices::prepare_scratch(const KernelCode& code) {
  const std::size_t bytes = scratch_for(code, type_, shape_);
  if (bytes == 0) return;
  fit(SCRATCH, bytes);
  const Layout all_margin{0, 0, 1, 0, static_cast<std::int64_t>(bytes / size_of(type_))};
  device_.fill(type_, fill(), Operand::a, all_margin, buffers_[SCRATCH].memory.get());
}

double Matrices::run(const KernelCode& code) {
  prepare_scratch(code);
  if (code.prepare != nullptr) code.prepare(operands());
  device_.fill(type_, fill(), Operand::c, layout(Operand::c), buffers_[C].memory.get());
  return device_.run(code, operands());
}

Comparison Matrices::compare() {
  return device_.compare(type_, buffers_[C].memory.get(), layout(Operand::c), reference());
}

Burst Matrices::time(const KernelCode& code, int samples, bool cold) {
  prepare_scratch(code);
  return device_.time(code, operands(), samples, cold);
}

double Matrices::time_transfers() {
  double total = 0;
  for (const Operand operand : {Operand::a, Operand::b, Operand::c}) {
    const Layout place = layout(operand);
    void* on_device = first_element(operand);
    std::vector<char> on_host =
        download<char>(on_device, size_of(type_) * place.rows * place.stride);
    std::vector<double> seconds;
    for (int sample = 0; sample < 3; ++sample) {
      const auto start = std::chrono::steady_clock::now();
      if (operand == Operand::c) {
        device_.copy_out(on_host.data(), on_device, on_host.size());
      } else {
        device_.copy_in(on_device, on_host.data(), on_host.size());
      }
      seconds.push_back(seconds_since(start));
    }
    total += median(seconds);
  }
  return total;
}

}  // namespace checking
