# In place of a key: each curve's name beside its end on a log axis, moved just enough to be read.
unset key
right = 1 - across(60 + 9 * widest_title)
set rmargin at screen right
gap = 16.0 / (height(0) - 232)

array place[curves]
do for [c = 1:curves] {
    place[c] = log(larger(factor * end_of[c], low) / low) / log(1.0 * high / low)
    place[c] = smaller(place[c], c > 1 ? place[c - 1] - gap : 1)
}
do for [c = curves:1:-1] {
    place[c] = larger(place[c], c < curves ? place[c + 1] + gap : 0)
    set label title_of[c] at graph 1.05, place[c] font tiny
    set arrow from first x_high, larger(factor * end_of[c], low) to graph 1.045, place[c] nohead linecolor rgb colour_of[c]
}
