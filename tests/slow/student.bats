#!/usr/bin/env bats
# The student's tarball, as an ordinary user with no nvcc meets it: README, handout and notebook.
# The tests share one build, and run in order.

load ../helpers
load ../cli/build_helpers

setup_file() {
  # Not bats's own folder, which another account cannot enter.
  DESK=$(mktemp -d "/tmp/student's desk.XXXXXX")
  export DESK
  REVISION='trial' "$ROOT/scripts/student_dist.sh" "$DESK/matmul-lab-student.tar.gz"
  tar -C "$DESK" -xzf "$DESK/matmul-lab-student.tar.gz"
  lend_objects "$DESK/matmul-lab"
  ((EUID != 0)) || chown -R 65534 "$DESK"
}

teardown_file() { rm -rf "$DESK"; }

setup() { cd "$DESK/matmul-lab" || return; }

as_student() {
  local become=()
  ((EUID != 0)) || become=(setpriv --reuid=65534 --regid=65534 --clear-groups)
  "${become[@]}" env -i HOME="$DESK" PATH="$PATH" LANG=C.UTF-8 NVCC= WERROR="${WERROR:-}" "$@"
}

# blocks LANGUAGE PAGE
blocks() {
  sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/{/^\`\`\`/!p}" "$2"
}

# execute NOTEBOOK
execute() {
  run as_student jupyter-nbconvert --execute --to markdown --output executed --ExecutePreprocessor.timeout=900 "$1"
  assert_status 0
  output=$(<executed.md)
}

@test "it holds no key, solution, baseline, test or instructors' note" {
  assert_equal "$(echo homework/*.cu)" homework/matmul_kernel.cu
  assert_equal "$(tar -tzf ../*.tar.gz | grep -iE 'instructor|key|baseline|/tests/|\.bats')" ''
  run ! grep -rliE "^#+ .*(\bkey\b|rubric)" docs README.md
  run make help
  assert_contains check-homework
  refute_contains student-dist
  [[ ! -e experiments && ! -e data/reference/windows ]]
}

@test "it has seven pages, its README links each, and they name only what it has" {
  local page name
  assert_equal "$(find . -name '*.md' -not -path './build/*' | wc -l)" 7
  for page in docs/*.md; do grep -qF "($page)" README.md || fail "the README does not link $page"; done
  while read -r name; do
    grep -qE "^$name:" Makefile make/*.mk || fail "there is no target $name"
  done < <(grep -ohP '(\x60|^ *)make \K[a-z][a-z-]+(?=[\x60 ]|$)' README.md docs/*.md)
  while read -r name; do
    [[ -e $name ]] || fail "there is no $name"
  done < <(grep -ohP '\b(scripts|kernels|src|docs)/[a-z_/-]+\.[a-z]+' README.md docs/*.md kernels/yours.cu homework/*.cu)
}

@test "every link in its pages leads to one of its files" {
  local page link
  for page in README.md docs/*.md; do
    while read -r link; do
      [[ -e $(dirname "$page")/$link ]] || fail "$page links to $link"
    done < <(grep -oP '\]\(\K(?!https?:)[^)#]+' "$page")
  done
}

@test "every command that needs a GPU has its real output, or its files, in data/reference" {
  local command count=0
  while read -r command; do
    grep -qF -- "\$ $command" data/reference/runs/H100.txt || fail "the recorded runs lack: $command"
    count=$((count + 1))
  done < <(sed -n 's/^ *\(\.\/matmul[0-9].*[^ ]\) *# GPU.*/\1/p' docs/handout.md docs/lesson.md)
  ((count >= 3))
  assert_equal "$(grep -c '^Data transfer time' data/reference/runs/H100.txt)" "$(grep -c '^Product:' data/reference/runs/H100.txt)"
}

@test "the README's commands build the lab and run both checks, and give away no answer" {
  run as_student bash -ec "$(blocks sh README.md)"
  assert_status 0
  [[ -x matmul16 && ! -e plots/report.html ]]
}

@test "the handout's commands run, and draw every picture that it names" {
  skip_without gnuplot
  run as_student bash -ec "$(blocks sh docs/handout.md | grep -v '# GPU')"
  assert_status 0
  assert_contains 'Data transfer time = 0.027038 sec'
  blocks gnuplot docs/handout.md | as_student gnuplot
  local picture
  while read -r picture; do
    [[ -s $picture ]] || fail "$picture was not drawn"
  done < <(grep -oE '[A-Za-z0-9/-]+\.png' docs/handout.md | grep -v GPU.png)
}

@test "the lesson's commands run, and only the sum that stalls is wrong" {
  skip_without gnuplot
  local command
  while read -r command; do
    run as_student bash -ec "$command"
    [[ $status == 0 || $command == *20000000*'only' ]] || fail "$command"
  done < <(grep -E '^    [a-z.]' docs/lesson.md | grep -v '# GPU')
}

@test "the notebook sweeps, shows plots, checks a kernel, and saves a log that splits under its label" {
  skip_without jupyter-nbconvert gnuplot
  cd "$DESK"
  sed "s/your name/Zoë O'Neil \$(id)/" matmul-lab/lab.ipynb >lab.ipynb
  execute lab.ipynb
  assert_contains 'Overwriting kernels/yours.cu'
  assert_equal "$(grep -c '^!\[png\]' executed.md)" 2
  "$ROOT/collect_data.sh" --split ./*.log --data "$BATS_TEST_TMPDIR"
  grep -qxF "# label: Zoë O'Neil \$(id)" "$BATS_TEST_TMPDIR"/Shared.CPU-Zo-O-Neil-id-*.16
}

@test "the notebook fetches the lab from the tarball, as Safari saves it too, or from a git URL" {
  skip_without jupyter-nbconvert git
  as_student sh -c 'git init -q && git add -A && git -c user.name=course -c user.email=course@example.edu commit -qm Lab'
  local source
  gzip -dc ../matmul-lab-student.tar.gz >../from-safari.tar
  for source in ../matmul-lab-student.tar.gz ../from-safari.tar.gz "file://$DESK/matmul-lab"; do
    cd "$(as_student mktemp -d -p "$DESK")"
    # Only as far as the build, which has been tried above.
    sed "s|\\\\\"matmul-lab-student.tar.gz|\\\\\"$source|" "$ROOT/lab.ipynb" |
      python3 -c 'import json, sys; book = json.load(sys.stdin); del book["cells"][4:]; print(json.dumps(book))' >lab.ipynb
    execute lab.ipynb
    [[ -x matmul-lab/collect_data.sh ]]
  done
}

@test "a clone made with Windows' line ends has none in its scripts" {
  skip_without git
  cd "$BATS_TEST_TMPDIR"
  tar -xzf "$DESK/matmul-lab-student.tar.gz" --no-same-owner
  (cd matmul-lab && git init -q && git add -A && git -c user.name=course -c user.email=course@example.edu commit -qm Lab)
  git clone -q -c core.autocrlf=true matmul-lab windows
  run ! grep -rlI --exclude-dir=.git $'\r' windows
}
