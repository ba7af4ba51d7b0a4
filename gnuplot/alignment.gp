# A wide sweep: a panel for each curve, and a point for each size in the colour of its alignment.
# multiple[a] runs from 32 down to 1, and a size belongs to the first that divides it.
alignments = |multiple|
is_in(a, n) = int(n) % int(multiple[a]) == 0 && (a == 1 || int(n) % int(multiple[a > 1 ? a - 1 : 1]) != 0)
# The rarer an alignment, the larger its points.
size_of(a) = dot * (a == 1 ? 1.0 : a == 2 ? 0.8 : a == 3 ? 0.6 : 0.42)

span = x_high - x_low
set xrange [x_low - span / 100.0:x_high + span / 100.0]
set xtics 2 ** ceil(log(span / 10.0) / log(2))
set grid xtics ytics
set tics font medium
set format y "%.10g"
set format x ""
set rmargin at screen 1 - across(36)
set label 4 y_label at screen across(24), 0.47 center rotate by 90
set label 5 "matrix size n" at screen 0.55, up(19) center

# The key is a row of its own, since its points must be larger than the panels' to show a colour.
unset key
left = 146
do for [a = 1:alignments] {
    set label 10 + a alignment_title[a] at screen across(left), 1 - up(102) offset 1, 0 \
        point pointtype 7 pointsize 2 * dot linecolor rgb alignment_colour[a]
    left = left + 70 + 11 * strlen(alignment_title[a])
}

panel_pixels = (height(0) - 124.0 - 62) / curves
set multiplot
do for [c = 1:curves] {
    set tmargin at screen 1 - up(124 + (c - 1) * panel_pixels)
    set bmargin at screen 1 - up(124 + c * panel_pixels - 14)
    if (c == curves) { set format x "%.10g" }
    set yrange [*:*]
    stats curve(c) using 1:2 name "SPEED" nooutput
    room = larger(0.01 * SPEED_max_y, 0.06 * (SPEED_max_y - SPEED_min_y))
    set yrange [larger(0, SPEED_min_y - room):SPEED_max_y + room]
    set ytics round_step(SPEED_max_y - SPEED_min_y + 2 * room, 3 + 3 / curves)
    set label 6 title_of[c] at graph 0.995, 0 right offset 0, 0.8 font font(24) front
    plot for [a = alignments:1:-1] curve(c) using 1:($4 == 0 && is_in(a, $1) ? $2 : NaN) \
             with points pointtype 7 pointsize size_of(a) linecolor rgb alignment_colour[a], \
         curve(c) using 1:($4 == 1 ? $2 : NaN) with points pointtype 2 pointsize 0.5 * dot linecolor rgb "black"
    unset label
}
unset multiplot
