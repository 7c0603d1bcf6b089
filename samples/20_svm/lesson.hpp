#pragma once

#include <CL/opencl.hpp>

#include <filesystem>
#include <memory>
#include <span>
#include <vector>

// The tour is compiled for OpenCL 1.2, so the headers hide what 2.0 added. A later version for this
// file alone would give the cl:: classes two definitions in one program. So we declare the little
// that we need. A program that is all for 2.0 or later has no need of this part.
#ifndef CL_VERSION_2_0
constexpr cl_device_info CL_DEVICE_SVM_CAPABILITIES = 0x1053;
constexpr cl_bitfield CL_DEVICE_SVM_COARSE_GRAIN_BUFFER = 1 << 0;
constexpr cl_bitfield CL_DEVICE_SVM_FINE_GRAIN_BUFFER = 1 << 1;
constexpr cl_bitfield CL_MEM_SVM_FINE_GRAIN_BUFFER = 1 << 10;
#endif

#ifdef CLTOUR_LOADER_HAS_SVM  // CMake defines this if the calls can be linked.
constexpr bool loader_has_svm = true;
extern "C" {
void* CL_API_CALL clSVMAlloc(cl_context, cl_bitfield flags, size_t bytes, cl_uint alignment);
void CL_API_CALL clSVMFree(cl_context, void*);
cl_int CL_API_CALL clSetKernelArgSVMPointer(cl_kernel, cl_uint index, const void*);
cl_int CL_API_CALL clEnqueueSVMMap(cl_command_queue, cl_bool blocking, cl_map_flags, void*,
                                   size_t bytes, cl_uint waits, const cl_event*, cl_event*);
cl_int CL_API_CALL clEnqueueSVMUnmap(cl_command_queue, void*, cl_uint waits, const cl_event*,
                                     cl_event*);
}
#else  // Wine's loader and macOS have only 1.2. With these, the program can start and say so.
constexpr bool loader_has_svm = false;
constexpr auto clSVMAlloc = [](auto...) -> void* { return nullptr; };
constexpr auto clSVMFree = [](auto...) {};
constexpr auto clSetKernelArgSVMPointer = [](auto...) { return CL_INVALID_OPERATION; };
constexpr auto clEnqueueSVMMap = clSetKernelArgSVMPointer, clEnqueueSVMUnmap = clEnqueueSVMMap;
#endif

/// These two are also in tree.cl, member for member.
struct Node {
  Node* smaller;
  Node* larger;
  cl_uint key;
};

struct Query {
  const Node* found;
  cl_uint key;
};

enum class Grain { coarse, fine };

/// A tree, whose root is the first node, and the questions to ask of it.
struct Shared {
  cl::CommandQueue queue;
  Grain grain = Grain::coarse;
  std::shared_ptr<void> node_memory, query_memory;
  std::span<Node> nodes;
  std::span<Query> queries;
};

/// Throws an Error that says why, if the device has no shared virtual memory at all.
std::vector<Grain> grains_of(const cl::Device& device);

cl::Program build_for_svm(const cl::Context& context, const std::filesystem::path& file);

Shared share(const cl::CommandQueue& queue, Grain grain, std::size_t nodes, std::size_t queries);
void begin_host_access(const Shared& shared, cl_map_flags access);
void end_host_access(const Shared& shared);

void link_tree(std::span<Node> nodes, const std::vector<cl_uint>& keys);
void write_tree(const Shared& shared, const std::vector<cl_uint>& keys,
                const std::vector<cl_uint>& wanted);
void enqueue_search(const Shared& shared, const cl::Kernel& kernel);
std::vector<const Node*> read_answers(const Shared& shared);

/// The multiplier is odd, so no two keys are equal. It scatters them, which keeps the tree shallow.
inline std::vector<cl_uint> scattered_keys(std::size_t count) {
  std::vector<cl_uint> keys(count);
  for (std::size_t i = 0; i < count; ++i) keys[i] = static_cast<cl_uint>(i + 1) * 2654435761U;
  return keys;
}
