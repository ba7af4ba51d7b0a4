# Any other quantity over n: speed, speed-up, relative time.
load views."axes.gp"
set xlabel "matrix size n"
set ylabel y_label
set yrange [low:high]
plot for [i = 1:curves] curve(i) using 1:2 with linespoints linestyle i title title_of[i], @SPREAD_AND_NOISE
