// The checker's model against brute force, on seeded random input.
#include <bitset>
#include <random>

#include "sandbox.hpp"
#include "tools/check/model/model.hpp"

namespace {

namespace model = cltour::check;

std::bitset<512> bytes_in(const model::Region& region) {
  std::bitset<512> bytes;
  for (std::size_t i = 0; i < region.slices * region.rows * region.width; ++i) {
    const std::size_t run = i / region.width;
    bytes.set(region.start + run / region.rows * region.slice_pitch +
              run % region.rows * region.row_pitch + i % region.width);
  }
  return bytes;
}

model::Region random_region(std::mt19937& random) {
  model::Region region{random() % 60, 1 + random() % 9, 1 + random() % 3};
  region.row_pitch = region.width + random() % 9;
  region.slices = 1 + random() % 2;
  region.slice_pitch = region.rows * region.row_pitch + random() % 9;
  return region;
}

TEST(OrderModel, RegionsOverlapWhereTheirBytesDo) {
  std::mt19937 random(5);
  for (int round = 0; round < 5000; ++round) {
    const model::Region a = random_region(random);
    const model::Region b = random_region(random);
    const auto both = bytes_in(a) & bytes_in(b);
    const auto found = overlap(a, b);
    ASSERT_EQ(found.has_value(), both.any());
    for (std::size_t i = 0; found && i < found->end; ++i) ASSERT_EQ(both[i], i >= found->begin);
  }
}

TEST(OrderModel, ARegionMapFindsExactlyTheRegionsThatOverlap) {
  std::mt19937 random(8);
  const auto any_region = [&] {
    const std::uint64_t pitch = 32 << random() % 3;
    return random() % 4 == 0
               ? random_region(random)
               : model::Region{random() % 999, 1 + random() % 9, 1 + random() % 4, pitch};
  };
  model::RegionMap<std::size_t, std::size_t> map;
  std::vector<model::Region> all;
  while (all.size() < 500) {
    const model::Region region = any_region();
    std::vector<std::size_t> expected, found = map.overlapping(region);
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (overlap(all[i], region)) expected.push_back(i);
    }
    std::ranges::sort(found);
    ASSERT_EQ(found, expected);
    map.at(region, all.size()) = all.size();
    all.push_back(region);
  }
}

TEST(OrderModel, AColumnIsComparedWithItsNeighboursOnly) {
  constexpr std::uint64_t columns = 5000;
  model::RegionMap<int, int> map;
  std::uint64_t comparisons = 0;
  for (std::uint64_t i = 0; i < columns; ++i) {
    const model::Region column{4 * i, 4, 64, 4 * columns};
    map.any_near(column, [&](const auto&... /*entry*/) { return ++comparisons == 0; });
    map.at(column, 0) = 0;
  }
  EXPECT_LT(comparisons, 8 * columns);
}

TEST(OrderModel, ClocksBehaveLikePlainVectors) {
  std::mt19937 random(6);
  std::vector<model::Clock> clocks(5);
  std::vector<std::vector<model::Number>> plain(5, std::vector<model::Number>(300));
  for (model::Number number = 1; number < 2000; ++number) {
    const std::size_t a = random() % 5;
    const std::size_t b = random() % 5;
    const std::size_t chain = random() % 300;
    ASSERT_EQ(clocks[a].covers(clocks[b]),
              std::ranges::equal(plain[a], plain[b], std::greater_equal()));
    ASSERT_EQ(clocks[a].at(chain), plain[a][chain]);
    std::vector<model::Number> joined = plain[b];
    clocks[a].each_ahead_of(clocks[b], [&](std::size_t i, model::Number ahead) {
      EXPECT_LT(std::exchange(joined.at(i), ahead), plain[a][i]);
    });
    ASSERT_TRUE(std::ranges::equal(joined, plain[a], std::greater_equal()));
    if (random() % 3 == 0) {
      clocks[a].advance(chain, number);
      plain[a][chain] = number;
    } else {
      clocks[a].join(clocks[b]);
      for (std::size_t i = 0; i < 300; ++i) plain[a][i] = std::max(plain[a][i], plain[b][i]);
    }
  }
}

using SitePairs = std::set<std::pair<const model::Site*, const model::Site*>>;

// A random program, told both to the model and to a plain graph whose nodes are commands, user
// events, and moments of the host and of callbacks.
class RandomProgram : model::Findings {
 public:
  RandomProgram(unsigned seed, std::size_t sites) : random_(seed), sites_(sites) {
    for (int i = 0; i < 3; ++i) queues_.push_back(model_.add_queue(1, random_() % 2));
    host_.moment = add_node({});
    for (int i = 0; i < 45; ++i) act(host_);
    for (const std::size_t node : events_) open(node, host_);
  }

  SitePairs found;

  SitePairs expected() const {
    SitePairs pairs;
    for (std::size_t a = 0; a < nodes_.size(); ++a) {
      for (std::size_t b = 0; b < a; ++b) {
        const auto& [x, y] = std::tie(nodes_[a].access, nodes_[b].access);
        if (!x.storage || x.storage != y.storage ||
            (x.mode == model::Mode::read && y.mode == x.mode))
          continue;
        if ((bytes_in(x.region) & bytes_in(y.region)).none() || before(a)[b] || before(b)[a])
          continue;
        pairs.insert(std::minmax(nodes_[a].event->identity.site, nodes_[b].event->identity.site));
      }
    }
    return pairs;
  }

 private:
  struct Node {
    std::vector<std::size_t> after;
    model::EventPtr event;
    model::Role role = model::Role::work;
    model::Access access;
  };
  struct Actor {
    std::size_t moment = 0;
    std::optional<model::Callback> callback;
    model::Callback* caller() { return callback ? &*callback : nullptr; }
  };

  std::size_t add(const model::Finding& finding) override {
    if (finding.kind == model::Kind::race)
      found.insert(std::minmax(finding.first.command.site, finding.second.command.site));
    return 0;
  }
  void withdraw(std::size_t /*report_id*/) override {}
  void not_checked(const std::string& what) override { ADD_FAILURE() << what; }

  std::size_t add_node(const Node& node) {
    nodes_.push_back(node);
    return nodes_.size() - 1;
  }

  std::bitset<256> before(std::size_t node) const {
    std::bitset<256> seen;
    for (std::vector<std::size_t> open = {node}; !open.empty();) {
      const std::size_t next = open.back();
      open.pop_back();
      for (const std::size_t earlier : nodes_[next].after) {
        if (!seen[earlier]) open.push_back(earlier);
        seen.set(earlier);
      }
    }
    return seen;
  }

  std::size_t any_event() { return events_[random_() % events_.size()]; }

  void open(std::size_t node, Actor& actor) {
    const model::EventPtr& event = nodes_[node].event;
    if (event->queue || event->judged) return;
    nodes_[node].after = {actor.moment};
    model_.set_user_event(event, actor.caller());
  }

  void enqueue(Actor& actor) {
    model::Command command{&sites_[sites_used_++ % sites_.size()], queues_[random_() % 3]};
    Node node{{actor.moment}};
    if (random_() % 4 == 0) {
      node.role = command.role = random_() % 2 ? model::Role::marker : model::Role::barrier;
    } else {
      node.access = {storages_[random_() % 2],
                     {.number = 1},
                     random_region(random_),
                     random_() % 2 ? model::Mode::read : model::Mode::write};
      command.accesses = {node.access};
    }
    while (!events_.empty() && random_() % 2) {
      node.after.push_back(any_event());
      command.waits.push_back(nodes_[node.after.back()].event);
    }
    const bool follows_all =
        command.queue->in_order || (node.role != model::Role::work && command.waits.empty());
    for (const std::size_t earlier : commands_) {
      if (nodes_[earlier].event->queue != command.queue) continue;
      if (follows_all || nodes_[earlier].role == model::Role::barrier)
        node.after.push_back(earlier);
    }
    command.blocking =
        !actor.callback && model_.unjudged() == 0 && command.waits.empty() && random_() % 6 == 0;
    const bool blocking = command.blocking;
    const bool has_event = command.has_event = events_.empty() || random_() % 3 != 0;
    node.event = model_.enqueue(std::move(command), actor.caller());
    commands_.push_back(add_node(node));
    if (has_event) events_.push_back(commands_.back());
    if (blocking) actor.moment = add_node({{commands_.back()}});
  }

  // The host waits for an event, or for all of that event's queue, unless that would hang.
  void wait() {
    const std::size_t chosen = any_event();
    model::Queue* queue = random_() % 3 == 0 ? nodes_[chosen].event->queue : nullptr;
    Node moment{{host_.moment}};
    for (const std::size_t node : queue ? commands_ : std::vector{chosen}) {
      if (queue && nodes_[node].event->queue != queue) continue;
      if (!nodes_[node].event->judged) return;
      moment.after.push_back(node);
    }
    model_.wait(queue ? queue->everything : model::Frontier{{}, {nodes_[chosen].event}}, nullptr);
    host_.moment = add_node(moment);
  }

  void run_callback() {
    if (callbacks_.empty() || !callbacks_.front().callback->after->judged) return;
    Actor actor = callbacks_.front();
    callbacks_.pop_front();
    model_.begin_callback(*actor.callback);
    for (int i = 0; i < 2; ++i) act(actor);
    model_.end_callback(*actor.callback);
  }

  void act(Actor& actor) {
    const auto choice = events_.empty() ? 0 : random_() % 16;
    if (choice < 8) return enqueue(actor);
    if (choice == 8)
      return events_.push_back(add_node({{}, model_.add_user_event(sites_.data(), 1)}));
    const std::size_t node = any_event();
    if (choice == 9) {
      return callbacks_.push_back({add_node({{actor.moment, node}}),
                                   model_.register_callback(nodes_[node].event, actor.caller())});
    }
    if (choice < 13) return open(node, actor);
    if (!actor.callback) choice == 13 ? run_callback() : wait();
  }

  std::mt19937 random_;
  std::vector<model::Site> sites_;
  std::size_t sites_used_ = 0;
  model::Model model_{*this};
  std::vector<model::Queue*> queues_;
  std::array<std::shared_ptr<model::Storage>, 2> storages_ = {std::make_shared<model::Storage>(),
                                                              std::make_shared<model::Storage>()};
  std::vector<Node> nodes_;
  std::vector<std::size_t> commands_;
  std::vector<std::size_t> events_;  ///< Those that the program can name.
  Actor host_;
  std::deque<Actor> callbacks_;
};

TEST(OrderModel, FindsExactlyThePairsThatNoPathOrders) {
  std::size_t pairs = 0;
  for (unsigned seed = 0; seed < 1500; ++seed) {
    // With few sites, commands are folded together; with many, each pair stands alone.
    const RandomProgram program(seed, seed % 3 == 0 ? 5 : 100);
    ASSERT_EQ(program.found, program.expected()) << "seed " << seed;
    pairs += program.found.size();
  }
  EXPECT_GT(pairs, 5000U);
}

struct RaceList : model::Findings {
  std::size_t add(const model::Finding& finding) override {
    if (finding.kind == model::Kind::race) races.push_back(finding.bytes);
    return 0;
  }
  void withdraw(std::size_t /*report_id*/) override {}
  void not_checked(const std::string& /*what*/) override {}
  std::vector<model::Bytes> races;
};

TEST(OrderModel, ALongBatchIsKeptAsOneUseButNeverAcrossAMarker) {
  RaceList found;
  model::Model order(found);
  model::Queue* loose = order.add_queue(1, false);
  const auto storage = std::make_shared<model::Storage>();
  const model::Site site;
  const auto fill = [&](model::Region region, const std::vector<model::EventPtr>& waits = {}) {
    model::Command command{.site = &site, .queue = loose, .waits = waits};
    command.accesses = {{storage, {1}, region, model::Mode::write}};
    command.has_event = false;
    order.enqueue(std::move(command), nullptr);
  };
  for (std::uint64_t byte = 0; byte < 5000; ++byte) fill({byte, 1});
  const model::EventPtr marker = order.enqueue({&site, loose, model::Role::marker}, nullptr);
  for (std::uint64_t byte = 5000; byte < 10000; ++byte) fill({byte, 1});
  fill({0, 5000}, {marker});
  EXPECT_TRUE(found.races.empty());

  fill({7000, 5000}, {marker});
  ASSERT_EQ(found.races.size(), 1U);
  EXPECT_EQ(found.races[0].begin, 7000U);
  EXPECT_EQ(found.races[0].end, 10000U);
}

TEST(OrderModel, UnwrittenBytesAreThoseThatNoWriteHeld) {
  std::mt19937 random(7);
  for (int round = 0; round < 300; ++round) {
    model::Unwritten unwritten(512);
    std::bitset<512> written;
    for (int step = 0; step < 20; ++step) {
      const model::Region write = random_region(random);
      unwritten.write(write);
      written |= bytes_in(write);
      const model::Region read = random_region(random);
      const auto expected = bytes_in(read) & ~written;
      const auto found = unwritten.first_in(read);
      ASSERT_EQ(found.has_value(), expected.any());
      for (std::size_t i = 0; found && i < found->end; ++i)
        ASSERT_EQ(expected[i], i >= found->begin);
    }
  }
}

}  // namespace
