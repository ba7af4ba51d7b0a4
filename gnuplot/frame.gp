# What all pictures share: the words above and below, quiet axes, and a linestyle for each curve.
tiny = font(15); small = font(17); medium = font(19); large = font(30)
footnote_font = font(strlen(footnote) > 150 ? 14 : 17)
set label 1 heading at screen across(24), 1 - up(32) font large
set label 2 remark at screen across(24), 1 - up(68) font medium textcolor rgb (warning ? "#B00020" : "#444444")
set label 3 footnote at screen across(24), up(18) font footnote_font textcolor rgb "#444444"
set lmargin at screen across(format eq "png" ? 146 : 160)
set tmargin at screen 1 - up(124)
set bmargin at screen up(108)

set border 3 linewidth 1.5 linecolor rgb "#444444"
set tics nomirror out scale 0.6 textcolor rgb "black"
set grid ytics linetype 1 linewidth 1 linecolor rgb "#E4E4E4"
set errorbars 0.8
set key Left reverse samplen 2 spacing 1.25

# The two terminals draw a marker at different sizes, and an axis's title at different places.
dot = (format eq "png" ? 1.15 : 0.65) * (crowded ? 0.6 : 1)
set xlabel offset 0, (format eq "png" ? 0.35 : 0.8)
set ylabel offset (format eq "png" ? 0 : 0.4), 0
set xtics offset 0, (format eq "png" ? 0 : 0.45)
set for [i = 1:curves] style line i linecolor rgb colour_of[i] linewidth (crowded ? 1.8 : 3) \
    dashtype dashes_of[i] pointtype marker_of[i] pointsize dot
