#include "src/report/json.h"

#include <cmath>

#include "src/common/format.h"
#include "src/common/text.h"

namespace report {

Json::Json(const std::string& words) : text("\"") {
  for (const char letter : printable(words)) {
    const bool could_end_it = letter == '"' || letter == '\\' || letter == '<';
    if (could_end_it) {
      text += format("\\u%04x", letter);
    } else {
      text += letter;
    }
  }
  text += '"';
}

Json::Json(double number, int digits)
    : text(std::isfinite(number) ? format("%.*g", digits, number) : "null") {}

Json::Json(const Jsons& items) : text("[") {
  for (const Json& item : items) text += (text.size() > 1 ? "," : "") + item.text;
  text += ']';
}

Json Json::object(const Members& members) {
  std::vector<std::string> parts;
  for (const auto& [key, value] : members) parts.push_back(Json(key).text + ':' + value.text);
  Json json(0.0);
  json.text = '{' + joined(parts, ",") + '}';
  return json;
}

Json Pool::add(const Json& value) {
  const auto [entry, is_new] = index_of_.try_emplace(value.text, values_.size());
  if (is_new) values_.push_back(value);
  return {static_cast<double>(entry->second), 10};
}

}  // namespace report
