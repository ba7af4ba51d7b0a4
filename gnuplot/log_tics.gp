# call views."log_tics.gp" AXIS, for a log axis from low to high. gnuplot's own tics would leave
# an axis of less than a decade bare.
tics = ""
if (high < 4 * low) {
    step = round_step(high - low, 7)
    do for [i = ceil(low / step):floor(high / step)] { tics = tics.sprintf(", %g", i * step) }
} else {
    factors = high > 2000 * low ? "1" : high > 200 * low ? "1 3" : high > 12 * low ? "1 2 5" : "1 1.5 2 3 5 7"
    do for [power = floor(log10(low)):floor(log10(high))] {
        do for [factor in factors] { tics = tics.sprintf(", %g", factor * 10.0 ** power) }
    }
}
eval "set logscale ".ARG1."; set format ".ARG1." '%.10g'; set ".ARG1."tics (".tics[3:].")"
