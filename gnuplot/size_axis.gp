# The axis of n, from x_low to x_high, with a line at each multiple of a tile's width.
# label_tiles asks for that width above each line; most_tics limits the numbers below.
span = x_high - x_low
if (x_high >= 8 * x_low && span > 100) {
    set xrange [x_low / 1.1:x_high * 1.1]
    set logscale x
    set xtics ()
    set for [power = 0:19] xtics add (sprintf("%d", 2 ** power) 2 ** power)
} else {
    set xrange [x_low - larger(0.6, span / 80.0):x_high + larger(0.6, span / 80.0)]
    step = 2 ** ceil(log(larger(1, 1.0 * span / most_tics)) / log(2))
    if (span > 320) { step = round_step(span, most_tics) }
    set xtics step
    if (format ne "dumb" && span <= 320) {
        # The widest tile's lines are solid, the next one's dashed, and the rest dotted.
        do for [i = 1:words(tiles)] {
            tile = int(word(tiles, i))
            if (12.5 * tile < larger(span, 1)) { continue }
            dashes = smaller(3, words(tiles) - i + 1)
            do for [n = tile * ceil(1.0 * x_low / tile):floor(x_high):tile] {
                if ((sum [wider = i + 1:words(tiles)] n % int(word(tiles, wider)) == 0) > 0) { continue }
                set arrow from n, graph 0 to n, graph 1 nohead back dashtype dashes \
                    linewidth (dashes == 1 ? 2 : 1.5) linecolor rgb "#999999"
                if (label_tiles) {
                    set label sprintf("%d × %d", n / tile, tile) at n, graph 1 center offset 0, 0.6 \
                        font small textcolor rgb "#555555"
                }
            }
        }
    }
}
