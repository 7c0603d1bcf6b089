#include "support/cli/operand_options.hpp"

#include <algorithm>
#include <utility>

#include "support/report/console.hpp"

namespace cltour {
namespace {

// `which` is "a" or "b".
ReadOptions options_for_file(const OperandOptions& given, const std::string& which,
                             const cl::Device& device) {
  ReadOptions options{
      .decimal = which == "b" && !given.decimal_of_b.empty() ? given.decimal_of_b : given.decimal,
      .header_option = "--header " + which + " (or --header both, if each file has one)",
      .max_elements = std::min<std::size_t>(
          device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>() / sizeof(float), max_extent)};
  if (!given.header.empty()) options.has_header = given.header == which || given.header == "both";
  return options;
}

void check_decimal_suits_both(const MatrixFile& a, const MatrixFile& b) {
  if (!(a.needs_decimal && b.changed_by_decimal) && !(b.needs_decimal && a.changed_by_decimal))
    return;
  throw bad_input(
      "--decimal comma is ambiguous: one file needs it, and it would change how {}, which looks "
      "like plain CSV, is read. Give --decimal for A and --decimal-b for B",
      a.changed_by_decimal ? "A" : "B");
}

void check_agrees(char flag, std::size_t given, std::size_t in_files) {
  if (given == 0 || given == in_files) return;
  throw bad_input("-{} is {}, but the files make it {}: leave -{} out", flag, given, in_files,
                  flag);
}

}  // namespace

void check_product_fits(const Shape& shape, const cl::Device& device) {
  const auto bytes = [](std::size_t rows, std::size_t cols) {
    return 4.0 * static_cast<double>(rows) * static_cast<double>(cols);
  };
  const auto [m, k, n] = shape;
  const std::string what = fmt::format("{}x{} times {}x{}", m, k, k, n);
  check_buffers_fit({bytes(m, k), bytes(k, n), bytes(m, n)}, device, what);
  if (std::max({m * k, k * n, m * n}) > max_extent) {
    throw bad_input("{} is past the limit of {} elements a matrix, which 32-bit indices set", what,
                    max_extent);
  }
}

void OperandOptions::add_shape_to(CommandLine& command_line) {
  command_line.count("-m", shape.m, "Rows of A and C");
  command_line.count("-k", shape.k, "Columns of A, rows of B");
  command_line.count("-n", shape.n, "Columns of B and C");
}

void OperandOptions::add_files_to(CommandLine& command_line) {
  command_line.input("--a", a_file, "Read A from a .npy or text file");
  command_line.input("--b", b_file, "Read B likewise");
  command_line.output("--out", out_file, "Write C as .npy, .csv, .tsv or else plain text");
  command_line.choice("--decimal", decimal, {"point", "comma"},
                      "The decimal mark, where a file could have either");
  command_line.choice("--decimal-b", decimal_of_b, {"point", "comma"}, "The same for B alone");
  command_line.choice("--header", header, {"a", "b", "both", "no"},
                      "The file in which a first row of numbers names the columns");
}

Operands OperandOptions::load(const cl::Device& device, const Shape& defaults) const {
  if (a_file.empty() != b_file.empty()) {
    throw bad_input("--a and --b go together: give both files");
  }
  if (a_file.empty()) {
    const Shape chosen{shape.m ? shape.m : defaults.m, shape.k ? shape.k : defaults.k,
                       shape.n ? shape.n : defaults.n};
    check_product_fits(chosen, device);
    return random_operands(chosen.m, chosen.k, chosen.n);
  }

  MatrixFile a = read_matrix(a_file, options_for_file(*this, "a", device));
  ReadOptions for_b = options_for_file(*this, "b", device);
  for_b.rows = a.is_vector ? a.matrix.rows : a.matrix.cols;
  MatrixFile b = read_matrix(b_file, for_b);
  if (decimal_of_b.empty()) check_decimal_suits_both(a, b);
  for (const std::string& remark : a.notes) note(fmt::format("{}: {}", a_file, remark));
  for (const std::string& remark : b.notes) note(fmt::format("{}: {}", b_file, remark));
  if (a.is_vector)
    std::swap(a.matrix.rows, a.matrix.cols);  // On the left it is a row, as in NumPy.
  Operands operands{std::move(a.matrix), std::move(b.matrix)};
  if (!b.underflow.empty()) operands.caveat = fmt::format("in {}, {}", b_file, b.underflow);
  if (!a.underflow.empty()) operands.caveat = fmt::format("in {}, {}", a_file, a.underflow);
  if (operands.a.cols != operands.b.rows) {
    throw bad_input(
        "the shapes do not match: {} is {}x{} and {} is {}x{}, but A needs as many columns as B "
        "has rows",
        a_file, operands.m(), operands.k(), b_file, operands.b.rows, operands.n());
  }
  check_agrees('m', shape.m, operands.m());
  check_agrees('k', shape.k, operands.k());
  check_agrees('n', shape.n, operands.n());
  check_product_fits({operands.m(), operands.k(), operands.n()}, device);
  return operands;
}

void OperandOptions::save(const Report& report, const Matrix& c, const Verdict& verdict) const {
  if (out_file.empty()) return;
  if (!verdict.correct)
    return note(fmt::format("{} was not written: the result is wrong", out_file));
  write_matrix(out_file, c);
  report.say("Wrote C to {}", out_file);
}

}  // namespace cltour
