// A stable sort for any vector. std::stable_sort is compiled afresh for each type and comparison,
// which slows the build. This one is compiled once.
#pragma once

#include <cstddef>
#include <functional>
#include <utility>
#include <vector>

// The numbers 0 ... count - 1, sorted. Equal ones keep their order.
std::vector<std::size_t> sorted_places(std::size_t count,
                                       const std::function<bool(std::size_t, std::size_t)>& before);

template <typename T, typename Before = std::less<>>
void sort_stably(std::vector<T>& items, Before before = {}) {
  const auto comes_before = [&](std::size_t a, std::size_t b) {
    return before(items[a], items[b]);
  };
  std::vector<T> sorted;
  for (const std::size_t place : sorted_places(items.size(), comes_before))
    sorted.push_back(std::move(items[place]));
  items.swap(sorted);
}
