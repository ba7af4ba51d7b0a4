// A card computes a * b + c with one rounding, and a CPU with two. So a program that compares the
// two with == fails on a card. The rewriter turns a product that is added into product(a, b), and
// these operators then round as the card does. All is passed by value, which the tracing ignores.
#pragma once

#include <type_traits>

namespace emulator {

template <typename T>
struct Factors {
  T left, right;
};

template <typename A, typename B>
[[gnu::always_inline]] constexpr auto product(A a, B b) {
  using T = decltype(a * b);
  if constexpr (std::is_floating_point_v<T>) {
    return Factors<T>{static_cast<T>(a), static_cast<T>(b)};
  } else {
    return a * b;
  }
}

template <typename T, typename Term>
[[gnu::always_inline]] inline auto operator+(Factors<T> factors, Term term) {
  if constexpr (std::is_same_v<Term, float> && std::is_same_v<T, float>) {
    return __builtin_fmaf(factors.left, factors.right, term);
  } else if constexpr (std::is_same_v<Term, double> && std::is_same_v<T, double>) {
    return __builtin_fma(factors.left, factors.right, term);
  } else {
    return factors.left * factors.right + term;
  }
}

template <typename T, typename Term>
[[gnu::always_inline]] inline auto operator+(Term term, Factors<T> factors) {
  return factors + term;
}

template <typename T, typename Term>
[[gnu::always_inline]] inline auto operator-(Term term, Factors<T> factors) {
  return Factors<T>{-factors.left, factors.right} + term;
}

template <typename T, typename Term>
[[gnu::always_inline]] inline auto operator-(Factors<T> factors, Term term) {
  if constexpr (std::is_floating_point_v<Term>) {
    return factors + -term;
  } else {
    return factors.left * factors.right - term;
  }
}

template <typename T, typename Sum>
[[gnu::always_inline]] inline void operator+=(Sum& sum, Factors<T> factors) {
  sum = factors + sum;
}

template <typename T, typename Sum>
[[gnu::always_inline]] inline void operator-=(Sum& sum, Factors<T> factors) {
  sum = sum - factors;
}

}  // namespace emulator
