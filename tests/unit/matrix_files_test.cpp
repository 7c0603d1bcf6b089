#include <random>
#include <sstream>

#include "sandbox.hpp"
#include "support/matrix/matrix_file.hpp"
#include "support/matrix/text_cells.hpp"

namespace {

using Floats = std::vector<float>;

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
           ",run #1,run #2,\"run1 #3\"\n0,1.5,-2,3\n1,4,5,60\n",
           ",x,y,z\nid,,,\n7,1.5,-2,3\n9,4,5,60\n",
           "index,x,y,z\n0,1.5,-2,3\n1,4,5,60\n",
           "\"length\nin m\",y,z\n1.5, -2, 3\n4, 5, 60\n",
           "1.500,-2.000,3.000\n4.000,5.000,60.000\n",
           "1.5 -2 3\n4\t5\t60\n",
           "1.5,\u20132,3\n4,5,60\n",
           "1.5,\x96"
           "2,3\n4,5,60\n",
           "1.5,-2,3;\n4,5,60;\n",
           "1.5 -2 3;\n4 5 60\n",
           "1.5\u00A0-2\u00A03\n4\u00A05\u00A060\n",
           "\"a\" \"b\" \"c\"\n\"1\" 1.5 -2 3\n\"2\" 4 5 60\n",
           "a\tb\tc\nfirst\t1.5\t-2\t3\nsecond\t4\t5\t60\n",
           "2x3 matrix\n#x,y,z\n1.5,-2,3 # first\n# 7,8,9\n% 7,8,9\n4,5,60\n",
           "%matrix 2 3\n1.5 -2 3 #1st\n4 5 60 ### second\n",
           "#rows 2\nMy matrix\n1.5 -2 3\n4 5 60\n",
           "\"a, 1\",\"b \"\"2\"\"\",c\n'1.5',-2,3\n4,5,60\n",
           // Titles and spaces in GBK, Shift-JIS and Windows-1252.
           "\xC1\xD0"
           "1,\xC1\xD0"
           "2,\xC1\xD0"
           "3\n1.5,-2,3\n4,\xA1\xA1"
           "5,60\n",
           "\x95\x5C\n1.5\x81\x40-2 3\n4 5 60\n",
           "Gr\xF6\xDF"
           "e;b;c\n1,5;-2;3\xA0\n4;5;60\n",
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

TEST(TextCells, QuotesMayHoldDelimitersAndQuotes) {
  EXPECT_EQ(split_cells(R"( "a,b" ,"say ""hi""","5" wide",x"y,,"open, still)", ','),
            (Cells{"a,b", "say \"hi\"", "5\" wide", "x\"y", "", "open, still"}));
  EXPECT_EQ(split_cells("\t\"a\"\t", '\t'), (Cells{"", "a", ""}));
  EXPECT_EQ(split_cells("\"a b\"  c", ' '), (Cells{"a b", "c"}));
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
           {"\"1\",\"2\"\n\"3\",\"45", "row 2 ends inside a quote"},
           {"\"1\",\"2\"\n\"", "row 2 ends inside a quote"},
           {"\"1\" \"2\n\"3\" \"4\"\n", "row 1 ends inside a quote"},
           {"v\n1.5\n\"\"\n3\n", "row 3 has 0 columns"},
           {"1,234,567\n2,500,000\n", "row 2 is ambiguous"},
           {"1,5\n2\n", "row 2 has 1 columns"},
           {"1\n####\n3\n", "row 2, column 1"},
           {"1 2\n#### ####\n", "row 2, column 1"},
           {"1 2\n''\n", "row 2"},
           {"#SPILL!,2\n3,4\n", "row 1, column 1: '#SPILL!'"},
           {"#¡VALOR!;#N/D\n3;4\n", "row 1, column 1"},
           {"1\t#CALC!\n3\t#CALC!\n", "row 1, column 2"},
           {"1,2\n#ODD,4\n5,6\n", "row 2, column 1"},
           {"1,2\n#n/a,4\n5,6\n", "row 2, column 1"},
           {"1;2\n#VALEUR !;4\n5;6\n", "row 2, column 1"},
           {"1,2\n,\n3,4\n", "row 2 has only empty cells"},
           {"#DIV/0!\n2\n", "row 1, column 1"},
           {"####,####\n3,4\n", "row 1, column 1"},
           {"1月,2月\n1,2\n", "add --header a"},
           {"€1,€2\n3,4\n", "row 1, column 1"},
           {"<1,≈2\n3,4\n", "row 1, column 1"},
           {"１,２\n3,4\n", "row 1, column 1"},
           {"1 kg,2 kg\n3,4\n", "row 1, column 1"},
           {"x,y,3\n1,2,3,4\n", "add --header a"},
           {"R$ 5,R$ 6\n3,4\n", "row 1, column 1"},
           {"1.5 kg,\n3,4\n", "add --header a"},
           {"1,2\n#N/A,\n3,4\n", "row 2"},
           {"1,2\n#5,6\n3,4\n", "a space after its mark"},
           {"# name: A\n1\n# name: B\n2\n", "row 3"},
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

using Readings = std::vector<std::tuple<std::string, Floats, Floats>>;

TEST_F(MatrixFiles, DecimalChoosesBetweenTwoReadingsAndIsNeeded) {
  for (const auto& [text, by_point, by_comma] :
       Readings{{"1.250;2.500\n3;4\n", {1.25, 2.5, 3, 4}, {1250, 2500, 3, 4}},
                {"\"1.250\",\"2.500\"\n", {1.25, 2.5}, {1250, 2500}},
                {"1.250 -2.500\n", {1.25, -2.5}, {1250, -2500}},
                {"Prices, net\n1.250\n2.500\n", {1.25, 2.5}, {1250, 2500}},
                {"1,250;2,500\n", {1250, 2500}, {1.25, 2.5}},
                {"1,250\t2.500\n", {1250, 2.5}, {1.25, 2500}},
                {"1,5;\n3,25;\n", {1, 5, 3, 25}, {1.5, 3.25}},
                {"1,0625\n3,5\n", {1, 625, 3, 5}, {1.0625, 3.5}},
                {"1.250,5\n2.500,75\n", {1.25, 5, 2.5, 75}, {1250.5, 2500.75}},
                {"1 234\n2 000\n", {1, 234, 2, 0}, {1234, 2000}},
                {"1\u00A0234\n2\u00A0500\n", {1, 234, 2, 500}, {1234, 2500}}}) {
    EXPECT_TRUE(contains(refusal(text), "--decimal comma for")) << text;
    EXPECT_EQ(load(text, {.decimal = "point"}).matrix.values, by_point) << text;
    EXPECT_EQ(load(text, {.decimal = "comma"}).matrix.values, by_comma) << text;
  }
  EXPECT_EQ(load("x\n1,5\n2\n", {.decimal = "comma"}).matrix.values, (Floats{1.5, 2}));
}

TEST_F(MatrixFiles, HeaderChoosesBetweenTwoReadingsAndIsNeeded) {
  for (const auto& [text, kept, skipped] :
       Readings{{"0,1\n3,4\n", {0, 1, 3, 4}, {3, 4}},
                {"0,1\n0.5,1.5\n", {0, 1, 0.5, 1.5}, {0.5, 1.5}},
                {"0 1\n3 4\n", {0, 1, 3, 4}, {3, 4}},
                {"0\n7\n", {0, 7}, {7}},
                {"Title\n0,1\n3,4\n", {0, 1, 3, 4}, {3, 4}},
                {"# my data\n0 1\n3 4\n", {0, 1, 3, 4}, {3, 4}},
                {"V1 V2\n1 5 6\n2 7 8\n", {1, 5, 6, 2, 7, 8}, {5, 6, 7, 8}},
                {"x\ty\n2019\t5\t6\n", {2019, 5, 6}, {5, 6}},
                {"index,density\n1.5,2\n", {1.5, 2}, {2}},
                {",,x\n1,2,3\n", {1, 2, 3}, {3}}}) {
    EXPECT_TRUE(contains(refusal(text), "--header no. To skip it, add --header a")) << text;
    EXPECT_EQ(load(text, {.has_header = false}).matrix.values, kept) << text;
    EXPECT_EQ(load(text, {.has_header = true}).matrix.values, skipped) << text;
  }
  for (const std::string top : {"2023,2024\n", "1月,2月\n", "Sales\n2023,2024\n", "x,y\n",
                                "Run,7\nx,y\n", "# x,y\n", "t,f\n[s],[1/s]\n", ""}) {
    const std::string rows = top.empty() ? "Run 7 of 9\n1 2\n3 4\n" : top + "1,2\n3,4\n";
    EXPECT_EQ(load(rows, {.has_header = true}).matrix.values, (Floats{1, 2, 3, 4})) << rows;
  }
}

TEST_F(MatrixFiles, EachFileMayHaveItsOwnDecimalMark) {
  write("german", "1.000;2.000\n");
  write("plain", "1,5\n2,5\n");
  const std::string command = "cltour-matmul --out c.csv --a german --b plain --decimal comma";
  expect(command, 2, {"ambiguous", "--decimal-b"});
  expect(command + " --decimal-b point", 0);
  EXPECT_EQ(read("c.csv"), "5000.0,15000.0\n");
  expect(command + " --decimal-b comma", 0);
  EXPECT_EQ(read("c.csv"), "6500.0\n");
}

TEST_F(MatrixFiles, OnlyAFileWithAHeaderLosesItsFirstRow) {
  write("plain", "1,0\n0,2\n");
  write("years", "2023,2024\n1,2\n3,4\n");
  write("swap", "0,1\n1,0\n");
  write("vector", "0\n5\n");
  write("pandas", "0,1\n1,2\n3,4\n");
  for (const auto& [options, product] : std::vector<std::pair<std::string, std::string>>{
           {"--a years --b plain --header a", "1.0,4.0\n3.0,8.0\n"},
           {"--a years --b years --header both", "7.0,10.0\n15.0,22.0\n"},
           {"--a years --b pandas --header both", "7.0,10.0\n15.0,22.0\n"},
           {"--a plain --b pandas --header b", "1.0,2.0\n6.0,8.0\n"},
           {"--a years --b swap --header a", "2.0,1.0\n4.0,3.0\n"},
           {"--a swap --b pandas --header b", "3.0,4.0\n1.0,2.0\n"},
           {"--a plain --b vector", "0.0\n10.0\n"},
           {"--a plain --b years --header b", "1.0,2.0\n6.0,8.0\n"}}) {
    expect("cltour-matmul --out c.csv " + options, 0);
    EXPECT_EQ(read("c.csv"), product) << options;
  }
  expect("cltour-matmul --a plain --b pandas", 2, {"add --header b"});
  expect("cltour-matmul --a plain --b pandas --header yes", 2, {"a, b, both, no"});
}

TEST_F(MatrixFiles, ThousandsAreReadAsEachCountryWritesThem) {
  for (const std::string text :
       {"1\u00A0234,5;2\u00A0000\n3;4\n", "1\u202F234,5\t2\u202F000\n3\t4\n",
        "1 234,5;2 000\n3;4\n",
        "1\xA0"
        "234,5;2\xA0"
        "000\n3;4\n",
        "1.234,5;2.000\n3;4\n", "1\u2019234.5;2'000\n3;4\n", "\"1,234.5\",\"2,000\"\n3,4\n",
        "1\u00A0234.5 2\u00A0000\n3 4\n", "Prices\n\"1,234.5\",2000\n3,4\n"}) {
    EXPECT_EQ(load(text).matrix.values, (std::vector<float>{1234.5, 2000, 3, 4})) << text;
  }
  EXPECT_EQ(load("1.234;0.500\n").matrix.values, (Floats{1.234F, 0.5}));
}

TEST_F(MatrixFiles, SayWhereSinglePrecisionUnderflowed) {
  for (const std::string& bytes : {std::string("1,0\n1e-60,1e-999\n"),
                                   npy("<f8", "(2, 2)", raw<double>({1, 0, 1e-60, 1e-70}))}) {
    EXPECT_EQ(load(bytes).notes,
              Texts{"single precision underflowed, first at row 2, column 1: 1e-60 became 0"});
  }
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
  for (const Matrix& matrix : {Matrix{2, 1, {1.125, -INFINITY}}, Matrix{2, 2, {0, 1, 1, 0}}}) {
    write_matrix(path("c.txt"), matrix);
    EXPECT_EQ(read_matrix(path("c.txt"), {}).matrix.values, matrix.values);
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
  EXPECT_EQ(sh("ls -A | xargs").out, "a.CSV b.npy c.csv\n");
}

}  // namespace
