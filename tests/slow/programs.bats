#!/usr/bin/env bats
# Whole programs on the emulator. Each in tests/samples/programs has NAME.expected beside it:
#
#   options WORDS   for the compiler          says REGEX    some line of the output matches
#   status N        of the build, or the run  never REGEX   no line does
#
# A line may begin "with-nvcc" or "without-nvcc". The output must name the line marked "// blamed".

load ../helpers

PROGRAMS=$ROOT/tests/samples/programs
CPU_NVCC=$ROOT/scripts/cpu-nvcc

setup_file() { "$CPU_NVCC" --version; }

setup() {
  cd "$BATS_TEST_TMPDIR" || return
  export NVCC=''
}

# check_program SETTING NAME: prints what is not as expected.
check_program() {
  local sources=("$2.cu") options=() program=$BATS_TEST_TMPDIR/$2 said status word rest wrong=''
  [[ ! -d $2 ]] || sources=("$2"/*.c*)
  read -ra options < <(sed -n 's/^options //p' "$2.expected") || true
  said=$("$CPU_NVCC" --extended-lambda "${options[@]}" "${sources[@]}" -o "$program" 2>&1 && "$program" 2>&1)
  status=$?
  while read -r word rest; do
    case $word in
      status) [[ $status == "$rest" ]] || wrong+=" status $status, not $rest;" ;;
      says) grep -Eq -- "$rest" <<<"$said" || wrong+=" nothing matches $rest;" ;;
      never) ! grep -Eq -- "$rest" <<<"$said" || wrong+=" a line matches $rest;" ;;
      options | with-nvcc | without-nvcc) ;;
      *) wrong+=" $word means nothing;" ;;
    esac
  done < <(sed "s/^$1 //" "$2.expected" && grep -Hn '// blamed' "${sources[@]}" | sed -E 's/^([^:]*):([0-9]+):.*/says (\1:|line )\2\\b/')
  [[ -z $wrong ]] || printf '%s:%s\n%s\n' "$2" "$wrong" "$said"
}

# check_programs SETTING NAME.expected...
check_programs() {
  export -f check_program
  export CPU_NVCC
  cd "$PROGRAMS" || return
  run -0 xargs -n 1 -P "$(nproc)" bash -c 'check_program "$@"' - "$1" < <(basename -s .expected "${@:2}")
  assert_equal "$output" ""
}

@test "each program gets its expected verdict with only g++" {
  check_programs without-nvcc "$PROGRAMS"/*.expected
}

@test "nvcc's judging changes no verdict but those that turn on it" {
  skip_without nvcc
  unset NVCC
  check_programs with-nvcc "$PROGRAMS"/{allocation_too_small,branch_for_the_card,check_sums_into_rubbish,dropped_by_cuda_13,extern_shared_arrays_alias,grid_rounded_down,host_variable_in_kernel,ordinary_cpp,separate_compilation,slow_needless_padding,stale_last_tile,timed_with_clock_and_no_wait,too_many_registers,uses_cublas,usual_size}.expected
}

@test "a course's Makefile works as it is, with objects, nvcc's flags and any file name" {
  cp "$PROGRAMS"/separate_compilation/* .
  # shellcheck disable=SC2016 # for make to expand
  printf '%s\n' 'run: area.o measure.o main.o near.o' '	$(NVCC) -arch=sm_75 -o $@ $^ -L/usr/local/cuda/lib64 -lcudart -lm' \
    '%.o: %.cu' '	$(NVCC) -O2 -std=c++11 -gencode arch=compute_75,code=sm_75 -I/usr/local/cuda/include -Xcompiler -Wall -MMD -dc $<' >Makefile
  # shellcheck disable=SC2016
  PATH=$ROOT/scripts:$PATH NVCC='' make --no-print-directory -e -f <(sed 's/$(NVCC)/cpu-nvcc/' Makefile)
  ./run
  grep -q '^main.o: main.cu' main.d
  grep -q 'shapes.h' main.d

  # shellcheck disable=SC2016 # the name must stay text
  local name='it'\''s $(touch ran) "mine".cu'
  cp "$PROGRAMS/host_array_given_to_kernel.cu" "$name"
  unset NVCC
  run -2 make -s -C "$ROOT" emulate FILE="$PWD/$name"
  assert_contains "$name:4: thread (0, 0)"
  [[ ! -e ran && ! -e $ROOT/ran ]]
}

@test "make emulate passes ARGS on, and says once that times are not a GPU's" {
  printf '%s\n' '#include <cstdio>' '__global__ void k(int i) { printf("%d\n", i); }' \
    'int main(int, char** words) { for (int i : {1, 2}) k<<<1, 1>>>(atoi(words[i])); cudaDeviceSynchronize(); }' |
    sed '1a #include <initializer_list>' >mine.cu
  run -0 --separate-stderr make -s -C "$ROOT" emulate NVCC= FILE="$PWD/mine.cu" ARGS='7 8'
  assert_equal "$output" $'7\n8'
  # shellcheck disable=SC2154 # run sets it
  assert_equal "$(grep -c "is a GPU's" <<<"$stderr")" 1
}

@test "CPU_NVCC_CHECK=all finds a race in a block that is not among those chosen" {
  cat >mine.cu <<'CUDA'
__global__ void busy(int* out) {
  __shared__ int word;
  int spent[1] = {};
  for (int i = 0; i < 250; ++i) spent[i % 1] += i;
  if (blockIdx.x == 777 || threadIdx.x == 0) word = threadIdx.x;
  __syncthreads();
  out[blockIdx.x * 256 + threadIdx.x] = word + spent[0];
}
int main() {
  int* out;
  cudaMalloc(&out, 4 * 256 * 4000);
  busy<<<4000, 256>>>(out);
  cudaDeviceSynchronize();
}
CUDA
  "$CPU_NVCC" mine.cu
  run -0 ./a.out
  assert_matches '^mine.cu:12: busy is checked in [0-9]+ of its 4000 blocks'
  run -1 env CPU_NVCC_CHECK=all CPU_NVCC_VERDICT=verdict ./a.out
  assert_equal "$output" ""
  run -0 cat verdict
  assert_matches $'^fault\t"mine.cu"\t5\t[0-9]+,0,0\t777,0,0\t0x[0-9a-f]+\t.*race in shared'
  run -2 env CPU_NVCC_CHECK=some ./a.out
}

@test "bad input to cpu-nvcc is named, and the source is never overwritten" {
  echo 'int main() { cudaMemCpy(0, 0, 0, cudaMemcpyDefault); }' >mine.cu
  run -1 "$CPU_NVCC" mine.cu
  assert_matches "^mine.cu:1:.*cudaMemCpy"
  run -1 "$CPU_NVCC" mine.cu -o mine.cu
  assert_contains "would be overwritten"
  run -1 "$CPU_NVCC" missing.cu
  assert_contains "missing.cu: no such file"
  run -1 "$CPU_NVCC" -Wall mine.cu
  assert_contains "-Xcompiler"
  run -3 "$CPU_NVCC" -ptx mine.cu
  iconv -t UTF-16 mine.cu >wide.cu
  run -1 "$CPU_NVCC" wide.cu
  assert_contains "save it as UTF-8"
}
