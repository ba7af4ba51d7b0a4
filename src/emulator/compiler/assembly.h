// What g++ has made of one copy of a source. Its assembly says exactly what the source cannot
// without a whole compiler: which instances there are, and what each calls and uses.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace emulator::compiler {

struct Reference {
  std::string symbol;
  bool is_call;
  std::string file;  // of the source, and empty in data
  int line;
};

struct Symbol {
  bool is_function = false, is_public = false, is_writable = false, is_thread_local = false;
  long bytes = 0;
  std::optional<int> kernel_bounds;  // for a kernel: its __launch_bounds__, or 0
  std::vector<Reference> references;
};

// What to change in it.
struct Relabelling {
  std::map<std::string, std::string> names;
  std::map<std::string, int>
      guarded;  // variables that get empty space around them, and their alignment
  bool drops_constructors = false;
};

class Assembly {
 public:
  explicit Assembly(std::string text);

  // The symbol, and all that are defined here which it leads to.
  std::set<std::string> reachable_from(const std::string& symbol) const;
  std::set<std::string> reachable_from_kernels() const;

  std::string relabelled(const Relabelling& changes) const;

  std::map<std::string, Symbol> symbols;  // that it defines
  std::set<std::string> groups;           // of sections, of which the linker keeps one copy

 private:
  std::string text_;
};

// As written in C++: "void tiles::multiply<16>(float*)".
std::string demangled(const std::string& symbol);
// "tiles::multiply<16>"
std::string instance_name(const std::string& symbol);
// "tiles::multiply", and "multiply".
std::string qualified_name(const std::string& symbol);
std::string plain_name(const std::string& symbol);

}  // namespace emulator::compiler
