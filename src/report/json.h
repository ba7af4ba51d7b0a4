// JSON that is safe inside a page's <script>.
#pragma once

#include <map>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace report {

struct Json {
  Json(const std::string& words);
  Json(const char* words) : Json(std::string(words)) {}
  template <typename Number, typename = std::enable_if_t<std::is_arithmetic_v<Number>>>
  Json(Number number) : Json(static_cast<double>(number), 6) {}
  Json(double number, int digits);
  Json(const std::vector<Json>& items);

  using Members = std::vector<std::pair<std::string, Json>>;
  static Json object(const Members& members);

  std::string text;
};
using Jsons = std::vector<Json>;

// Holds once each value that recurs: machines of a kind share their sizes, counts and sentences.
class Pool {
 public:
  Json add(const Json& value);  // gives its index
  const Jsons& values() const { return values_; }

 private:
  std::map<std::string, std::size_t> index_of_;
  Jsons values_;
};

}  // namespace report
