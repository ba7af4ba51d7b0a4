// The three element types, and the step from a run-time choice to a template argument.
#pragma once

#include <cstddef>

inline namespace product {

enum class Type { float32, float64, int32 };

// Calls action(T{}) with the C++ type that the kernels use for `type`.
template <typename Action>
decltype(auto) with_type(Type type, Action&& action) {
  if (type == Type::float32) return action(0.0F);
  if (type == Type::float64) return action(0.0);
  return action(0U);
}

constexpr const char* name_of(Type type) {
  return type == Type::float32 ? "float" : type == Type::float64 ? "double" : "int";
}

constexpr std::size_t size_of(Type type) { return type == Type::float64 ? 8 : 4; }

}  // namespace product
