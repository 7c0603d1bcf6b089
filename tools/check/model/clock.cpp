#include "clock.hpp"

#include <algorithm>
#include <array>

namespace cltour::check {

struct Clock::Node {
  static constexpr std::size_t width = 8;
  static constexpr std::size_t branches = 4;

  std::array<Number, width> numbers{};
  std::array<std::shared_ptr<Node>, branches> children;
  std::uint64_t version = 0;  ///< New whenever the contents change.
  // The last comparison in each direction, which saves walking two large trees again.
  std::uint64_t covers = 0;
  std::uint64_t covered_by = 0;
};

namespace {

using Node = Clock::Node;
using Tree = std::shared_ptr<Node>;

// Copies the node first if another clock shares it.
Node& to_change(Tree& tree) {
  static std::uint64_t last_version = 0;
  if (tree.use_count() != 1) tree = tree ? std::make_shared<Node>(*tree) : std::make_shared<Node>();
  tree->version = ++last_version;
  tree->covered_by = 0;
  return *tree;
}

Number missing_from(Node* mine, Node* theirs) {
  if (!theirs || mine == theirs) return 0;
  if (mine && (mine->covers == theirs->version || theirs->covered_by == mine->version)) return 0;
  for (std::size_t i = 0; i < Node::width; ++i) {
    if (theirs->numbers[i] > (mine ? mine->numbers[i] : 0)) return theirs->numbers[i];
  }
  for (std::size_t i = 0; i < Node::branches; ++i) {
    Node* child = mine ? mine->children[i].get() : nullptr;
    if (const Number missing = missing_from(child, theirs->children[i].get())) return missing;
  }
  if (mine) {
    mine->covers = theirs->version;
    theirs->covered_by = mine->version;
  }
  return 0;
}

void merge(Tree& mine, const Tree& theirs) {
  if (missing_from(theirs.get(), mine.get()) == 0) {
    mine = theirs;
  } else if (missing_from(mine.get(), theirs.get()) != 0) {
    Node& node = to_change(mine);
    for (std::size_t i = 0; i < Node::width; ++i) {
      node.numbers[i] = std::max(node.numbers[i], theirs->numbers[i]);
    }
    for (std::size_t i = 0; i < Node::branches; ++i) merge(node.children[i], theirs->children[i]);
  }
}

// A node's path is a number whose digits are the branches that lead to it, the first one lowest.
void visit_ahead(Node* mine, Node* theirs, std::size_t path, std::size_t digit,
                 const Clock::Visit& visit) {
  if (missing_from(theirs, mine) == 0) return;
  for (std::size_t i = 0; i < Node::width; ++i) {
    if (mine->numbers[i] > (theirs ? theirs->numbers[i] : 0))
      visit(path * Node::width + i, mine->numbers[i]);
  }
  for (std::size_t i = 0; i < Node::branches; ++i) {
    visit_ahead(mine->children[i].get(), theirs ? theirs->children[i].get() : nullptr,
                path + (i + 1) * digit, digit * Node::branches, visit);
  }
}

}  // namespace

Number Clock::at(std::size_t chain) const {
  const Node* node = root_.get();
  for (std::size_t path = chain / Node::width; path > 0 && node;
       path = (path - 1) / Node::branches) {
    node = node->children[(path - 1) % Node::branches].get();
  }
  return node ? node->numbers[chain % Node::width] : 0;
}

void Clock::advance(std::size_t chain, Number number) {
  if (at(chain) >= number) return;
  Node* node = &to_change(root_);
  for (std::size_t path = chain / Node::width; path > 0; path = (path - 1) / Node::branches) {
    node = &to_change(node->children[(path - 1) % Node::branches]);
  }
  node->numbers[chain % Node::width] = number;
}

void Clock::join(const Clock& other) {
  merge(root_, other.root_);
}

Number Clock::lacks(const Clock& other) const {
  return missing_from(root_.get(), other.root_.get());
}

void Clock::each_ahead_of(const Clock& other, const Visit& visit) const {
  visit_ahead(root_.get(), other.root_.get(), 0, 1, visit);
}

}  // namespace cltour::check
