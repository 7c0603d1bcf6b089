// Lesson 20: the host builds a tree out of pointers, and the device follows those same pointers.

// The tour targets OpenCL 1.2, which hides the later calls. This file asks the C header for 2.0.
// CLHPP's own target stays, since the cl:: classes must be the same in every file of a program.
#undef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 200

#include "lesson.hpp"

#include <string>

#include "cltour/devices.hpp"
#include "cltour/errors.hpp"
#include "cltour/program.hpp"

#ifdef CLTOUR_LOADER_HAS_SVM  // CMake defines this if the calls of 2.0 can be linked.

namespace {

// CLHPP, set to OpenCL 1.2, has no wrappers for these calls, so we check their codes ourselves.
void check(cl_int status, const char* call) {
  if (status != CL_SUCCESS) throw cl::Error(status, call);
}

cltour::Error no_svm(const std::string& reason) {
  return {cltour::Failure::unsupported, "there is no shared virtual memory, because " + reason};
}

// Here and below, a type in a comment is a copy from lesson.hpp.
// enum class Grain { coarse, fine };

// The memory is freed when the last copy of the result has gone.
std::shared_ptr<void> allocate(const cl::CommandQueue& queue, Grain grain, std::size_t bytes) {
  const cl::Context context = queue.getInfo<CL_QUEUE_CONTEXT>();
  const cl_bitfield flags =
      CL_MEM_READ_WRITE | (grain == Grain::fine ? CL_MEM_SVM_FINE_GRAIN_BUFFER : 0);
  void* memory = clSVMAlloc(context(), flags, bytes, 0);
  if (!memory) throw cl::Error(CL_MEM_OBJECT_ALLOCATION_FAILURE, "clSVMAlloc");  // It has no code.
  return {memory, [context, queue](void* pointer) {
            clFinish(queue());  // Unlike a buffer's release, clSVMFree waits for nothing.
            clSVMFree(context(), pointer);
          }};
}

}  // namespace

// To ask for an optional feature, go step by step: each answer says whether the next question may
// be put at all.
std::vector<Grain> grains_of(const cl::Device& device) {
  const std::string name = cltour::device_name(device);
  const std::string version = device.getInfo<CL_DEVICE_VERSION>();
  if (version.starts_with("OpenCL 1.")) throw no_svm(name + " has only " + version);

  // The version is not enough: 2.0 required the feature, and 3.0 made it optional.
  cl_bitfield capabilities = 0;
  device.getInfo(CL_DEVICE_SVM_CAPABILITIES, &capabilities);
  if (!(capabilities & CL_DEVICE_SVM_COARSE_GRAIN_BUFFER)) throw no_svm(name + " leaves it out");
  if (device.getInfo<CL_DEVICE_ADDRESS_BITS>() != 8 * sizeof(void*))
    throw no_svm(name + " has pointers of another size than the host's");

  if (capabilities & CL_DEVICE_SVM_FINE_GRAIN_BUFFER) return {Grain::coarse, Grain::fine};
  return {Grain::coarse};
}

// OpenCL C 1.2, which is the default, promises nothing about pointers that the host has written.
cl::Program build_for_svm(const cl::Context& context, const std::filesystem::path& file) {
  const cl::Device device = context.getInfo<CL_CONTEXT_DEVICES>()[0];
  const bool is_2 = device.getInfo<CL_DEVICE_VERSION>().starts_with("OpenCL 2.");
  return cltour::build_program(context, file, is_2 ? "-cl-std=CL2.0" : "-cl-std=CL3.0");
}

// struct Node { Node* smaller; Node* larger; cl_uint key; };
// struct Query { const Node* found; cl_uint key; };
// struct Shared { cl::CommandQueue queue; Grain grain;
//     std::shared_ptr<void> node_memory, query_memory; std::span<Node> nodes;
//     std::span<Query> queries; };

// All the nodes are in one allocation. A kernel that is given a pointer into it may reach them all.
Shared share(const cl::CommandQueue& queue, Grain grain, std::size_t nodes, std::size_t queries) {
  Shared shared{.queue = queue,
                .grain = grain,
                .node_memory = allocate(queue, grain, nodes * sizeof(Node)),
                .query_memory = allocate(queue, grain, queries * sizeof(Query))};
  shared.nodes = {static_cast<Node*>(shared.node_memory.get()), nodes};
  shared.queries = {static_cast<Query*>(shared.query_memory.get()), queries};
  return shared;
}

// Coarse-grained memory is the host's only while it is mapped. Fine-grained memory needs no map,
// but the host must still wait for the kernels that use it.
void begin_host_access(const Shared& shared, cl_map_flags access) {
  if (shared.grain == Grain::fine) {
    shared.queue.finish();
    return;
  }
  for (const std::span<std::byte> memory :
       {std::as_writable_bytes(shared.nodes), std::as_writable_bytes(shared.queries)}) {
    check(clEnqueueSVMMap(shared.queue(), CL_TRUE, access, memory.data(), memory.size(), 0, nullptr,
                          nullptr),
          "clEnqueueSVMMap");
  }
}

void end_host_access(const Shared& shared) {
  if (shared.grain == Grain::fine) return;
  for (void* memory : {shared.node_memory.get(), shared.query_memory.get()})
    check(clEnqueueSVMUnmap(shared.queue(), memory, 0, nullptr, nullptr), "clEnqueueSVMUnmap");
}

// An ordinary binary search tree. Nothing here knows about OpenCL.
void link_tree(std::span<Node> nodes, const std::vector<cl_uint>& keys) {
  Node* root = nullptr;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    nodes[i] = {.smaller = nullptr, .larger = nullptr, .key = keys[i]};
    Node** link = &root;
    while (*link) link = keys[i] < (*link)->key ? &(*link)->smaller : &(*link)->larger;
    *link = &nodes[i];
  }
}

void write_tree(const Shared& shared, const std::vector<cl_uint>& keys,
                const std::vector<cl_uint>& wanted) {
  begin_host_access(shared, CL_MAP_WRITE);
  link_tree(shared.nodes, keys);
  const Node* poison = shared.nodes.data() + shared.nodes.size();  // No search can give this.
  for (std::size_t i = 0; i < wanted.size(); ++i)
    shared.queries[i] = {.found = poison, .key = wanted[i]};
  end_host_access(shared);
}

// kernel void search(global const Node* root, global Query* queries)
void enqueue_search(const Shared& shared, const cl::Kernel& kernel) {
  check(clSetKernelArgSVMPointer(kernel(), 0, shared.nodes.data()), "clSetKernelArgSVMPointer");
  check(clSetKernelArgSVMPointer(kernel(), 1, shared.queries.data()), "clSetKernelArgSVMPointer");
  shared.queue.enqueueNDRangeKernel(kernel, cl::NullRange, shared.queries.size());
}

// The device wrote these pointers, and they are the addresses of the host's nodes.
std::vector<const Node*> read_answers(const Shared& shared) {
  std::vector<const Node*> answers;
  answers.reserve(shared.queries.size());
  begin_host_access(shared, CL_MAP_READ);
  for (const Query& query : shared.queries) answers.push_back(query.found);
  end_host_access(shared);
  return answers;
}

#endif
