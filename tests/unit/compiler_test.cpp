// What the emulator's compiler makes of sources, of assembly and of other compilers' messages.

#include <gtest/gtest.h>

#include <random>

#include "src/checking/reporting.h"
#include "src/common/text.h"
#include "src/emulator/compiler/assembly.h"
#include "src/emulator/compiler/messages.h"
#include "src/emulator/compiler/rewriting.h"
#include "src/product/compiler/kernel_form.h"
#include "tests/support/products.h"

namespace {

using namespace emulator::compiler;
using namespace kernel_compiler;

constexpr Copy COPIES[] = {Copy::host, Copy::traced, Copy::quick};

std::string rewritten(const std::string& source, Copy copy = Copy::traced) {
  return rewrite(Outline(source), {copy, true, true, true});
}

std::string functions_of(const std::string& source) {
  std::vector<std::string> found;
  for (const Function& function : Outline(source).functions) {
    found.push_back(function.name + ":" + "hkdb"[static_cast<int>(function.side)]);
  }
  return joined(found, " ");
}

TEST(Outline, FindsEachFunctionAndItsSideInOrdinaryCpp) {
  EXPECT_EQ(
      functions_of(
          "namespace n { template <int N = 2> __global__ void __launch_bounds__(N) k(int) {} }"
          "struct S : B<f(1)> { public: S() : a(1), b{2} {} __device__ ~S(); int x = g(1);"
          "  __host__ __device__ S& operator=(S) { return *this; } __device__ int operator()() "
          "const; };"
          "std::function<void(int)> make() { return [=] __device__ (int) {}; } enum E { A = h(1) };"
          "extern \"C\" { int main() {} }"),
      "k:k S:h ~S:d operator:b operator:d make:h :d main:h");
  EXPECT_EQ(functions_of("struct S { __device__ int f(); }; int S::f() { return 1; }"), "f:d f:b");
}

TEST(Outline, FindsTheVariablesOnTheGpu) {
  const Outline outline(
      "__device__ float (*op)(float) = f; static __constant__ Pair<1, 2> p[] = {{1}, {2}}, q;"
      "__device__ __managed__ int m; int host; __device__ int f(int parameter);");
  std::string names;
  for (const auto& [name, space] : outline.variables)
    names += name + std::to_string(static_cast<int>(space));
  EXPECT_EQ(names, "m2op0p1q1");
}

TEST(Rewriting, LeavesLiteralsAndSystemHeadersAlone) {
  const std::string untouched =
      "# 1 \"/usr/include/x.h\" 1 3\nvoid g() { asm(\"nop\"); }\n# 2 \"k.cu\" 2\n"
      "int x = f(\"__shared__ int x;\", '\"', 1'000, R\"(\" k<<<1, 1>>>(\"x\") )\", "
      "p->memcpy(1));\n";
  for (const Copy copy : COPIES) EXPECT_EQ(rewritten(untouched, copy), untouched);
}

TEST(Rewriting, TakesALaunchOfAnyExpression) {
  for (const std::string kernel :
       {"k", "::n::k<T, (2 > 1)>", "table[i]", "(*pointer)", "S<T>::template k<2>", "pick(1)"}) {
    const std::string text =
        rewritten("x; if (y) " + kernel + "<< <g, b >> 1>> >(a, 0);", Copy::host);
    EXPECT_EQ(
        replaced(text, " ", ""),
        replaced("x; if (y) ((void)::emulator::Configuration(g, b >> 1), " + kernel + "(a, 0));",
                 " ", ""));
  }
}

TEST(Rewriting, TheHostsKernelQueuesEveryParameterNamedOrNot) {
  const std::string text = rewritten(
      "__global__ void k(const Matrix, float a[][4], unsigned n, std::size_t, float (*op)(float),"
      " P<1, 2>* __restrict__ p = 0, Ts... rest) {}",
      Copy::host);
  EXPECT_TRUE(
      mentions(text, "queue(cpu_nvcc_unnamed_0, a, n, cpu_nvcc_unnamed_3, op, p, rest...)"));
  EXPECT_TRUE(
      mentions(rewritten("__global__ void k(void) {}", Copy::host), "Arguments<>::queue()"));
}

TEST(Rewriting, NamesEachSharedVariableAndRefusesAnInitializerAsNvccDoes) {
  const std::string text =
      rewritten("static __shared__ Pair<int, Box<2>> one[N > 2 ? 1 : 2],\n*two;\n");
  EXPECT_TRUE(mentions(text, "\"one\""));
  EXPECT_TRUE(mentions(text, "\"two\""));
  EXPECT_FALSE(mentions(text, "\"Box\""));
  EXPECT_TRUE(mentions(rewritten("__shared__ T tile[8] = {0};"), "static_assert(false"));
  EXPECT_FALSE(mentions(rewritten("__shared__ T sum = zero;"), "::zero"));
  EXPECT_FALSE(mentions(rewritten("__shared__ Box<N == 8> tile[N >= 8 ? 1 : 2]; int x = 0;"),
                        "static_assert"));
}

TEST(Rewriting, WatchesOnlyALocalWhoseFirstUseAddsToIt) {
  const auto is_watched = [](const std::string& body) {
    return contains(rewritten("__device__ void f() {" + body + "}"), "first_use");
  };
  for (const char* body :
       {"float s; s += 1;", "int i, s[2][2]; for (;;) { s[i][0] = s[i][0] + 1; }",
        "float4 s; s.x -= 1;"}) {
    EXPECT_TRUE(is_watched(body)) << body;
  }
  for (const char* body :
       {"float s = 0; s += 1;", "float s; s = 0; s += 1;", "float s; clear(s); s += 1;",
        "float s{}; s += 1;", "struct L { int s; void g() { s += 1; } };",
        "__shared__ int s; s += 1;", "float s; p.s += 1;"}) {
    EXPECT_FALSE(is_watched(body)) << body;
  }
}

TEST(Rewriting, FusesOnlyAProductThatIsAdded) {
  const auto body = [](const std::string& text) {
    return replaced(replaced(rewritten("__device__ void f() {" + text + "}", Copy::quick), " ", ""),
                    "::emulator::product", "P");
  };
  EXPECT_EQ(body("s += a[i * n] * b;"), "voidf(){s=s+P(a[i*n],b);}");
  EXPECT_EQ(body("c[i] -= a / x * 1.5e-3f;"), "voidf(){c[i]-=P(a/x,1.5e-3f);}");
  EXPECT_EQ(body("y = a * b + c * d - e * *f;"), "voidf(){y=P(a,b)+c*d-P(e,*f);}");
  for (const char* text : {"y = a * b;", "int i = r * n + c;", "y += a * b / c;",
                           "y = p ? a * b + c : 0;", "for (;; i += a * b);"}) {
    EXPECT_FALSE(mentions(body(text), "P("));
  }
}

TEST(Rewriting, AnyJumbleOfItsWordsKeepsItsLines) {
  const std::vector<std::string> words = words_of(
      "__shared__ extern asm memcpy __launch_bounds__ __device__ __global__ multiply_yours "
      "template operator cudaMalloc "
      "tiling_yours ( ) f( ){ [ ] { } < > <<< >>>( ; , : = += * & x y \" ' R\" /* # \n",
      " ");
  std::mt19937 random(11);
  for (int trial = 0; trial < 4000; ++trial) {
    std::string text = trial % 2 == 0 ? "" : "__global__ void f(int x) { ";
    for (int count = trial % 14; count > 0; --count) text += words[random() % words.size()] + " ";
    text += trial % 4 == 1 ? "; }" : "";
    const std::string result = rewritten(text, COPIES[trial % 3]);
    if (!contains(text, "R\"")) {  // a raw string may hold a line's end, and may be moved
      ASSERT_EQ(std::count(result.begin(), result.end(), '\n'),
                std::count(text.begin(), text.end(), '\n'))
          << text;
    }
    ASSERT_TRUE(checking::names_a_line(form_problem({"k.cu", text}, "yours"))) << text;
  }
}

TEST(Assembly, IsReadAndRelabelledByWholeNames) {
  const Assembly assembly(
      "\t.section\t.text.add,\"axG\",@progbits,add,comdat\n\t.weak\tadd\n\t.type\tadd, "
      "@function\nadd:\n\t.file 1 \"k.cu\"\n"
      "\t.loc 1 7 3\n\t/* cpu_nvcc_kernel 256 */\n\tadd\trax+4(%rip), "
      "%rax\n\tcall\tadder@PLT\n\t.size\tadd, .-add\n"
      "\t.section\t.bss.rax,\"aw\",@nobits\n\t.type\trax, @object\n\t.size\trax, "
      "8\nrax:\n\t.string \"add\"\n\t.text\n");
  const Symbol& kernel = assembly.symbols.at("add");
  EXPECT_EQ(kernel.kernel_bounds, 256);
  EXPECT_TRUE(kernel.references.back().symbol == "adder" && kernel.references.back().is_call &&
              kernel.references.back().line == 7);
  EXPECT_TRUE(assembly.symbols.at("rax").is_writable && assembly.symbols.at("rax").bytes == 8);
  EXPECT_EQ(assembly.reachable_from_kernels(), (std::set<std::string>{"add", "rax"}));
  const std::string text = assembly.relabelled({{{"add", "add.1"}, {"rax", "rax.1"}}, {}});
  for (const char* part : {"@progbits,add.1,comdat", "\nadd.1:", "\tadd\trax.1+4(%rip), %rax",
                           "adder@PLT", "\"add\""}) {
    EXPECT_TRUE(mentions(text, part));
  }
  EXPECT_EQ(instance_name("_ZN12_GLOBAL__N_11n1kIfLi16EEEvPT_"), "n::k<float, 16>");
  EXPECT_EQ(plain_name("_ZSt3minIiERKT_S2_S2_"), "min");
}

TEST(CompilerMessages, WhatTheEmulatorLacksIsToldFromAMistake) {
  const auto lack = [](const std::string& error) {
    const auto found = lack_behind("./k.cu:9:3: error: " + error);
    return found ? found->text : "";
  };
  EXPECT_TRUE(
      mentions(lack("'nvcuda::wmma' has not been declared"), "k.cu:9: the emulator lacks wmma"));
  EXPECT_TRUE(mentions(lack("'cub' has not been declared"), "libraries"));
  EXPECT_TRUE(mentions(
      lack("'cudaGraph_t' was not declared in this scope; did you mean 'cudaGraphs'?"), "graphs"));
  EXPECT_TRUE(
      mentions(lack("'cudaIpcGetMemHandle' was not declared in this scope"), "this part of CUDA"));
  EXPECT_EQ(lack("'cube' was not declared in this scope"), "");
  EXPECT_EQ(lack("'__syncthread' was not declared in this scope; did you mean '__syncthreads'?"),
            "");
  EXPECT_EQ(lack("'cudaMemCpy' was not declared in this scope; did you mean 'cudaMemcpy'?"), "");
  EXPECT_EQ(lack("expected ';' before 'wmma'"), "");
}

TEST(KernelForm, EachWrongFormGetsOneLineOnWhatToChange) {
  const std::string kernel =
      "template <typename T, int B>\n__global__ void __launch_bounds__(B, 2) multiply_yours("
      "const T* a, const T* b, T* c, int m, int n, int k, int lda, int ldb, int ldc) {}\n";
  const std::string tiling = "constexpr Tiling tiling_yours(int) { return {}; }\n";
  const auto problem = [](const std::string& text) {
    return form_problem({"k.cu", text}, "yours");
  };
  EXPECT_EQ(problem(kernel + tiling + "// k<<<1, 1>>>();"), "");
  EXPECT_TRUE(mentions(problem(kernel + tiling + "void f() { k<<<1, 1>>>(); }"),
                       "k.cu:4: drop the launcher"));
  EXPECT_TRUE(mentions(problem(kernel + "int main() {}"),
                       "k.cu:3: this is a whole program, which runs with: make emulate FILE=k.cu"));
  EXPECT_TRUE(mentions(problem(std::string("/\0/\0", 4)), "UTF-8"));
  EXPECT_TRUE(mentions(problem(kernel), "constexpr Tiling tiling_yours"));
  EXPECT_TRUE(mentions(problem(kernel + replaced(tiling, "constexpr", "")), "k.cu:3: say how"));
  for (const std::string error :
       {"no matches converting function 'multiply_yours' to type",
        "no instance of function template \"multiply_yours\" matches the required type"}) {
    const SourceFile file{"k.cu", replaced(kernel, "int m", "size_t m") + tiling};
    EXPECT_TRUE(mentions(form_problem(file, "yours", "src/product/plain_copy.cu:58: " + error),
                         "k.cu:2: declare the kernel as"));
    EXPECT_EQ(form_problem(file, "yours", "k.cu:5: " + error), "");
  }
  for (const char* cut : {", int B", ", int ldc", "template <typename T, int B>", "_yours"}) {
    EXPECT_TRUE(
        mentions(problem(replaced(kernel, cut, "") + tiling), "k.cu:2: declare the kernel as"));
  }
}

TEST(CompilerMessages, AnErrorIsShownOnceWhateverTheInstances) {
  const std::string once = "./k.cu:4:2: error: bad\n    4 | x;\n";
  EXPECT_EQ(
      brief_errors("k.cu: In instantiation of 'f<8>':\n" + once + "k.cu: In 'f<16>':\n" + once),
      "k.cu:4:2: error: bad\n    4 | x;\n");
  EXPECT_EQ(first_error("k.cu(3): warning: w\n./k.cu(7): error: no f(int)\n"), "k.cu:7: no f(int)");
}

TEST(CompilerMessages, AnErrorInTheHarnessIsShownOnlyIfItIsTheFirst) {
  const std::string own = "k.cu:4:2: error: bad\n";
  const std::string harness = "src/product/plain_copy.cu:39:1: error: worse\n";
  EXPECT_EQ(brief_errors(own + harness, HARNESS), own);
  EXPECT_EQ(brief_errors(harness, HARNESS), harness);
}

TEST(CompilerMessages, AWarningIsShownOnceWhateverTheInstances) {
  const std::string once = "k.cu:9:7: warning: unused variable 'x'\n    9 | int x;\n";
  const std::string instance =
      "./k.cu: In instantiation of 'f':\nsrc/copy.cu:58:12:   required from here\n./" + once;
  EXPECT_EQ(brief_warnings("In file included from src/copy.cu:36:\n" + instance + instance), once);
  EXPECT_EQ(brief_warnings("as: something else\n"), "as: something else\n");
}

TEST(KernelText, IsReadAsEditorsSaveIt) {
  const std::string text = "#include <mma.h>\n # include \"cuda_fp16.h\"\n#if __CUDA_ARCH__>=800\n";
  for (const std::string& saved : {text, "\xEF\xBB\xBF" + replaced(text, "\n", "\r\n")}) {
    EXPECT_EQ(joined(library_headers({{"k.cu", saved}}), " "), "mma.h cuda_fp16.h");
    EXPECT_TRUE(
        mentions(branch_by_card({{"k.cu", saved}}, 90).value().text, "k.cu:3: cards differ"));
  }
  EXPECT_FALSE(
      branch_by_card({{"k.cu", "#if 800 // not __CUDA_ARCH__\n#ifdef __CUDA_ARCH__\n"}}, 90));
}

}  // namespace
