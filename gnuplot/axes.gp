# Around curves over n: both axes, the key and the level. Gives `low` and `high` for the y range.
load views."size_axis.gp"

if (log_y) {
    room = larger(1.01, (1.0 * y_high / y_low) ** 0.05)
    low = factor * y_low / room
    high = factor * y_high * room
    call views."log_tics.gp" "y"
} else {
    room = larger(0.01 * y_high, 0.05 * (y_high - y_low))
    low = factor * (y_low - room)
    high = factor * (y_high + room)
}

if (format ne "dumb" && crowded) { load views."end_labels.gp" }
if (format ne "dumb" && !crowded) {
    key_pixels = widest_title > 16 || curves > 16 ? 17 : 21
    right = 1 - across(104 + 0.6 * key_pixels * larger(widest_title, 6))
    set rmargin at screen right
    key_font = font(key_pixels)
    set key at screen right + across(8), 1 - up(124) left top font key_font
}
if (format ne "dumb" && level == level) {
    set arrow from graph 0, first level to graph 1, first level nohead back linewidth 2 linecolor rgb "#444444"
    set label level_label at graph 0.01, first level offset 0, 0.5 font small front
}
