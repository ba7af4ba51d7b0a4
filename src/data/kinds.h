// A class has many machines and few kinds of card.
#pragma once

#include "src/data/devices.h"

namespace data {

struct Machine {
  const Device* device = nullptr;
  double slowdown = 1;  // its time over its kind's median, as a mean over its curves
  bool is_slow = false;
};

// One kernel and block on all of a kind's machines but the slow ones.
struct Band {
  // With several machines, a point's spread is theirs, and it is noisy only if it is on all.
  Series median;
  std::vector<double> fastest, slowest;  // seconds, for each point of the median
};

struct CardKind {
  std::string id;    // that of its first machine
  std::string name;  // "Tesla T4, double"; with one machine, that one's title
  std::vector<Machine> machines;
  std::vector<Band> bands;  // in the ladder's order

  // By Series::name(). Null if there is none.
  const Band* find(const std::string& series_name) const;
};

// Groups the comparable devices, in their order. Machines are of one kind if they ran the same
// GPU with the same settings, so a slice, a sweep in double and a reference sweep are each apart.
std::vector<CardKind> kinds_of(const Devices& devices);

}  // namespace data
