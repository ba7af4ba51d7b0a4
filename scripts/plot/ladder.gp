# Draws the benchmark's CSV: gnuplot -c scripts/plot/ladder.gp CSV FOLDER [PEAK_GFLOPS]
# It starts matmul-lab as plot.gp does.
escaped(word, at) = at ? word[1:at-1]."'\\''".escaped(word[at+1:], strstrt(word[at+1:], "'")) : word
quoted(word) = " '".escaped(word, strstrt(word, "'"))."'"
arguments = ""
do for [i = 1:ARGC] { arguments = arguments.quoted(value("ARG".i)) }

system 'trap "exit 130" INT; GNUPLOT=$(readlink /proc/$PPID/exe) \
    "$(dirname --'.quoted(ARG0).')/../matmul-lab" ladder'.arguments
exit status GPVAL_SYSTEM_ERRNO
