// A picture is its words and numbers, and the name of the view in plot.gp or gnuplot/ that draws
// them.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "src/data/series.h"

namespace plots {

struct Mark {
  double x = 0;
  double y = 0;
  std::optional<double> spread = 0;  // relative to y
  data::PointState state = data::PointState::steady;
  double low = 0;  // the ends of a band, where there is one
  double high = 0;
};

struct Curve {
  std::string title;
  std::string colour;
  int marker = 0;  // gnuplot's point type
  std::vector<Mark> marks;
  bool dashed = false;
};

struct Picture {
  std::string name;     // of its files
  std::string kind;     // times, across, model...
  std::string device;   // its id, in a picture of one device
  std::string subject;  // its name, in a picture of one series
  std::string heading, remark, footnote;
  std::string view;
  std::string formats = "png svg";  // the files to keep
  std::vector<Curve> curves;

  // Variables of the view. Unless set here, x_low, x_high, y_low and y_high span the curves.
  std::map<std::string, double> numbers;
  std::map<std::string, std::string> texts;
  std::map<std::string, std::vector<std::string>> lists;
  std::string table;  // rows of numbers, as $table
};

using Pictures = std::vector<Picture>;

enum class Quantity { seconds, gflops, shape };

// In the series' own colour and marker.
Curve curve_of(const data::Series& series, Quantity quantity);

// The time of `series` over that of `base`, on the sizes that both have, in the style of `base`.
Curve ratio_curve(const data::Series& series, const data::Series& base);

// Completes a picture of curves over n, whose axis will also take in any numbers["level"].
// It is logarithmic if asked, or if the curves are far apart.
void finish_curves(Picture& picture, const std::string& y_label, bool logarithmic = false);

// "Published times: ...", if others measured them.
std::string credit_for(const data::Series& series);

// What the bars, rings and arrows on these curves mean.
std::string marks_explained(const std::vector<Curve>& curves);

const char* speed_unit(const data::Series& series);

// The picture as gnuplot's variables.
std::string script_of(const Picture& picture);

// A gnuplot string in which no character of `text` can act.
std::string gnuplot_string(const std::string& text);

}  // namespace plots
