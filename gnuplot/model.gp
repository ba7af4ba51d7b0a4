# One fit in three panels. $table's columns are n, measured, predicted, the point's state (0 steady,
# 1 noisy, 2 off the scale), and the seconds of each cause.
causes = |cause_title|
colour = colour_of[1]
on_scale(value) = $4 < 2 ? value : NaN
cause_colour(i) = word("#332288 #DDCC77 #882255 #44AA99 #CC6677 #88CCEE #117733 #999933", (i - 2) % 8 + 1)
# The first cause is the work that any launch must do. Drawn, it would squash the others.
share_up_to(last) = 100 * (sum [i = 2:last] column(4 + i)) / $3
residual(unused) = 100 * ($3 / $2 - 1)

stats $table using (on_scale(1000 * $2)) name "TIME" nooutput
stats $table using (on_scale(abs(residual(0)))) name "ERROR" nooutput
stats $table using (share_up_to(causes)) name "SHARE" nooutput

load views."size_axis.gp"
set rmargin at screen 1 - across(290)
set tics font small
set format x ""
set multiplot

set bmargin at screen up(396)
set ytics round_step(larger(TIME_max - TIME_min, 0.01 * TIME_max), 6)
set ylabel "milliseconds" font medium
set key at screen 1 - across(282), 1 - up(124) left top font medium
plot $table using 1:(on_scale(1000 * $2)) with points pointtype marker_of[1] pointsize 1.2 * dot linewidth 2.5 \
         linecolor rgb colour title "measured", \
     $table using 1:(1000 * $3) with lines linewidth 2.5 linecolor rgb "black" title "predicted", \
     $table using 1:($4 == 1 ? 1000 * $2 : NaN) with points pointtype 6 pointsize 2.4 * dot linewidth 2 \
         linecolor rgb "black" notitle
unset label

reach = round_up(larger(ERROR_max, 0.5))
set tmargin at screen up(374)
set bmargin at screen up(292)
set yrange [-reach:reach]
set ytics reach format "%+g%%"
set ylabel "residual"
set key at screen 1 - across(282), up(374)
plot $table using 1:(on_scale(residual(0))) with impulses linewidth 6 linecolor rgb colour title "predicted - measured"

set tmargin at screen up(266)
set bmargin at screen up(76)
top = larger(1, 1.05 * SHARE_max)
set yrange [0:top]
set ytics round_step(top, 5) format "%g%%"
set ylabel "share of time"
set format x "%.10g"
set label "matrix size n" at graph 0.5, screen up(18) center font medium
set key at screen 1 - across(282), up(266) spacing 1.1
set label "the rest: ".cause_title[1] at screen 1 - across(270), up(82) font medium
set boxwidth 0.9 relative
# Tallest first, so that each lower layer is painted over the one above it.
plot for [c = causes:2:-1] $table using 1:(share_up_to(c)) with boxes fillstyle solid noborder \
    linecolor rgb cause_colour(c) title cause_title[c]
unset multiplot
