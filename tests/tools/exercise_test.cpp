#include "sandbox.hpp"
#include "support/report/signature.hpp"

namespace {

// A typical mistake, as a change to the solution, and a part of its explanation.
struct Slip {
  std::string from, to, explanation;
};

const std::string fence = "barrier(CLK_LOCAL_MEM_FENCE);";
const std::map<std::string, std::vector<Slip>> slips = {
    {"vector_add",
     {{"if (i >= n) return;", "", "no guard"},
      {"get_global_id", "get_local_id", "local id"},
      {"i >= n", "i >= n - 1", "turn away too many"},
      {"c[i] = a[i] + b[i];",
       "for (uint j = 0; j < n && j < 200; ++j) c[j] = a[j] + b[j];\nc[i] = a[i] + b[i];",
       "whole job"},
      {"c[i] =", "c[i] +=", "does not start at zero"},
      {"if (i >= n) return;\n  c[i] = a[i] + b[i];",
       "const float sum = a[i] + b[i];\nif (i < n) c[i] = sum;", "out of bounds"}}},
    {"transpose",
     {{"if (row >= rows || col >= cols) return;", "", "no guard"},
      {"col * rows + row", "col * cols + row", "swapped axes"},
      {"(0);\n  const uint row = get_global_id(1)", "(1);\n  const uint row = get_global_id(0)",
       "swapped axes"},
      {"col * rows + row", "row * cols + col", "plain copy"}}},
    {"matmul",
     {{"row >= m || col >= n", "row >= m", "no guard"},
      {"i < k;", "i < k - 1;", "one term early"},
      {"float sum", "int sum", "whole number"},
      {"b[i * n + col]", "b[col * k + i]", "rows and columns swapped"},
      {"sum +=", "sum =", "replaces the sum"}}},
    {"copy_window",
     {{"in[i]", "in[place]", "offset is left out"},
      {"place >= count", "i >= count", "turn away too many"},
      {"if (place >= count) return;", "", "no guard"},
      {"i - get_global_offset(0)", "get_local_id(0)", "local id"}}},
    {"reverse",
     {{fence, "", "missing barrier"},
      {"if (i < n) block", "if (i >= n) return;\nblock", "divergent barrier"},
      {"block[item] =", "block[i] =", "out of bounds in local memory"},
      {"if (i < n) out[i]", "if (i < n) out[item]", "local id"}}},
    {"reduce",
     {{fence, "", "missing barrier"},
      {"i < n ? in[i] : 0.0f", "in[i]", "out of bounds"},
      {"left = (left + 1) / 2", "left /= 2", "powers of two"},
      {"sums[get_group_id(0)]", "sums[item]", "local id"},
      {fence, "if (item < left) " + fence, "divergent barrier"}}},
    {"histogram",
     {{"atomic_inc(&counts[values[i]])", "++counts[values[i]]", "use an atomic"},
      {"atomic_inc(&counts[values[i]])", "counts[values[i]] = 1", "set to 1"},
      {"if (i >= n) return;", "", "no guard"},
      {"get_global_id", "get_local_id", "local id"}}},
    {"blur",
     {{"clamp(row + dy, 0, (int)rows - 1)", "row + dy", "out of bounds"},
      {"sum += in", "if (y == row + dy && x == col + dx) sum += in", "count as 0"},
      {"clamp(col + dx, 0, (int)cols - 1)", "min((uint)col + dx, cols - 1)", "wraps round"},
      {"sum / 9.0f", "sum * (1 / 9)", "integer division"},
      {"in[y * cols + x]", "in[y * rows + x]", "swapped axes"}}},
    {"prefix_sum",
     {{fence + "  // All have read.", "", "missing barrier"},
      {"= shared[item];", "= shared[item] - in[i];", "own element"},
      {"if (i < n) out", "out", "no guard"},
      {"item >= step ? shared[item - step] : 0.0f", "shared[(int)item - (int)step]",
       "out of bounds in local memory"}}},
    {"life",
     {{fence, "", "missing barrier"},
      {"neighbours = -self", "neighbours = 0", "counts itself"},
      {"= now[from_row * cols + from_col]",
       "= from_row + 1 == top + i / WIDE && from_col + 1 == left + i % WIDE ? now[from_row * cols "
       "+ from_col] : 0",
       "does not wrap"},
      {"if (row >= rows || col >= cols) return;", "", "no guard"}}},
    {"split",
     {{fence + "  // The total is there.", "", "missing barrier"},
      {"in[i] < 0", "in[i] >= 0", "come last"},
      {"if (i < n) out", "out", "no guard"},
      {"i < n && in[i]", "in[i]", "out of bounds"}}},
    {"row_sums",
     {{" + lost;", ";", "plain running total"},
      {"term - (next - sum)", "(sum + term) - next", "plain running total"},
      {"if (row >= rows) return;", "", "no guard"},
      {"get_global_id", "get_local_id", "local id"}}},
    {"tiled_matmul",
     {{fence + "  // All have read.", "", "missing barrier"},
      {"float sum = 0.0f;", "if (row >= m || col >= n) return;\nfloat sum = 0.0f;",
       "divergent barrier"},
      {"tile_b[y][x] = col < n && down < k ? b[down * n + col] : 0.0f",
       "if (col < n && down < k) tile_b[y][x] = b[down * n + col]", "never set"},
      {"row < m && across < k", "row < m", "out of bounds"},
      {"if (row < m && col < n) c", "c", "no guard"}}},
    {"resize",
     {{" + 0.5f", "", "half a pixel"},
      {"CLK_FILTER_LINEAR", "CLK_FILTER_NEAREST", "nothing blended"},
      {"CLAMP_TO_EDGE", "CLAMP", "black is blended in"},
      {"centre / (float2)(width, height)", "centre + 1", "end at 1"}}},
    {"tiled_transpose",
     {{"TILE + 1", "TILE", "bank conflict"},
      {"TILE + 1", "TILE + 2", "bank conflict"},
      {fence, "", "missing barrier"},
      {"if (left + y < cols && top + x < rows) out[(left + y) * rows + top + x] = tile[x * pitch + "
       "y]",
       "if (left + x < cols && top + y < rows) out[(left + x) * rows + top + y] = tile[y * pitch + "
       "x]",
       "not coalesced"}}},
    {"keep_positive",
     {{"atomic_inc(&kept)", "kept++", "use an atomic"},
      {"in[i] > 0", "in[i] >= 0", "too many are counted"},
      {"if (leads) kept = 0;", "", "never set"},
      {fence + "  // The room is reserved.", "", "missing barrier"}}}};

// The host programs have host_exercise_test.cpp.
Texts exercise_names(const std::string& folder = "kernels/exercises") {
  Texts names;
  for (const auto& file : fs::directory_iterator(fs::path(SOURCE_DIR) / folder / "start"))
    if (file.path().filename() != "given.hpp") names.push_back(file.path().stem());
  std::ranges::sort(names);
  return names;
}

// Undoes the wrapping of prose.
std::string in_one_line(const std::string& text) {
  std::string line;
  for (const char c : text) {
    if (!std::isspace(static_cast<unsigned char>(c)))
      line += c;
    else if (!line.ends_with(' '))
      line += ' ';
  }
  return line;
}

class EachExercise : public Sandbox, public testing::WithParamInterface<std::string> {
 protected:
  std::string file_in(const std::string& folder) const {
    return fmt::format("{}/{}/{}.cl", SOURCE_DIR, folder, GetParam());
  }
  std::string check(const std::string& file) const {
    return fmt::format("cltour-exercise check {} '{}'", GetParam(), file);
  }
  // This only saves time. Most of what PoCL spends on a context's first program goes on loading its
  // built-in functions, so one context fills its cache far sooner than a process for each file.
  void compile_for_the_grader(const Texts& files) const {
    const cl::Context context(select_device());
    for (const std::string& file : files) build_program(context, path(file), keep_signatures);
  }
};

INSTANTIATE_TEST_SUITE_P(Exercise, EachExercise, testing::ValuesIn(exercise_names()), as_test_name);

TEST_P(EachExercise, PassesRightAnswersButNotTheStartingFile) {
  const std::string start = file_in("kernels/exercises/start");
  const Texts answers = {file_in("kernels/exercises/solutions"), file_in("tests/tools/answers")};
  compile_for_the_grader({start, answers[0], answers[1]});
  expect(check(start), 1,
         GetParam() == "tiled_transpose" ? Texts{"not coalesced"}
                                         : Texts{"writes nothing", "it belongs to"});
  for (const std::string& answer : answers) {
    const auto verdict = json(check(answer));
    EXPECT_EQ(verdict["not_checked"].get<std::string>().empty(),
              has_rewriter() && is_installed("oclgrind"))
        << verdict;
  }
}

TEST_P(EachExercise, ExplainsTypicalMistakes) {
  NEEDS_OCLGRIND();
  NEEDS_REWRITER();
  const std::vector<Slip>& typical = slips.at(GetParam());
  Texts files;
  for (const Slip& slip : typical) {
    std::string source = read_source(file_in("kernels/exercises/solutions"));
    write(files.emplace_back(fmt::format("{}.cl", files.size())),
          source.replace(source.find(slip.from, source.find("kernel void")), slip.from.size(),
                         slip.to));
  }
  compile_for_the_grader(files);
  for (std::size_t i = 0; i < files.size(); ++i) {
    // PoCL would otherwise compile the kernel again for each size of group.
    const auto verdict = json(on_pocl() + "POCL_WORK_GROUP_SPECIALIZATION=0 " + check(files[i]), 1);
    EXPECT_TRUE(contains(verdict["cause"].get<std::string>(), typical[i].explanation))
        << typical[i].from << " -> " << typical[i].to << '\n'
        << verdict.dump(1);
  }
}

class Exercises : public Sandbox {
 protected:
  std::string check_add(const std::string& body, int status, const Texts& texts,
                        const std::string& last = "uint n") const {
    write("mine.cl",
          "kernel void vector_add(global const float* a, global const float* b, global float* c, " +
              last + ") {\nconst size_t i = get_global_id(0);\n" + body + "\n}\n");
    return expect(on_pocl() + "cltour-exercise check vector_add \"$PWD/mine.cl\"", status, texts);
  }
};

TEST_F(Exercises, RefuseWhatCannotBeLaunched) {
  check_add("", 1, {"signature is wrong", "parameter 4 is 'float n'"}, "float n");
  check_add("", 1, {"signature is wrong", "5 parameters"}, "uint n, uint m");
  check_add("oops", 1, {"mine.cl:3:1: error", "does not compile"});
  expect("cltour-exercise check matmul \"$SOURCE/kernels/vector_add.cl\"", 1,
         {"no kernel named 'matmul'"});
  expect("cltour-exercise check juggling mine.cl", 2, {"vector_add, copy_window"});
  expect("cltour-exercise check matmul absent.cl", 2, {"absent.cl"});
  expect(with_drivers({}) + "cltour-exercise check vector_add mine.cl", 3, {"no OpenCL device"});
  expect(
      "sed 's/void matmul/void tiled_matmul/' \"$SOURCE/kernels/matmul.cl\" > plain.cl; "
      "cltour-exercise check tiled_matmul plain.cl",
      1, {"no local memory"});
}

TEST_F(Exercises, SurviveACrashAndAnEndlessLoop) {
  check_add("c[i + ((size_t)n << 40)] = 1;", 1,
            has_rewriter() ? Texts{"past the end of `c`", "out of bounds"} : Texts{"it crashed"});
  check_add("__builtin_trap();", 1, {"it crashed", "during n = 64"});
  check_add("for (volatile uint j = n; j >= 0; --j) c[0] = j;", 1, {"time limit of 10 seconds"});
  EXPECT_EQ(sh("grep -l \"$PWD/[m]ine.cl\" /proc/[0-9]*/cmdline").out, "");
}

TEST_F(Exercises, ShowPrintfAndSayWhatWasNotChecked) {
  check_add("if (i == 0 && n == 97) printf(\"seen\\n\");\nif (i < n) c[i] = a[i] + b[i];", 0,
            {"seen"});
  const std::string output = expect(
      "mkdir bare; ln -s $(type -P ld) bare; PATH=$PWD/bare \"$BUILD/bin/cltour-exercise\" check "
      "vector_add mine.cl",
      0);
  EXPECT_TRUE(contains(in_one_line(output), "Oclgrind is not installed")) << output;
}

class CheckedExercises : public Exercises {
 protected:
  void SetUp() override {
    NEEDS_REWRITER();
    expect("mkdir bare; ln -s $(type -P ld) bare", 0);
  }
  // With no Oclgrind on the PATH. The body starts at line 3.
  nlohmann::json grade(const std::string& body, int status,
                       const std::string& program = "\"$BUILD/bin/cltour-exercise\"",
                       const std::string& options = "") const {
    write("mine.cl",
          "kernel void vector_add(global const float* a, global const float* b, global float* c, "
          "uint n) {\nconst size_t i = get_global_id(0);\n" +
              body + "\n}\n");
    return json(on_pocl() + "PATH=$PWD/bare " + program + " check vector_add mine.cl" + options,
                status);
  }
  static void expect_texts(const nlohmann::json& verdict, const Texts& texts) {
    for (const std::string& text : texts)
      EXPECT_TRUE(contains(verdict.dump(), text)) << text << '\n' << verdict.dump(1);
  }

  const std::string add = "if (i < n) c[i] = a[i] + b[i];";
};

TEST_F(CheckedExercises, ShowTheLineOfAMistakeThatOnlyTheLargestSizeMakes) {
  // The results are right at every size.
  expect_texts(grade("volatile local float few[1000];\nfew[get_group_id(0)];\n" + add, 1),
               {"for n = 100003, ", "past the end of `few`", "mine.cl:4", "index 1"});
  expect_texts(grade(add + "\nif (i == 70000) c[5] = a[5] + b[5];", 1),
               {"for n = 100003, ", "one same value", "mine.cl:4", "item 70000", "one owner"});
}

TEST_F(CheckedExercises, UseANaNOnlyToExplainAWrongResult) {
  grade("if (i < n) c[i] = sqrt(a[i] - 5);\n" + add, 0);
  expect_texts(grade("if (i < n) c[i] = sqrt(a[i] - 5);", 1),
               {"should be", "mine.cl:3", "makes a NaN"});
}

TEST_F(CheckedExercises, SayWhyTheLaunchesWereNotChecked) {
  expect("mkdir bin; cp \"$BUILD\"/bin/cltour-{exercise,check} bin; ln -s \"$BUILD\"/{lib,share} .",
         0);
  const auto verdict = grade(add, 0, "bin/cltour-exercise");
  expect_texts(verdict, {"bounds and races", "without libclang"});
  EXPECT_EQ(verdict["correct"], nullptr);

  NEEDS_OCLGRIND();  // It looks for races then.
  grade(add + "if (i == 1) c[0] = a[0] + b[0];", 0, "bin/cltour-exercise");
  expect("bin/cltour-exercise check vector_add mine.cl", 1, {"Oclgrind found", "a race"});
  // The oclgrind command takes every call before the checker sees it.
  write("mine.cl", read_source("kernels/exercises/solutions/vector_add.cl"));
  expect("CLTOUR_DEVICE= oclgrind cltour-exercise check vector_add mine.cl", 0, {"saw no call"});
}

TEST_F(CheckedExercises, DoNotSearchTheGradersOwnKernelForRaces) {
  write("mine.cl", read_source("kernels/exercises/solutions/vector_add.cl"));
  // With --result, the grader runs the kernel in its own process.
  expect("cltour-check -- cltour-exercise check vector_add mine.cl --result=r --printf=p", 0,
         {"not checked: races inside kernel cltour_poison"});
}

TEST_F(CheckedExercises, DoNotChargeTheChecksToTheTimeLimit) {
  const std::string program = "\"$BUILD/bin/cltour-exercise\"";
  // With no cache, the checked copy takes longer than this to build.
  const auto verdict = grade(add, 0, "POCL_KERNEL_CACHE=0 " + program, " --time-limit 1");
  EXPECT_FALSE(contains(verdict["not_checked"].get<std::string>(), "bounds")) << verdict;
  // The compiler removes this loop, unless each read is checked.
  expect_texts(grade(add + "for (uint j = 0; i < n && j < n; ++j) (void)+c[i];", 0, program,
                     " --time-limit 1"),
               {"the checked copy"});
}

TEST_F(Exercises, KeepTheReadersWorkAndProgress) {
  write("work/transpose.cl", "mine");
  expect("cltour-exercise init work", 0, {"kept 1"});
  EXPECT_EQ(read("work/transpose.cl"), "mine");
  EXPECT_EQ(json("cltour-exercise list")["exercises"].size(),
            exercise_names().size() + exercise_names("tools/exercise/programs").size());

  const auto solved = [&] {
    return json("cltour-exercise list --dir work")["exercises"][0]["solved"];
  };
  expect(
      "cd work; cp \"$SOURCE/tests/tools/answers/vector_add.cl\" .; cltour-exercise check "
      "vector_add",
      0);
  EXPECT_EQ(solved(), true);
  write("work/vector_add.cl", "broken since");
  EXPECT_EQ(solved(), false);

  for (const std::string shown :
       {"Hint 1 of 3", "Hint 2 of 3", "Hint 3 of 3", "solutions/blur.cl"}) {
    expect("cd work; cltour-exercise hint blur", 0, {shown});
  }
}

TEST_F(Exercises, CountTheProgressOfAFolderWithTheFirstTen) {
  // As the release with ten exercises left it.
  write("old/vector_add.cl",
        "kernel void vector_add(global float* a, global float* b, global float* c, uint n) {\n"
        "  size_t i = get_global_id(0);\n"
        "  if (i < n) c[i] = a[i] + b[i];\n"
        "}\n");
  for (const std::string mark :
       {"vector_add.solved", "vector_add.solved.3649ea0d64f1da0a", "blur.hint.1"})
    write("old/.cltour/" + mark, "");
  const std::string list = "cltour-exercise list --dir old";
  expect(list, 0, {"cltour-exercise init old"});
  expect("cltour-exercise check leak --dir old", 2, {"cltour-exercise init old"});
  expect("cltour-exercise init old", 0, {"kept 1"});
  EXPECT_TRUE(fs::exists(path("old/given.hpp")));
  const auto exercises = json(list)["exercises"];
  for (const auto& one : exercises) EXPECT_EQ(one["solved"], one["name"] == "vector_add") << one;
  expect("cltour-exercise hint blur --dir old", 0, {"Hint 2 of 3"});
}

TEST_F(Exercises, WatchChecksAtEachSaveAndMovesOn) {
  expect(R"(cltour-exercise init work; cd work; cltour-exercise watch > log &
            seen() { for i in $(seq 600); do grep -q "$1" log && return; sleep 0.1; done; }
            seen 'Edit vector_add.cl'; cp "$SOURCE/tests/tools/answers/vector_add.cl" new; mv new vector_add.cl
            seen 'Edit copy_window.cl'; kill $!; cat log)",
         0, {"WRONG", "vector_add is right", "Edit copy_window.cl"});
}

class ExerciseGrader : public Exercises {
 protected:
  // The worked solution with one change.
  std::string check_changed(const std::string& name, const std::string& from, const std::string& to,
                            const std::string& top = "") const {
    std::string source = read_source("kernels/exercises/solutions/" + name + ".cl");
    write("mine.cl",
          top + source.replace(source.find(from, source.find("kernel void")), from.size(), to));
    return "cltour-exercise check " + name + " mine.cl";
  }
};

TEST_F(ExerciseGrader, KnowsATypeByAnyName) {
  const std::string names =
      "typedef float real; typedef int count; typedef global float* floats;\n";
  for (const auto& [from, to] :
       std::vector<std::pair<std::string, std::string>>{{"const float* a", "const real* a"},
                                                        {"global float* c", "floats c"},
                                                        {"uint n", "const count n"}}) {
    expect(check_changed("vector_add", from, to, names), 0);
  }
  expect(check_changed("vector_add", "const float* a", "const count* a", names), 1,
         {"signature is wrong"});
  expect(check_changed("vector_add", "uint n", "real n", names), 1, {"signature is wrong"});
}

TEST_F(ExerciseGrader, AllowsARoundedConstantButNotAWrongOne) {
  expect(check_changed("blur", "/ 9", "* 0.111111f * 1"), 0);
  expect(check_changed("blur", "/ 9", "* 0.11f * 1"), 1, {"should be"});
}

TEST_F(ExerciseGrader, WantsTheTileUsedAndNotJustTouched) {
  expect(check_changed("tiled_transpose", "= tile[x * pitch + y]",
                       "= in[(top + x) * cols + left + y]"),
         1, {"results are right, but"});
}

TEST_F(ExerciseGrader, TriesLargeGroups) {
  for (const std::string name : {"reverse", "reduce", "prefix_sum"}) {
    expect(check_changed(name, "{", "{ if (get_local_size(0) > 200) return;"), 1,
           {"in groups of 256"});
  }
}

TEST_F(ExerciseGrader, SeesUnsetLocalMemoryThatOnlyAtomicsTouch) {
  const auto histogram = [&](const std::string& start) {
    write("mine.cl",
          R"(kernel void histogram(global const uchar* values, global uint* counts, uint n) {
        local uint own[256];
        for (uint v = get_local_id(0); v < 256; v += get_local_size(0)) )" +
              start + R"(;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (get_global_id(0) < n) atomic_add(own + values[get_global_id(0)], 1);
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint v = get_local_id(0); v < 256; v += get_local_size(0)) atomic_add(counts + v, atomic_xchg(own + v, 0));
      })");
    // Without Oclgrind only the device shows it, and a busy GPU may wipe the garbage.
    return (is_installed("oclgrind") ? "" : on_pocl()) + "cltour-exercise check histogram mine.cl";
  };
  expect(histogram("atomic_xchg(own + v, 0)"), 0);
  expect(histogram("{}"), 1, {"never set"});
}

TEST_F(ExerciseGrader, DoesNotBlameTheReaderForTheMachine) {
  const std::string solution =
      "cltour-exercise check vector_add \"$SOURCE/kernels/exercises/solutions/vector_add.cl\"";
  // The children are held up for longer than the time limit, wherever they have got to.
  expect(solution +
             " --time-limit 2 & until children=$(cat /proc/$!/task/*/children) && [[ $children ]]; "
             "do :; done; "
             "sleep 0.1; groups=$(printf -- '-%s ' $(cat /proc/$!/task/*/children)); "
             "kill -STOP -- $groups; sleep 3; kill -CONT -- $groups; wait $!",
         0, {"vector_add is right"});
  expect(on_pocl() + "POCL_CACHE_DIR=/proc " + solution, 3, {"POCL_CACHE_DIR"});
  const std::string small = on_pocl() + "POCL_MAX_WORK_GROUP_SIZE=32 ";
  expect(small + solution, is_installed("oclgrind") ? 0 : 77, {"groups of 64"});
  expect(small + check_changed("reduce", "{", "{"), 0,
         {"groups of 256", "the sizes that could be run"});
  expect(small + check_changed("reduce", "+=", "-="), 1, {"should be"});
}

}  // namespace
