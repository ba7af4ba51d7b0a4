# Too many shapes for one pair of axes: a stripe for each device, coloured by its relative time.
# An effect that all the cards share is a column.
load views."size_axis.gp"
set xlabel "matrix size n"

set yrange [curves + 0.5:0.5]
set ytics () font tiny scale 0
set for [c = 1:curves] ytics add (tic_text(title_of[c]) c)
set lmargin at screen across(40 + 9.3 * widest_title)
set rmargin at screen 1 - across(150)
unset grid
unset key

reach = smaller(20, larger(2, 100 * larger(y_high - 1, 1 - y_low)))
set cbrange [-reach:reach]
set cbtics round_step(reach, 3) format "%+g%%"
set palette defined (-1 "#0072B2", 0 "#F7F7F7", 1 "#D55E00") maxcolors 41

plot for [c = 1:curves] curve(c) using 1:(c):(x_step / 2.0):(0.46):(100 * ($5 - 1)) with boxxyerror \
         fillstyle solid noborder linecolor palette, \
     for [c = 1:curves] curve(c) using 1:($4 > 0 ? c : NaN) with points pointtype 6 pointsize dot linewidth 2 linecolor rgb "black"
