// OpenCL's ordering rules, with no OpenCL call: commands go in, and findings come out.
#pragma once

#include <deque>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <unordered_map>
#include <vector>

#include "storage.hpp"

namespace cltour::check {

struct Event;
struct Queue;
using EventPtr = std::shared_ptr<Event>;

struct Access {
  std::shared_ptr<Storage> storage;
  Memory memory;
  Region region;  ///< In the storage.
  Mode mode = Mode::read;
  std::string_view argument;
  std::size_t element_size = 0;  ///< Of what a kernel's argument points to, if that is known.
  bool is_declared = true;       ///< False for a read that the kernel does not declare with const.
};

enum class Role { work, marker, barrier, map, unmap, migrate };

struct Command {
  const Site* site = nullptr;
  Queue* queue = nullptr;
  Role role = Role::work;
  bool blocking = false;
  std::vector<EventPtr> waits;
  std::vector<Access> accesses;  ///< A map or an unmap has exactly one.
  EventPtr map;                  ///< For an unmap: the event of its map.
  bool has_event = true;         ///< Whether the program asked for one.
};

/// A command or a user event.
struct Event {
  Identity identity;
  Queue* queue = nullptr;
  Clock clock;  ///< What precedes it.
  std::size_t chain = 0;
  bool judged = false;
  bool in_batch = false;
  /// It is judged when this reaches 0. Only a user event that is not yet set holds that up.
  std::size_t unjudged_before = 0;
  std::vector<EventPtr> followers;
  std::unique_ptr<Command> command;  ///< Until it is judged.
};

/// Some commands: those in a clock, and others that may not have been judged yet.
struct Frontier {
  Clock clock;
  std::vector<EventPtr> events;
};

struct Queue {
  std::size_t number = 0;
  std::size_t context = 0;
  bool in_order = true;
  EventPtr holding_back;  ///< The last command or, out of order, the last barrier.
  Frontier everything;
  Number flushed_through = 0;
  /// Commands of other queues that wait for one that is not flushed, and their findings' ids.
  std::list<std::pair<EventPtr, std::size_t>> waiting_for_flush;
  /// Out of order, commands that have no event can be waited for only all together. So those
  /// between two fences share a chain, although nothing orders them.
  struct Batch {
    Number first = 0, last = 0;
    std::size_t chain = 0;
  } batch;
};

/// A callback knows only its command, and what was known where it was registered.
struct Callback {
  Clock known;
  EventPtr after;
  std::multimap<std::uint64_t, Clock>::iterator floor;
};

/// Each function takes the callback that made the call, or null for the host. Not thread-safe.
class Model {
 public:
  explicit Model(Findings& findings) : findings_(findings) {}

  Queue* add_queue(std::size_t context, bool in_order);

  /// Before the runtime sees the command, which it may refuse or hang on. Returns the ids to
  /// withdraw once the call has returned.
  std::vector<std::size_t> check_before_enqueue(const Command& command);
  /// After the runtime has accepted it.
  EventPtr enqueue(Command command, Callback* caller);

  void flush(Queue& queue);
  /// The caller has waited for all of these.
  void wait(const Frontier& frontier, Callback* caller);

  /// The program has seen that the command is complete. That orders nothing, but the command and
  /// all before it have finished with the host's memory.
  void seen_complete(const Event& event);
  void seen_complete(const Frontier& frontier);
  void assume_all_complete();
  /// The runtime has destroyed the memory object, so the commands that used it are complete.
  void destroyed(Storage& storage, const Memory& memory);
  /// Visits the chains in which the program has learnt, by any means, that more is complete since
  /// the last call.
  void take_finished(const Clock::Visit& visit);

  EventPtr add_user_event(const Site* site, std::size_t context);
  /// Returns what has been judged as a result.
  std::vector<EventPtr> set_user_event(const EventPtr& event, Callback* caller);

  /// `after` is null for a callback that can run before its command is complete.
  Callback register_callback(EventPtr after, Callback* caller);
  void begin_callback(Callback& callback);
  void end_callback(Callback& callback);

  /// Commands behind a user event that has not been set.
  std::size_t unjudged() const { return unjudged_; }

 private:
  Clock& known_to(Callback* caller) { return caller ? caller->known : host_; }
  Identity next_identity(const Command& command) const;
  void order_in_queue(const EventPtr& event, const Command& command);
  bool was_waited_for(const Event& event) const;
  std::vector<EventPtr> release(const EventPtr& ready);
  void judge(Event& event);
  void note_unfinished(const Event& event);
  std::size_t choose_chain(const Event& event);
  std::size_t join_batch(const Event& event);

  Findings& findings_;
  Clock host_;
  Clock finished_;  ///< Known to be complete, though not by a wait of the host.
  Clock taken_;     ///< As far as take_finished() has come.
  /// By chain, the last work that take_finished() has not reached, and its finding's id.
  std::unordered_map<std::size_t, std::pair<Identity, std::size_t>> unfinished_;
  /// Likewise for the last launch from each site.
  std::unordered_map<std::size_t, std::map<const Site*, std::pair<Number, std::size_t>>> running_;
  Number last_number_ = 0;
  std::size_t unjudged_ = 0;
  std::deque<Queue> queues_;
  std::vector<Number> chain_ends_;
  std::size_t chain_to_try_ = 0;
  std::set<EventPtr> unset_;
  /// What the host knew when each callback that has yet to end was registered, oldest first.
  std::multimap<std::uint64_t, Clock> floors_;
  std::uint64_t registrations_ = 0;
};

}  // namespace cltour::check
