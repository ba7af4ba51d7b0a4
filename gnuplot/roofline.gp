# Speed against arithmetic intensity. A curve is one point. No kernel can rise above `peak`, or above
# its FLOP for each byte times the bytes a second that `memory` or the L1 `cache` can give.
low = smaller(x_low, 1.0 * peak / cache) / 2
high = larger(x_high, 1.0 * peak / memory) * 2.5
call views."log_tics.gp" "x"
set xrange [low:high]
set xlabel "FLOP for each byte of global memory that the kernel asks for, log scale"
first_x = low
last_x = high

low = smaller(y_low, first_x * memory) / 1.5
high = larger(y_high, peak) * 1.8
call views."log_tics.gp" "y"
set yrange [low:high]
set ylabel "GFLOP/s, log scale"

set rmargin at screen 1 - across(230)
set key at screen 1 - across(222), 1 - up(124) left top font medium

set style arrow 1 nohead back linewidth 2.5 linecolor rgb "#444444"
set style arrow 2 nohead back linewidth 2.5 linecolor rgb "#444444" dashtype 2
set arrow from first_x, first_x * memory to 1.0 * peak / memory, peak arrowstyle 1
set arrow from first_x, first_x * cache to 1.0 * peak / cache, peak arrowstyle 2
set arrow from 1.0 * peak / cache, peak to last_x, peak arrowstyle 1
set label sprintf("FP32 units: %.0f GFLOP/s", peak) at 1.0 * peak / cache, peak offset 0, 0.6 font small
set label sprintf("L1 caches: at most %.0f GB/s", cache) at 0.3 * peak / cache, 0.3 * peak \
    right offset -2, 0.5 font small
set label sprintf("main memory: %.0f GB/s", memory) at 0.04 * peak / memory, 0.04 * peak \
    offset 1, -0.4 font small

# The library's bytes are not known, so its speed is a line.
plot for [i = 1:curves] curve(i) using 1:2 with points linestyle i pointsize 1.8 * dot title title_of[i], \
     for [i = 1:(level == level)] level with lines dashtype 3 linewidth 2 linecolor rgb "#888888" title "cuBLAS"
