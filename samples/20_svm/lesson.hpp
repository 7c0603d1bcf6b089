#pragma once

#include <CL/opencl.hpp>

#include <filesystem>
#include <memory>
#include <span>
#include <vector>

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
