// Lesson 14: a prefix sum of any length, and two things that can be done with one.
#include "lesson.hpp"

#include "cltour/devices.hpp"
#include "cltour/program.hpp"

// Here and below, a type in a comment is a copy from lesson.hpp.
// struct Scanner { cl::CommandQueue queue; cl::Program program; std::size_t group;
//                  std::vector<cl::Buffer> sums; };

constexpr cl_uint digit_bits = 4, digits = 1 << digit_bits;  // As in uses.cl.

// Local memory with so many numbers for each item of a group.
static cl::LocalSpaceArg local_numbers(const Scanner& scanner, std::size_t each) {
  return cl::Local(scanner.group * each * sizeof(cl_uint));
}

// A group takes a block of per_item numbers for each of its items: 9, as lesson.hpp has it.
Scanner make_scanner(const cl::CommandQueue& queue, const std::string& folder,
                     const std::string& options) {
  // uses.cl includes prefix_sum.cl.
  const cl::Program program =
      cltour::build_program(queue.getInfo<CL_QUEUE_CONTEXT>(), folder + "/uses.cl",
                            "-D PER_ITEM=" + std::to_string(per_item) + " " + options);
  // This kernel needs the most, of registers and of local memory.
  const cl::Device device = queue.getInfo<CL_QUEUE_DEVICE>();
  Scanner scanner{
      queue, program,
      cltour::fitting_group(cltour::make_kernel(program, "move_by_digit"), device, 256)[0]};
  while (local_numbers(scanner, per_item + digits + 3).size_ >
         device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>())
    scanner.group /= 2;
  return scanner;
}

static std::size_t parts(std::size_t size, std::size_t part) {
  return (size + part - 1) / part;
}

static cl::Buffer buffer_for(const Scanner& scanner, std::size_t count) {
  return {scanner.queue.getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_READ_WRITE, count * sizeof(cl_uint)};
}

// Launches so many groups of one of the program's kernels.
template <typename... Values>
static void launch(const Scanner& scanner, const char* name, std::size_t groups,
                   const Values&... arguments) {
  cl::Kernel kernel = cltour::make_kernel(scanner.program, name);
  cltour::set_args(kernel, arguments...);
  scanner.queue.enqueueNDRangeKernel(kernel, cl::NullRange, groups * scanner.group, scanner.group);
}

// Each group scans its own block, and writes the block's sum. Those sums need a scan themselves,
// which is the same job, only thousands of times smaller. So this function calls itself.
void enqueue_scan(Scanner& scanner, const cl::Buffer& numbers, std::size_t count,
                  std::size_t level) {
  const std::size_t blocks = parts(count, scanner.group * per_item);
  // Making a buffer can take longer than a launch, so each level keeps its own for the next scan.
  if (level == scanner.sums.size()) scanner.sums.push_back(buffer_for(scanner, blocks));
  if (scanner.sums[level].getInfo<CL_MEM_SIZE>() < blocks * sizeof(cl_uint))
    scanner.sums[level] = buffer_for(scanner, blocks);
  const cl::Buffer sums = scanner.sums[level];

  const auto n = static_cast<cl_uint>(count);
  const cl::LocalSpaceArg shared = local_numbers(scanner, per_item + 1);
  launch(scanner, "scan_blocks", blocks, numbers, n, sums, shared);
  if (blocks == 1) return;
  enqueue_scan(scanner, sums, blocks, level + 1);
  launch(scanner, "add_earlier_blocks", blocks, numbers, n, sums);
}

// A number's new place is how many were kept before it: a scan of flags that are 0 or 1.
std::size_t keep_in_order(Scanner& scanner, const cl::Buffer& numbers, std::size_t count,
                          const cl::Buffer& kept) {
  const cl::Buffer places = buffer_for(scanner, count + 1);
  const std::size_t groups = parts(count + 1, scanner.group);
  const auto n = static_cast<cl_uint>(count);
  launch(scanner, "flag_kept", groups, numbers, n, places);
  enqueue_scan(scanner, places, count + 1);
  launch(scanner, "move_kept", groups, numbers, n, places, kept);

  cl_uint total = 0;
  scanner.queue.enqueueReadBuffer(places, CL_TRUE, count * sizeof(cl_uint), sizeof total, &total);
  return total;
}

// The lowest digit comes first. Each later pass keeps ties in their order, and so keeps the work of
// the earlier ones. As in lesson 13 two buffers swap, an even number of times.
void enqueue_sort(Scanner& scanner, const cl::Buffer& keys, std::size_t count, cl_uint bits) {
  const std::size_t groups = parts(count, scanner.group * per_item);
  const std::size_t counts = digits * groups;  // For each digit and each group.
  const cl::LocalSpaceArg shared = local_numbers(scanner, 1),
                          sorted = local_numbers(scanner, per_item),
                          table = local_numbers(scanner, digits + 1);
  const cl::Buffer places = buffer_for(scanner, counts);
  cl::Buffer from = keys, to = buffer_for(scanner, count);
  const auto n = static_cast<cl_uint>(count);
  for (cl_uint shift = 0; shift < bits; shift += digit_bits) {
    launch(scanner, "count_digits", groups, from, n, shift, places);
    enqueue_scan(scanner, places, counts);
    launch(scanner, "move_by_digit", groups, from, n, shift, places, to, shared, sorted, table);
    std::swap(from, to);
  }
}
