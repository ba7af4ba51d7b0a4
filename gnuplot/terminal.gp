# Curves over n in the terminal, with a letter for each.
set terminal dumb size columns - 1, larger(26, curves + 10) noenhanced
set print "-"
print "\n".heading."\n".remark."\ny: ".y_label.", x: n"
most_tics = 6
load views."axes.gp"
set yrange [low:high]
set key outside right top Left reverse samplen 1
set tics nomirror scale 0

letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
letter(i) = letters[(i - 1) % 52 + 1:(i - 1) % 52 + 1]
plot for [i = 1:curves] curve(i) using 1:(factor * $2) with points pointtype letter(i) title title_of[i], \
     for [i = 1:curves] curve(i) using 1:($4 == 1 ? factor * $2 : NaN) with points pointtype "?" notitle
if (strstrt(footnote, "Ringed")) { print "?: noisy." }
