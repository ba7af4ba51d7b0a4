#include "src/harness/trip.h"

#include <algorithm>
#include <vector>

#include "src/common/statistics.h"

namespace harness {
namespace {

// All three matrices are on the host at once, whose free memory is not known.
constexpr std::size_t MOST_BYTES = std::size_t{2} << 30;

// Judges a C on the host, by putting it in place of the harness's own.
template <typename T>
std::int64_t count_wrong(const std::vector<T>& c, checking::Device& device,
                         checking::Matrices& matrices) {
  device.copy_in(matrices.operands().c, c.data(), c.size() * sizeof(T));
  return matrices.compare().wrong;
}

}  // namespace

std::optional<Trip> make_trips(MultiplyFromHost multiply, const KernelCode& code, int count,
                               checking::Device& device, checking::Matrices& matrices) {
  const Shape shape = matrices.shape();
  const std::size_t a_count = std::size_t{1} * shape.m * shape.lda;
  const std::size_t b_count = std::size_t{1} * shape.k * shape.ldb;
  const std::size_t c_count = std::size_t{1} * shape.m * shape.ldc;
  const std::size_t bytes = (a_count + b_count + c_count) * size_of(matrices.type());
  if (!code.is_plain() || grid_for(code.tiling, shape.m, shape.n).y > MAX_GRID_Y ||
      bytes > std::min(MOST_BYTES, device.free_bytes() / 10 * 9)) {
    return std::nullopt;
  }

  return with_type(matrices.type(), [&](auto zero) {
    using T = decltype(zero);
    const std::vector<T> a = matrices.download<T>(matrices.operands().a, a_count);
    const std::vector<T> b = matrices.download<T>(matrices.operands().b, b_count);
    std::vector<double> copy_in, kernel, copy_back;
    std::int64_t wrong = 0;
    for (int trip = 0; trip < count && wrong == 0; ++trip) {
      std::vector<T> c(c_count, checking::poison<T>(checking::Operand::c));
      const TripTimes took = multiply(code, {matrices.type(), a.data(), b.data(), c.data(), shape});
      copy_in.push_back(took.copy_in);
      kernel.push_back(took.kernel);
      copy_back.push_back(took.copy_back);
      wrong = count_wrong(c, device, matrices);
    }
    return Trip{{median(copy_in), median(kernel), median(copy_back)}, wrong};
  });
}

}  // namespace harness
