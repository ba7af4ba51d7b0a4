// A class has many machines and few kinds of card.
#pragma once

#include "src/data/devices.h"

namespace data {

struct Machine {
  const Device* device = nullptr;
  // Its time over the median of its kind's machines that are not slow: for each curve that another
  // of them has too, at the sizes that they share, and as a mean over those curves.
  std::map<std::string, double> slowdown_by_curve{};
  double slowdown = 1;
  bool is_slow = false;

  bool is_compared() const { return !slowdown_by_curve.empty(); }
};

// One kernel and block on all of a kind's machines but the slow ones.
struct Band {
  // A point's spread is the median of their spreads, and it is noisy only if it is on all.
  Series median;
  std::vector<double> fastest, slowest;  // seconds, for each point of the median
};

struct CardKind {
  std::string id;    // that of its first machine
  std::string name;  // "Tesla T4, double"; with one machine, that one's title
  std::string card;  // "Tesla T4", whatever the settings
  std::vector<Machine> machines;
  std::vector<Band> bands;  // in the ladder's order

  // By Series::name(). Null if there is none.
  const Band* find(const std::string& series_name) const;
};

// Whether two curves say that they were timed with unlike sources of their kernel.
bool differ_in_source(const Series& a, const Series& b);

// Groups the comparable devices, in their order. Machines are of one kind if they ran the same
// GPU with the same settings, so a slice, a sweep in double and a reference sweep are each apart.
std::vector<CardKind> kinds_of(const Devices& devices);

}  // namespace data
