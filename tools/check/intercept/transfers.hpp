// Commands that use the host's memory, from their enqueue until the host knows that they are done
// with it.
#pragma once

#include <unordered_map>

#include "../model/model.hpp"
#include "journal.hpp"

namespace cltour::check {

class Transfers {
 public:
  Transfers(Journal& journal, Model& model) : journal_(journal), model_(model) {}

  /// The command has been enqueued, and uses this host memory until it is complete.
  void watch(const Event& command, const Access& access, Role role);
  /// These commands are no longer behind a user event.
  void let_go(const std::vector<EventPtr>& commands);
  /// Call it whenever the host may have learnt that a command is complete.
  void check_finished();
  /// The program may have waited for these commands, in a way that we cannot follow. Null stands
  /// for all commands. `occasion` completes "in flight at".
  void give_up_on(const Frontier* commands, std::string_view occasion);

  /// A command is about to change these bytes, so a later change is no longer the host's doing.
  void before_command_writes(const Region& region);
  /// The call at `site` copies these bytes before it returns.
  void check_copied(const Region& region, const Site* site);
  /// The program frees the block at `site`, or the runtime takes it back if that is null.
  void before_free(const Region& block, const Site* site);

  /// A CL_MEM_USE_HOST_PTR object lives in the host's memory from the one call to the other.
  void lend(const Memory& memory);
  void take_back(const Memory& memory);
  /// Reports the command if the host has freed the memory that the object lives in.
  void check_lent(const Site* command, const Access& access);

  /// Commands that we cannot see may change these bytes, as kernels do with SVM.
  void share(const Region& region);
  /// Returns the region that started there, which is empty if there was none.
  Region unshare(std::uintptr_t start);
  bool is_shared(const Region& region) const { return shared_.overlaps(region); }

 private:
  struct Watched {
    MemoryUse use;  ///< Its memory has number 0 for a transfer.
    Region region;
    std::size_t chain = 0;
    bool is_map = false;  ///< Or an unmap. The runtime may free the memory of these by itself.
    std::optional<std::uint64_t> checksum;
    std::optional<ReportId> never_waited;  ///< A report to withdraw when the host does wait.

    bool is_transfer() const { return use.memory.number == 0; }
  };
  /// By chain and number, which is the order in which they become known to be complete.
  using InFlight = std::multimap<std::pair<std::size_t, Number>, Watched>;
  /// Of the commands of one site and chain on the same bytes, the last stands for all.
  using Index = RegionMap<std::pair<const Site*, std::size_t>, InFlight::iterator>;

  Index& index_of(const Watched& watched);
  void add(const Watched& watched);
  Watched take(InFlight::iterator entry);
  Watched stop_watching(InFlight::iterator entry);
  void end_finished(const std::function<void(const Watched&)>& conclude);

  ReportId report_never_waited(const Site* site);
  void compare(const Watched& watched);
  void report_changed(const Watched& watched);
  void report_freed(const Watched& watched, const Site* site);

  Journal& journal_;
  Model& model_;
  InFlight in_flight_;
  Index writers_, summed_readers_, other_readers_;
  RegionMap<std::size_t, Memory> lent_;
  std::unordered_map<std::size_t, const Site*> freed_under_;  ///< By the object's number.
  RegionMap<bool, bool> shared_;
  std::unordered_map<std::uintptr_t, Region> shared_by_start_;
  std::unordered_map<const Site*, ReportId> read_reports_;
};

}  // namespace cltour::check
