// A series is one data file: the times of one kernel and block on one device.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace data {

// The "# key: value" lines of a data file. What the file does not say is absent.
using Header = std::map<std::string, std::string>;

// The block of a kernel that picks its own tiles.
constexpr int AUTO_BLOCK = 0;

struct Point {
  int n = 0;
  double seconds = 0;
  std::optional<double> spread, samples, error;
  bool noisy = false;

  double gflops() const { return 2.0 * n * n * n / seconds / 1e9; }
};

struct Series {
  std::string path;
  std::string device;  // the middle of the file's name, such as QuadroK620-pad32
  Header header;
  std::vector<Point> points;  // by size; never empty

  // A key's value, or "unknown". known() is false for that, for "none" and for "".
  std::string operator[](const std::string& key) const;
  bool known(const std::string& key) const;

  std::string kernel() const { return (*this)["kernel"]; }
  bool emulated() const { return (*this)["emulated"] == "yes"; }
  int block() const;            // or AUTO_BLOCK
  int pad() const;              // 1 is none
  int multiprocessors() const;  // 0 if unknown

  // "Shared/32" or "cuBLAS".
  std::string name() const;

  // Null if that size was not timed.
  const Point* at(int n) const;

  // False if the rows stop short of either end of the header's range.
  bool spans_its_range() const;

  // Of the steady points. A curve that has none is in no ranking; its noisy points' median only
  // gives a picture its scale.
  double median_gflops() const;
  bool has_steady_points() const;

  // The two kernels that the lab is about and any of the student's, but not the further rungs.
  bool is_lab_kernel() const;

  // Orders series as the kernel table does, and then by block.
  bool operator<(const Series& other) const;
};

// How many times as fast `series` is as `other`: the geometric mean over the sizes that are steady
// in both, or 0 if there is none.
double speed_ratio(const Series& series, const Series& other);

// What the gap between two points amounts to. Two sweeps of one card differ by up to 1% however
// small their spreads; single timings have been seen to differ by 20%.
constexpr double LEAST_GAP = 0.01;
constexpr double LEAST_GAP_IN_SPREADS = 3;
constexpr double LEAST_GAP_OF_SINGLE_TIMINGS = 0.25;
enum class Gap { beyond_noise, within_noise, noisy, noise_unknown };
Gap judge_gap(const Point& a, const Point& b, bool emulated);
const char* name_of(Gap gap);

// The relative spread of the ratio of two points. The emulator times one launch, and has none.
std::optional<double> ratio_spread(const Point& a, const Point& b, bool emulated);

// A noisy point at twice the time that its steady neighbours allow would flatten a picture.
enum class PointState { steady, noisy, off_scale };
PointState point_state(const Series& series, size_t index);

// 38912.4 as "38,900" and 0.12345 as "0.123".
std::string rounded(double value);

// The size of a fraction, to the digits that matter: "0.05%", "2.3%", "41%".
std::string percent(double fraction);

}  // namespace data
