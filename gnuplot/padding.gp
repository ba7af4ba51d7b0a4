# The control experiment. Curves come in pairs, unpadded and padded, and each pair has a panel.
panels = curves / 2
per_row = smaller(panels, 3)
label_tiles = 0
most_tics = 3
load views."size_axis.gp"
unset key
set tics font small
set label 4 "milliseconds" at screen across(24), 0.5 center rotate by 90
set label 5 "matrix size n" at screen 0.53, up(48) center

set multiplot layout ceil(panels / 3.0), per_row margins across(110), 1 - across(24), up(104), 1 - up(128) \
    spacing across(76), up(80)
do for [panel = 1:panels] {
    plain = 2 * panel - 1
    set label 6 title_of[plain] at graph 0.5, 1 center offset 0, 0.7
    plot for [c = plain:plain + 1] curve(c) using 1:($3 > 0.002 ? 1000 * $2 : NaN):(1000 * $2 * $3) with yerrorbars \
             pointtype 0 linecolor rgb colour_of[c], \
         curve(plain) using 1:(1000 * $2) with linespoints linewidth 2.5 \
             pointtype marker_of[plain] pointsize 0.6 * dot linecolor rgb colour_of[plain], \
         curve(plain + 1) using 1:(1000 * $2) with lines linewidth 3 linecolor rgb "black", \
         for [c = plain:plain + 1] curve(c) using 1:($4 == 1 ? 1000 * $2 : NaN) with points \
             pointtype 6 pointsize 1.8 * dot linewidth 2 linecolor rgb "black"
    unset for [tag = 1:5] label tag
}
unset multiplot
