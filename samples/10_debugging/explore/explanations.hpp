// What the command says about each mistake in lesson.cpp.
#pragma once

#include <map>
#include <string>

struct Explanation {
  std::string symptom, cause, wrong_code, right_code;
  bool leaves_pattern = true;  ///< In its output, as opposed to an error, a crash or a wrong time.
  bool may_crash = false;
};

inline const std::map<std::string, Explanation> explanations = {
    {"size-in-elements",
     {"a crash, or CL_INVALID_VALUE from a transfer",
      "A buffer's size is in bytes. This one has room for a quarter of the floats, and nothing "
      "stops the kernel from writing past it.",
      "cl::Buffer(job.context, CL_MEM_WRITE_ONLY, job.n);",
      "cl::Buffer(job.context, CL_MEM_WRITE_ONLY, job.n * sizeof(float));", false, true}},
    {"not-zeroed",
     {"sums that are right in a small test only",
      "A new buffer holds whatever was in that memory before. The kernel adds to it.", "(nothing)",
      "job.queue.enqueueFillBuffer(job.out, 0.0F, 0, job.bytes);"}},
    {"nested-vectors",
     {"zeros and absurd numbers",
      "A vector of vectors holds pointers to its rows, not the rows. The device got those "
      "pointers, and took them for floats.",
      "enqueueWriteBuffer(job.in, CL_TRUE, 0, job.bytes, rows.data());",
      "enqueueWriteBuffer(job.in, CL_TRUE, 0, job.bytes, flat.data());"}},
    {"float3-layout",
     {"a struct's fields arrive shifted",
      "On the device a float3 takes 16 bytes, not 12. The cl_ types give the host's struct the "
      "same layout.",
      "send_particles<float[3]>(job);", "send_particles<cl_float3>(job);"}},
    {"host-memory-reused",
     {"the device gets newer data than was sent",
      "A non-blocking write may read the host's memory at any moment from the call until the "
      "command has finished.",
      "staging.assign(job.n, 0); written.wait();", "written.wait(); staging.assign(job.n, 0);"}},
    {"scalar-size",
     {"CL_INVALID_ARG_SIZE",
      "setArg passes a value's bytes as they are. A size_t has 8, and the kernel's int has 4.",
      "kernel.setArg(2, std::size_t{3});", "kernel.setArg(2, cl_int{3});", false}},
    {"float-for-int",
     {"results a billion times too large",
      "setArg converts nothing, and the sizes agree, so there is no error. The bits of 3.0F, read "
      "as an int, are 1077936128.",
      "kernel.setArg(2, 3.0F);", "kernel.setArg(2, cl_int{3});"}},
    {"unset-argument",
     {"CL_INVALID_KERNEL_ARGS",
      "Every argument must be set before a launch. The error does not say which one is missing.",
      "(nothing)", "kernel.setArg(2, cl_int{3});", false}},
    {"launched-in-1d",
     {"only the first row is written",
      "In a 1-D launch, get_global_id(1) is 0 for every work-item. That is no error.",
      "launch(job, kernel, cl::NDRange(job.n));",
      "launch(job, kernel, cl::NDRange(job.cols, job.rows));"}},
    {"swapped-axes",
     {"right for square sizes only",
      "The kernel takes the column from dimension 0, so the launch is columns by rows.",
      "launch(job, kernel, cl::NDRange(job.rows, job.cols));",
      "launch(job, kernel, cl::NDRange(job.cols, job.rows));"}},
    {"offset-guard",
     {"every part but the first is missing",
      "get_global_id includes the offset, so the guard turns away the whole second launch.",
      "if (i >= count) return;", "if (i - get_global_offset(0) >= count) return;"}},
    {"clock-stopped-early",
     {"a kernel that takes no time, at any size",
      "The enqueue call returns before the kernel has run. Wait for it, or ask its event.",
      "(nothing)", "job.queue.finish();", false}}};

/// Why a run with the mistake can give the right result all the same.
inline std::string why_hidden(const std::string& mistake) {
  const std::map<std::string, std::string> reasons = {
      {"size-in-elements", "this driver let the program use the memory past the buffer"},
      {"not-zeroed", "the new buffer happened to hold zeros"},
      {"host-memory-reused", "this driver copied the data before the host changed it"},
      {"scalar-size", "this driver does not check an argument's size"},
      {"unset-argument", "this driver does not check that every argument is set"},
      {"clock-stopped-early", "the kernel had all but finished when the host stopped its clock"}};
  return reasons.contains(mistake) ? reasons.at(mistake)
                                   : "this kernel's result does not depend on what went wrong";
}
