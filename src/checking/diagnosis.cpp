#include "src/checking/diagnosis.h"

#include <vector>

#include "src/common/format.h"

namespace checking {
namespace {

template <typename T>
std::string strays(const std::vector<T>& c, const Layout& layout) {
  for (std::int64_t index = 0; index < layout.elements(); ++index) {
    Element at{};
    if (layout.locate(index, at.row, at.col) || is_unwritten(c[index])) continue;
    return format("it writes outside C, first at c[%lld]. Guard the store with row < m && col < n.",
                  static_cast<long long>(index - layout.before));
  }
  return "";
}

std::string usual_suspects(const Symptoms& symptoms, bool are_accesses_legal) {
  if (symptoms.are_all_nan) {
    if (are_accesses_legal) return "They are NaN: a value that was never set has reached them.";
    return "They are NaN. That comes of reading beyond an edge of A or B, or of reading shared\n"
           "memory before it is filled (a missing __syncthreads()).";
  }
  if (are_accesses_legal) return "Every access is legal, so look for a wrong index or stride.";
  return "Look for a wrong index or stride, a read beyond an edge, or a missing __syncthreads().";
}

template <typename T>
Diagnosis diagnose_as(const Matrices& matrices, const Tiling& tiling, bool are_accesses_legal) {
  const Shape& shape = matrices.shape();
  const Fill fill = matrices.fill();
  const Layout layout = matrices.layout(Operand::c);
  const Reference reference = matrices.reference();
  const std::size_t elements = static_cast<std::size_t>(shape.m) * shape.n;
  const std::vector<T> c = matrices.download<T>(Operand::c);
  const std::vector<double> values = matrices.download<double>(reference.values, elements);
  const std::vector<T> magnitudes = matrices.download<T>(reference.magnitudes, elements);

  HostProduct<T> product;
  product.shape = shape;
  product.tiling = tiling;
  product.c = c.data() + layout.before;
  product.a = [&](int row, int col) { return input_at<T>(fill, Operand::a, row, col); };
  product.b = [&](int row, int col) { return input_at<T>(fill, Operand::b, row, col); };
  product.expected = [&](Element at) { return values[at.row * shape.n + at.col]; };
  product.magnitude = [&](Element at) { return magnitudes[at.row * shape.n + at.col]; };
  product.is_close = [&](Element at, T got, double value) {
    return is_right(got, value, magnitudes[at.row * shape.n + at.col], reference);
  };
  product.is_unwritten = is_unwritten<T>;
  product.has_few_values = fill == Fill::digits || fill == Fill::whole;

  const Symptoms symptoms = symptoms_of(product);
  const std::string stray = strays(c, layout);
  if (!symptoms.first_wrong) return {stray, std::nullopt, false};
  const std::string text =
      symptoms.summary + (symptoms.where.empty() ? "" : "\n" + symptoms.where) + "\n" +
      (symptoms.cause.empty() ? usual_suspects(symptoms, are_accesses_legal) : symptoms.cause) +
      (stray.empty() ? "" : "\nAlso, " + stray);
  return {text, symptoms.first_wrong, symptoms.is_about_inputs};
}

}  // namespace

Diagnosis diagnose(const Matrices& matrices, const KernelCode& code, bool are_accesses_legal) {
  return with_type(matrices.type(), [&](auto zero) {
    return diagnose_as<decltype(zero)>(matrices, code.tiling, are_accesses_legal);
  });
}

}  // namespace checking
