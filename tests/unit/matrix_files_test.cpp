#include <random>
#include <sstream>

#include "sandbox.hpp"
#include "support/matrix/matrix_file.hpp"

namespace {

class MatrixFiles : public Sandbox {
 protected:
  MatrixFile load(const std::string& contents, const ReadOptions& options = {}) const {
    write("matrix", contents);
    return read_matrix(path("matrix"), options);
  }
  std::string refusal(const std::string& contents) const {
    write("bad", contents);
    write("one.csv", "1.0\n");
    return expect("cltour-matmul --a bad --b one.csv", 2, {"bad"});
  }
};

std::string npy(const std::string& type, const std::string& shape, const std::string& data,
                bool fortran = false) {
  const std::string header = fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': {}, }}\n",
                                         type, fortran ? "True" : "False", shape);
  return std::string("\x93NUMPY\1\0", 8) + static_cast<char>(header.size()) + '\0' + header + data;
}

template <typename T>
std::string raw(const std::vector<T>& values, bool big_endian = false) {
  std::string bytes;
  for (const T& value : values) {
    std::string one(reinterpret_cast<const char*>(&value), sizeof value);
    if (big_endian) std::ranges::reverse(one);
    bytes += one;
  }
  return bytes;
}

TEST_F(MatrixFiles, TextIsReadAsProgramsSaveIt) {
  for (const std::string text : {
           "1.5,-2,3\n4,5,60\n",
           "\uFEFF1.5,-2,3\r\n4,5,60\r\n,,\r\n",
           "1,5;-2;3\n4;5;60",
           "sep=;\n1,5;-2;3\n4;5;60",
           "1,5\t-2\t3\n4\t5\t60\n",
           "\"1,5\",\"-2\",\"3\"\n\"4\",\"5\",\"60\"\n",
           "# made by savetxt\n1.500e+00 -2.000e+00 3.000e+00\n\n4.0e+00 5.0e+00 6.0e+01\n",
           "# name: A\n# type: matrix\n# rows: 2\n# columns: 3\n 1.5 -2 3\n 4 5 60\n\n\n",
           "Run 7,,\nx,y,z\n1.5,-2,3\n4,5,60\n",
           ",0,1,2\n0,1.5,-2,3\n1,4,5,60\n",
           ",x,y,z\nfirst,1.5,-2,3\nsecond,4,5,60\n",
           "0,1,2\n1.5,-2.0,3.0\n4.0,5.0,60.0\n",
       }) {
    const Matrix matrix = load(text).matrix;
    EXPECT_EQ(matrix.rows, 2U) << text;
    EXPECT_EQ(matrix.values, (std::vector<float>{1.5, -2, 3, 4, 5, 60})) << text;
  }
  EXPECT_EQ(load(std::string("\xFF\xFE"
                             "1\0\t\0"
                             "2\0\r\0\n\0",
                             12))
                .matrix.values,
            (std::vector<float>{1, 2}));
}

TEST_F(MatrixFiles, ArraysOfAnyRealTypeAndOrderAreRead) {
  for (const std::string& bytes :
       {npy("<f4", "(2, 2)", raw<float>({1, 2, 3, 4})),
        npy(">f8", "(2, 2)", raw<double>({1, 2, 3, 4}, true)),
        npy("<i8", "(2, 2)", raw<std::int64_t>({1, 3, 2, 4}), true),
        npy(">i2", "(2, 2)", raw<std::int16_t>({1, 2, 3, 4}, true)),
        npy("|u1", "(2, 2)", "\1\2\3\4"),
        npy("<f2", "(2, 2)", raw<std::uint16_t>({0x3C00, 0x4000, 0x4200, 0x4400}))}) {
    EXPECT_EQ(load(bytes).matrix.values, (std::vector<float>{1, 2, 3, 4})) << bytes;
  }
  EXPECT_EQ(load(npy("|i1", "(1,)", "\xFF")).matrix.values[0], -1);
}

TEST_F(MatrixFiles, BadOnesAreRefusedWithTheRowAndCause) {
  for (const auto& [contents, cause] : std::vector<std::pair<std::string, std::string>>{
           {"1,2,3\n4,5\n", "row 2 has 2 columns"},
           {"1,2\n3,x\n", "row 2, column 2: 'x' is not a number"},
           {"1,2o,3\n4,5,6\n", "row 1, column 2"},
           {"1,,3\n4,5,6\n", "the cell is empty"},
           {"x,y,z\n1,2,\n3,4,\n", "row 2, column 3: the cell is empty"},
           {"1e99\n", "too large"},
           {"1,234\t5,678\n", "--decimal"},
           {"0,1,2\n3,4,5\n", "--header"},
           {"", "no numbers"},
           {"PK\3\4", "compressed"},
           {npy("<f4", "(2, 2)", "short"), "truncated"},
           {npy("<c8", "(1, 1)", "12345678"), "complex"},
           {npy("|O", "(1, 1)", "12345678"), "not a real number"},
           {npy("<f4", "(1, 1, 2)", "12345678"), "3 dimensions"},
           {npy("<f4", "(2000000, 2000000)", ""), "memory limit"}}) {
    EXPECT_TRUE(contains(refusal(contents), cause)) << refusal(contents);
  }
  EXPECT_TRUE(contains(refusal("1,2\n"), "shapes do not match"));
  expect("cltour-matmul --a one.csv", 2, {"give both"});
  expect("cltour-matmul --a one.csv --b absent.csv", 2, {"absent.csv"});
}

TEST_F(MatrixFiles, AnOptionSettlesAnAmbiguousOne) {
  EXPECT_EQ(load("1,234\t5,678\n", {.decimal = "point"}).matrix.values[0], 1234);
  EXPECT_EQ(load("1,250\t5,678\n", {.decimal = "comma"}).matrix.values[0], 1.25);
  EXPECT_EQ(load("0,1,2\n3,4,5\n", {.header = "no"}).matrix.rows, 2U);
  EXPECT_EQ(load("0,1,2\n3,4,5\n", {.header = "yes"}).matrix.rows, 1U);
}

TEST_F(MatrixFiles, WhatIsWrittenReadsBackExactly) {
  std::mt19937 random(1);
  for (std::uint32_t round = 0; round < 100; ++round) {
    Matrix matrix = random_matrix(1 + random() % 5, 1 + random() % 5, round);
    for (float& value : matrix.values)
      value = std::ldexp(value, static_cast<int>(random() % 200) - 100);
    for (const char* name : {"c.NPY", "c.csv", "c.tsv", "c.txt"}) {
      write_matrix(path(name), matrix);
      const Matrix back = read_matrix(path(name), {}).matrix;
      EXPECT_EQ(back.rows, matrix.rows);
      EXPECT_EQ(back.values, matrix.values) << read(name);
    }
  }
}

TEST_F(MatrixFiles, AreMultipliedAndTheOutputIsReplacedWholeOrNotAtAll) {
  write("a.CSV", "x;y\n1;2\n3;4,5\n");
  write("b.npy", npy("<i4", "(2, 1)", raw<int>({10, 2})));
  const ProcessResult result = sh("cltour-matmul --a a.CSV --b b.npy --out c.csv");
  EXPECT_TRUE(contains(result.err, "a.CSV: skipped row 1"));
  EXPECT_EQ(read("c.csv"), "14.0\n39.0\n");

  const std::string large = "cltour-matmul -m 900 -k 1 -n 900 ";
  expect(large + "&& ulimit -f 4000 && " + large + "--out c.csv", 3, {"cannot write c.csv"});
  EXPECT_EQ(read("c.csv"), "14.0\n39.0\n");
  EXPECT_EQ(sh("ls -A | grep tmp").out, "");
}

}  // namespace
