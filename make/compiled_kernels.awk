# Turns the output of `ptxas -v` into the C++ function compiled_kernels().

function number_before(unit) {
  return match($0, "[0-9]+ " unit) ? substr($0, RSTART, RLENGTH) + 0 : 0
}

BEGIN {
  types["f"] = "float32"
  types["d"] = "float64"
  types["j"] = "int32"
  print "#include \"src/explain/compiled_kernels.h\""
  print "std::vector<CompiledKernel> compiled_kernels() { return {"
}

# In a mangled name, multiply_naive<float, 16> is multiply_naiveIfLi16E.
/Compiling entry function/ {
  entry = ""
  if (!match($0, /multiply_[A-Za-z0-9_]+I[fdj]Li[0-9]+E/)) next
  function_name = substr($0, RSTART, RLENGTH)
  match(function_name, /I[fdj]Li[0-9]+E$/)
  name = substr(function_name, length("multiply_") + 1, RSTART - length("multiply_") - 1)
  type = types[substr(function_name, RSTART + 1, 1)]
  block = substr(function_name, RSTART + 4, RLENGTH - 5)
  capability = $NF
  gsub(/[^0-9]/, "", capability)
  entry = sprintf("\"%s\", Type::%s, %d, %d", name, type, block, capability)
}

/Used [0-9]+ registers/ && entry != "" {
  printf "{%s, {%d, %d}},\n", entry, number_before("registers"), number_before("bytes smem")
}

END { print "}; }" }
