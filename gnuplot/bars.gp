# A bar for each rung of the ladder. A curve is one row, whose first column is the speed.
set xrange [0:1.05 * larger(x_high, peak)]
set xlabel unit
set format x "%.10g"
set yrange [curves + 0.6:0.4]
set ytics () scale 0
set for [c = 1:curves] ytics add (tic_text(title_of[c]) c)
set lmargin at screen across(50 + 12 * widest_title)
set rmargin at screen 1 - across(290)
set bmargin at screen up(92)
set grid xtics noytics
unset key

set for [c = 1:curves] label note[c] at graph 1.01, first c font medium
if (peak > 0) {
    set arrow from peak, graph 0 to peak, graph 1 nohead front dashtype 2 linewidth 2 linecolor rgb "#444444"
    set label "limit of the FP32 units" at peak, graph 1 center offset 0, 0.6 font small
}
plot for [c = 1:curves] curve(c) using ($1 / 2):(c):($1 / 2):(0.36) with boxxyerror \
    fillstyle solid noborder linecolor rgb colour_of[c]
