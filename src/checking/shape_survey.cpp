#include "src/checking/shape_survey.h"

#include <algorithm>
#include <cstdio>
#include <numeric>

#include "src/checking/checking.h"
#include "src/checking/obstacles.h"
#include "src/checking/reporting.h"
#include "src/common/errors.h"
#include "src/common/format.h"
#include "src/common/notice.h"
#include "src/common/text.h"
#include "src/emulator/emulator.h"
#include "src/product/blocks.h"

namespace checking {
namespace {

// The rows of a survey, in the order of shapes_for.
enum Kind { SQUARE, OBLONG, PADDED, RAGGED, RAGGED_OBLONG, RAGGED_PADDED, SMALL };

constexpr double MOST_TERMS = 70e6;

Shape dense(int m, int n, int k) { return {m, n, k, k, n, n}; }

// Adds steps to n and k until all three differ, so that none can stand in for another.
Shape oblong(int m, int n, int k, int n_step, int k_step) {
  while (n == m) n += n_step;
  while (k == m || k == n) k += k_step;
  return dense(m, n, k);
}

Shape padded(Shape shape, int unit) {
  shape.lda += unit;
  do {
    shape.ldb += 2 * unit;
    shape.ldc += 3 * unit;
  } while (shape.ldb == shape.lda || shape.ldc == shape.lda);
  return shape;
}

int smallest_whole_square(const Tiling& tiling) {
  return std::lcm(std::lcm(tiling.rows, tiling.cols), std::lcm(tiling.depth, 8));
}

// Threads beyond an edge work as hard as the rest.
double terms_of(const Shape& shape, const Tiling& tiling) {
  const Grid grid = grid_for(tiling, shape.m, shape.n);
  return 1.0 * grid.x * grid.y * tiling.rows * tiling.cols * shape.k;
}

class Surveyor {
 public:
  Surveyor(const Kernel& kernel, bool until_first_fault)
      : kernel_(kernel), until_first_fault_(until_first_fault) {}

  void try_block(int block, Type type) {
    const KernelCode code = kernel_.emulated(block);
    const std::vector<ShapeKind> kinds = shapes_for(code.tiling);
    for (std::size_t kind = survey_.rows.size(); kind < kinds.size(); ++kind) {
      survey_.rows.push_back({kinds[kind].name});
    }
    if (*code.caveat != '\0') note(code.caveat);
    const std::string obstacle = obstacle_on_emulator(kernel_.name, code, block, type);
    if (!obstacle.empty()) return leave_out(obstacle, type);

    const std::string setting =
        (type == Type::float32 ? "" : format(", --type %s", name_of(type))) +
        (code.own_tiles ? "" : format(", block %d", block));
    for (std::size_t kind = 0; kind < kinds.size() && !is_hopeless_; ++kind) {
      // The other types change sizes and alignments, which two shapes show.
      if (type != Type::float32 && kind != OBLONG && kind != RAGGED_PADDED) continue;
      // Huge tiles make huge shapes, which matter less once the kind has been tried.
      const double most_terms = survey_.rows[kind].shapes_tried == 0 ? MOST_TERMS : 5e6;
      for (const Shape& shape : kinds[kind].shapes) {
        if (terms_of(shape, code.tiling) > most_terms) continue;
        const bool was_right = survey_.first_fault.empty();
        try_shape(survey_.rows[kind], code, type, shape, setting);
        if (kind == OBLONG && was_right && !survey_.first_fault.empty()) {
          try_square_around(shape, code, type, setting);
        }
        if (type != Type::float32) break;
      }
    }
  }

  Survey finish() {
    if (survey_.hint.empty()) survey_.hint = hint_from_pattern();
    return survey_;
  }

 private:
  void note(const std::string& text) {
    if (std::count(survey_.notes.begin(), survey_.notes.end(), text) != 0) return;
    survey_.notes.push_back(text);
  }

  void leave_out(const std::string& reason, Type type) {
    if (type == Type::float32) survey_.is_complete = false;
    if (std::count(reasons_.begin(), reasons_.end(), reason) != 0) return;
    reasons_.push_back(reason);
    const std::string subject = type == Type::float32 ? kernel_.name : name_of(type);
    note(subject + " is left out:" + (names_a_line(reason) ? "\n" : " ") + reason);
  }

  void try_shape(Survey::Row& row, const KernelCode& code, Type type, const Shape& shape,
                 const std::string& setting) {
    if (!row.fails_at.empty() || (until_first_fault_ && !survey_.first_fault.empty())) return;
    Verdict verdict;
    try {
      verdict = check_on_emulator(code, type, shape);
    } catch (const emulator::NotEmulated& lack) {
      return leave_out(lack.what(), Type::float32);
    }
    ++row.shapes_tried;
    if (verdict.right()) return;
    row.fails_at = shape_text(shape) + setting;
    is_hopeless_ = verdict.is_hopeless;
    if (!survey_.first_fault.empty()) return;
    survey_.first_fault = format("%s is wrong at %s:%s%s", kernel_.name, row.fails_at.c_str(),
                                 names_a_line(verdict.fault) ? "\n" : " ", verdict.fault.c_str());
    if (type != Type::float32) {
      survey_.hint = "It is right for float, so look for a float or a size that should follow T.";
    } else if (!is_hopeless_ && !contains(verdict.fault, "x_along_rows") &&
               is_right_with_grid_turned(code, type, shape)) {
      survey_.hint = format(
          "It is right there with the grid's axes exchanged. Set x_along_rows = %s in tiling_%s,\n"
          "or exchange blockIdx.x and blockIdx.y.",
          code.tiling.x_along_rows ? "false" : "true", kernel_.name);
    }
  }

  // The first square is small, so it may have been the size that mattered, and not the shape.
  void try_square_around(const Shape& shape, const KernelCode& code, Type type,
                         const std::string& setting) {
    if (!survey_.hint.empty() || is_hopeless_) return;
    const int unit = smallest_whole_square(code.tiling);
    const int side = (std::max({shape.m, shape.n, shape.k}) + unit - 1) / unit * unit;
    const Shape square = dense(side, side, side);
    has_tried_large_square_ = terms_of(square, code.tiling) <= MOST_TERMS;
    if (has_tried_large_square_) try_shape(survey_.rows[SQUARE], code, type, square, setting);
  }

  static bool is_right_with_grid_turned(const KernelCode& code, Type type, const Shape& shape) {
    KernelCode turned = code.traced();
    turned.tiling.x_along_rows = !turned.tiling.x_along_rows;
    turned.is_emulated = false;  // it is the traced copy already
    turned.traced = nullptr;
    return check_on_emulator(turned, type, shape).right();
  }

  std::string hint_from_pattern() const {
    const auto passes = [&](Kind kind) {
      return survey_.rows[kind].shapes_tried > 0 && survey_.rows[kind].fails_at.empty();
    };
    if (survey_.first_fault.empty() || is_hopeless_ || !passes(SQUARE) ||
        contains(survey_.first_fault, "x_along_rows"))
      return "";
    if (!passes(OBLONG)) {
      if (!has_tried_large_square_) return "";
      return "It is right where m, n, k and the strides are all equal. Does one stand in for "
             "another?";
    }
    if (!passes(PADDED)) {
      return "It is right only for rows with no padding. Step from row to row by lda in A, ldb in "
             "B and ldc in C.";
    }
    if (passes(RAGGED) && passes(RAGGED_OBLONG) && passes(RAGGED_PADDED) && passes(SMALL))
      return "";
    return "It is right for whole tiles, so look at what the threads beyond an edge do.";
  }

  const Kernel& kernel_;
  bool until_first_fault_;
  Survey survey_;
  std::vector<std::string> reasons_;
  bool is_hopeless_ = false;
  bool has_tried_large_square_ = false;
};

void print(const Survey& survey, const char* name) {
  const auto has_tried = [](const Survey::Row& row) { return row.shapes_tried > 0; };
  if (std::any_of(survey.rows.begin(), survey.rows.end(), has_tried)) {
    std::printf("%s, on the CPU emulator:\n", name);
    for (const Survey::Row& row : survey.rows) {
      const std::string result = !row.fails_at.empty() ? "WRONG at " + row.fails_at
                                 : has_tried(row)      ? "ok"
                                                       : "not tried";
      std::printf("  %-26s%s\n", row.kind.c_str(), result.c_str());
    }
  }
  if (!survey.first_fault.empty()) print_fault(survey.first_fault);
  if (!survey.hint.empty()) print_fault(survey.hint);
  for (const std::string& note : survey.notes) print_fault(note);
  if (!survey.passed()) return;
  std::printf("%s is right at every shape tried%s.\n", name,
              survey.notes.empty() ? "" : ", as far as it was checked");
}

}  // namespace

std::vector<ShapeKind> shapes_for(const Tiling& tiling) {
  // Whole tiles are multiples of 8 too, so that their rows suit vector loads.
  const int rows = std::lcm(tiling.rows, 8);
  const int cols = std::lcm(tiling.cols, 8);
  const int depth = std::lcm(tiling.depth, 8);
  const int common = smallest_whole_square(tiling);
  const int side = common <= 32 ? 2 * common : common;
  const int ragged_side = std::max({rows, cols, depth}) + 5;

  // Wide and tall, with an odd and an even number of steps along k.
  const Shape wide = oblong(rows, 2 * cols, 3 * depth, cols, 2 * depth);
  const Shape tall = oblong(2 * rows, cols, 2 * depth, 2 * cols, 2 * depth);
  const Shape ragged_wide = oblong(rows - 1, cols + 3, 2 * depth + 1, 2, 2);
  const Shape ragged_tall = oblong(rows + 1, cols - 3, 2 * depth - 1, 1, 2 * depth);
  // A bound taken from the wrong size shows only where that size is the smaller, by a tile.
  const Shape deep =
      oblong(rows, cols, (std::max(rows, 2 * cols) / depth + 1) * depth, cols, depth);
  const Shape ragged_deep = oblong(rows - 2, cols - 1, std::max(rows, cols) + depth + 3, 1, 1);
  const Shape ragged_thin = oblong(rows + 5, cols + 6, 3, 1, 1);
  // A vector load at the edge is aligned here, and runs over it.
  const Shape even_strides = {rows + 2, cols + 6, depth + 2, depth + 4, cols + 8, cols + 8};
  // Blocks that are renumbered in groups, and a ring of buffers, go wrong only after the first
  // round.
  constexpr int MANY = 9;
  const Shape many_down = dense(MANY * rows, 2 * cols, depth);
  const Shape many_across = dense(2 * rows, MANY * cols, depth);
  const Shape many_steps = dense(rows, cols, MANY * depth);
  return {{"whole tiles, square", {dense(side, side, side)}},
          {"whole tiles, not square", {wide, tall, deep, many_down, many_across, many_steps}},
          {"whole tiles, padded rows", {padded(wide, 4)}},
          {"ragged, square", {dense(ragged_side, ragged_side, ragged_side)}},
          {"ragged, not square", {ragged_wide, ragged_tall, ragged_deep, ragged_thin}},
          {"ragged, padded rows", {padded(ragged_wide, 1), even_strides}},
          {"smaller than a tile", {dense(1, 1, 1), dense(3, 2, 5)}}};
}

Survey survey_shapes(const Kernel& kernel, const std::vector<int>& blocks, bool until_first_fault) {
  Surveyor surveyor(kernel, until_first_fault);
  for (const Type type : {Type::float32, Type::float64, Type::int32}) {
    for (const int block : blocks) {
      surveyor.try_block(block, type);
      if (kernel.emulated(block).own_tiles) break;
    }
  }
  return surveyor.finish();
}

int check_kernels(const std::vector<const Kernel*>& kernels) {
  bool has_checked = false;
  bool all_pass = true;
  for (const Kernel* kernel : kernels) {
    if (kernel->traced == nullptr) {
      notice(format("%s is left out: --check-kernel is for plain kernels.", kernel->name));
      continue;
    }
    const Survey survey = survey_shapes(*kernel, block_sizes());
    print(survey, kernel->name);
    has_checked = true;
    all_pass &= survey.passed();
  }
  return has_checked && all_pass ? 0 : 1;
}

}  // namespace checking
