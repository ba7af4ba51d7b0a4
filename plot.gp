# Draws every view of a folder of data files, as PNG and SVG in plots/.
#
#     gnuplot plot.gp                        all that is in data/
#     gnuplot -c plot.gp DIR                 another folder
#     gnuplot -c plot.gp DIR dumb            in the terminal
#     gnuplot -c plot.gp data K620,P400      only the devices with these words in their names
#
# To use one of the plot commands below by hand, put a data file in the place of curve(i):
#
#     plot "data/Shared.QuadroK620.16" using 1:(1000 * $2) with linespoints title "Shared/16"

# 1. gnuplot misreads some files without a word (0,12 as 0, for one), and exits 0 on a full disk.
#    So matmul-lab reads the files first. It runs this script again, with a checked copy of them
#    for each picture, and it checks the pictures before they go into plots/.
if (!exists("pictures")) {
    if (ARGC >= 9) {
        printerr "plot.gp: gnuplot drops arguments after the ninth. Join the names with commas: K620,P400"
        exit status 2
    }
    # Quotes a word for the shell, so that a folder's name stays a name.
    escaped(word, at) = at ? word[1:at-1]."'\\''".escaped(word[at+1:], strstrt(word[at+1:], "'")) : word
    quoted(word) = " '".escaped(word, strstrt(word, "'"))."'"
    arguments = quoted(ARG0)
    do for [i = 1:ARGC] { arguments = arguments.quoted(value("ARG".i)) }

    # Without the trap, gnuplot would take Ctrl-C for success. $PPID is this gnuplot.
    system "set --".arguments.'; trap "exit 130" INT; export PLOT_GP="$1" GNUPLOT="$(readlink /proc/$PPID/exe)"; \
        shift; "$(dirname -- "$(readlink -f -- "$PLOT_GP")")/scripts/plot.sh" "$@"'
    exit status GPVAL_SYSTEM_ERRNO
}

load views."helpers.gp"

do for [picture in pictures] {
    # 2. A picture has a name, a view, and curves: curve(i), with n in column 1 and seconds in
    #    column 2, and title_of[i].
    load views."defaults.gp"
    load picture

    do for [format in formats] {
        reset
        if (format eq "png") {
            set terminal pngcairo size width, height(0) noenhanced font font(21) background "white"
        }
        if (format eq "svg") {
            set terminal svg size width, height(0) dynamic noenhanced font font(21) background "white"
        }
        if (format ne "dumb") {
            set output name.".".format
            load views."frame.gp"    # the heading, and a linestyle for each curve
        }

        # 3. One card: time against size, a curve for each kernel and block.
        if (view eq "times") {
            factor = 1000
            load views."axes.gp"     # a line at each multiple of a tile; the curves' low and high
            set xlabel "matrix size n"
            set ylabel y_label
            set yrange [low:high]
            plot for [i = 1:curves] curve(i) using 1:(1000 * $2) with linespoints linestyle i title title_of[i], \
                 @SPREAD_AND_NOISE
        }

        # 4. Cards against each other: one kernel and block, a curve for each card. They may be
        #    fifty times apart, so the scale is logarithmic. In a class, a kind of card has a band.
        if (view eq "across") {
            factor = 1000
            load views."axes.gp"
            set xlabel "matrix size n"
            set ylabel "milliseconds, log scale"
            set logscale y
            set yrange [low:high]
            plot for [i = 1:curves] curve(i) using 1:(1000 * $2) with linespoints linestyle i title title_of[i], \
                 @BANDS, @SPREAD_AND_NOISE
        }

        # 5. The further views are in gnuplot/: speed, speed-up, the ranking, the model and others.
        if (view ne "times" && view ne "across") { load views.view.".gp" }
        unset output
    }
}
