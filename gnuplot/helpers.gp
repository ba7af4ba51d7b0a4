# What plot.gp and the views share. A curve's columns are n, the value (NaN if it is off the scale),
# its relative spread, its state (0 steady, 1 noisy, 2 off the scale), and the least and the most
# of several machines, or the value twice.
set encoding utf8
curve(i) = '$curve'.i
smaller(a, b) = a < b ? a : b
larger(a, b) = a > b ? a : b

# A round step (1, 2 or 5 times a power of ten) that cuts a span into at most `most` parts.
decade(x) = 10.0 ** floor(log10(x))
round_up(x) = decade(x) * (x <= decade(x) ? 1 : x <= 2 * decade(x) ? 2 : x <= 5 * decade(x) ? 5 : 10)
round_step(span, most) = round_up(1.0 * span / most)

# A tic's label is a format, so each % in a name is doubled.
doubled(text, at) = at ? text[1:at]."%".doubled(text[at+1:], strstrt(text[at+1:], "%")) : text
tic_text(text) = doubled(text, strstrt(text, "%"))

# Positions are in pixels. Cairo takes a font's size in points, and the SVG terminal in pixels.
width = 1280
height(unused) = larger(720, 180 + 18 * larger(curves, rows))
across(pixels) = 1.0 * pixels / width
up(pixels) = 1.0 * pixels / height(0)
font(pixels) = sprintf("Arial,%.1f", pixels * (format eq "png" ? 0.75 : 1.0))

# The rest of a plot command: bars where the spread is large enough to see, a ring on each noisy
# point, and for an off-scale point an arrow to the edge that it lies beyond. No curve after
# last_marked has either.
height_at(fraction) = log_y ? low * (1.0 * high / low) ** fraction : low + fraction * (high - low)
tail(value) = height_at(factor * value > high ? 0.93 : 0.07)
tip(value) = height_at(factor * value > high ? 0.999 : 0.001)
is_visible(value, spread) = spread > 0.002 * (log_y ? log(1.0 * high / low) : (high - low) / value)
bar_foot(value, spread) = is_visible(value, spread) ? value * larger(1 - spread, 0.01) : NaN
SPREAD_AND_NOISE = 'for [i = 1:curves] curve(i) using 1:(bar_foot(factor * $2, $3)):(0):(2 * factor * $2 * $3) \
        with vectors heads size screen 0.003, 90 fixed linewidth 1.5 linecolor rgb colour_of[i] notitle, \
    for [i = 1:last_marked] curve(i) using 1:($4 == 1 ? factor * $2 : NaN) \
        with points pointtype 6 pointsize 2.4 * dot linewidth 2 linecolor rgb "black" notitle, \
    for [i = 1:last_marked] curve(i) using 1:($4 == 2 ? tail($5) : NaN):(0):(tip($5) - tail($5)) \
        with vectors filled head linewidth 3 linecolor rgb colour_of[i] notitle'
BANDS = 'for [i = 1:curves] curve(i) using 1:(factor * $5):(factor * $6) \
    with filledcurves fillstyle transparent solid 0.3 noborder linecolor rgb colour_of[i] notitle'
