// Has gnuplot draw pictures with plot.gp. $GNUPLOT and $PLOT_GP can name other copies of the two.
#pragma once

#include <list>

#include "src/common/errors.h"
#include "src/common/files.h"
#include "src/common/process.h"
#include "src/plots/picture.h"

namespace plots {

struct NoGnuplot : RunError {
  using RunError::RunError;
};

// Makes the folder and tries it, so that a failure comes before the work and not after.
const std::string& check_writable(const std::string& folder);

// Draws in the background. All pictures are checked before any replaces a file in the folder.
class Drawing {
 public:
  explicit Drawing(const std::string& folder);

  void start(const Pictures& pictures);
  Pictures finish();

 private:
  std::string folder_;
  ScratchFolder work_;
  std::list<Process> gnuplots_;
  Pictures pictures_;
};

void draw_in_terminal(const Pictures& pictures);

// "Drew in plots/:" and a line for each kind of picture that was kept.
std::string list_pictures(const Pictures& pictures, const std::string& folder);

}  // namespace plots
