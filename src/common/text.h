// What std::string lacks in C++17.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

constexpr const char* DIGITS = "0123456789";

bool starts_with(std::string_view text, std::string_view start);
bool ends_with(std::string_view text, std::string_view end);
bool contains(std::string_view text, std::string_view part);

// Whether `word` is in a list parted by spaces: is_one_of(word, "yes no").
bool is_one_of(const std::string& word, const std::string& list);

std::string trimmed(const std::string& text, const char* unwanted = " \t");
std::string lower_case(std::string text);
std::string replaced(const std::string& text, std::string_view from, std::string_view to);
std::string joined(const std::vector<std::string>& parts, const std::string& separator);

// The parts between any of the separators, without the empty ones.
std::vector<std::string> words_of(const std::string& text, const char* separators = " \t");

// Lines may end with LF, CR LF or CR.
std::vector<std::string> lines_of(const std::string& text);

// Valid UTF-8 on one line: control characters become "?", and stray bytes are dropped.
std::string printable(const std::string& text);

// Orders names as people count, whatever their case: lab2 before Lab10.
bool counts_before(const std::string& a, const std::string& b);

// Digits only. A number too long for long long gives the largest one.
std::optional<long long> whole_number(const std::string& word);

// Keeps empty parts, and gives at least one.
std::vector<std::string> split(const std::string& text, char separator);
