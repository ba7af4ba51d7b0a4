#include "homework/driver/hint.h"

#include <algorithm>

#include "src/checking/mistakes/wrong_copies.h"
#include "src/checking/mistakes/wrong_product.h"

namespace homework {

std::string hint_for(const Problem& problem, const Matrix& c,
                     const std::array<const int*, 3>& on_device) {
  using checking::Element;
  std::string hint = checking::explain_copies({c.size(), problem.a.begin(), problem.b.begin(),
                                               c.begin(), problem.expected.begin(), on_device[0],
                                               on_device[1], on_device[2]});
  if (!hint.empty()) return hint;
  if (std::all_of(c.begin(), c.end(), checking::is_blank))
    return "No element was written: a launch or a copy is missing, or has failed.";

  const int n = c.n();
  checking::HostProduct<unsigned> product;
  product.shape = {n, n, n, n, n, n};
  product.c = c.row(0);
  product.a = [&](int row, int col) { return problem.a.row(row)[col]; };
  product.b = [&](int row, int col) { return problem.b.row(row)[col]; };
  product.expected = [&](Element at) {
    return static_cast<int>(problem.expected.row(at.row)[at.col]);
  };
  product.is_close = [](Element, unsigned got, double value) {
    return static_cast<int>(got) == value;
  };
  product.is_unwritten = checking::is_blank;

  const checking::Symptoms symptoms = checking::symptoms_of(product);
  hint = symptoms.where + (symptoms.where.empty() || symptoms.cause.empty() ? "" : " ") +
         symptoms.cause;
  std::replace(hint.begin(), hint.end(), '\n', ' ');
  return hint;
}

}  // namespace homework
