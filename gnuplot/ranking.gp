# A row for each device and a dot for each series. A curve's columns are GFLOP/s and the row.
low = x_low / 1.3
high = x_high * 1.3
set xrange [low:high]
call views."log_tics.gp" "x"
set xlabel "GFLOP/s, log scale"

row_pixels = rows > 20 ? 15 : 19
row_font = font(row_pixels)
set yrange [0.3:rows + 0.7]
set ytics () font row_font scale 0
set for [row = 1:rows] ytics add (tic_text(row_title[row]) row)
set xtics font small
set grid xtics ytics
set lmargin at screen across(40 + 0.62 * row_pixels * widest_row_title)
set tmargin at screen 1 - up(92)
set rmargin at screen 1 - across(220)
set key at screen 1 - across(212), 1 - up(92) left top

plot for [c = 1:curves] curve(c) using 1:2 with points pointtype marker_of[c] \
    pointsize (many_dots ? 1.2 : 2) * dot linewidth 2.5 linecolor rgb colour_of[c] title title_of[c]
