# Made-up data files, for the tests of what reads data.
# shellcheck shell=bash

# sweep FILE [KEY=VALUE...]: a format-1 file. Its times follow n^3 from `ms` at the first size,
# times `factor`, an awk expression in n. Other keys: sizes, spread, noisy (an expression), and
# any header key.
sweep() {
  local file=$1 setting ms=1 factor=1 sizes=1596:1604 spread=0.001 noisy=0
  shift
  mkdir -p -- "${file%/*}"
  {
    echo "# format: 1"
    for setting in "$@"; do
      case ${setting%%=*} in
        ms | factor | sizes | spread | noisy) local "${setting?}" ;;
        *) printf '# %s: %s\n' "${setting%%=*}" "${setting#*=}" ;;
      esac
    done
    echo "# columns: n seconds spread samples gflops error status"
    LC_ALL=C awk -v first="${sizes%:*}" -v last="${sizes#*:}" "BEGIN {
      for (n = first; n <= last; n++)
        printf \"%d %.6e $spread 7 1 1e-07 %s\n\", n, $ms / 1000 * (n / first) ^ 3 * ($factor), ($noisy) ? \"noisy\" : \"ok\"
    }"
  } >"$file"
}

needs_german_locale() {
  [[ $(env LC_ALL=de_DE.UTF-8 locale decimal_point 2>/dev/null) == , ]] || skip "de_DE.UTF-8 is not installed"
}
