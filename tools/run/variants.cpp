// Other local sizes, other values of a macro and another device, each held against the first run.
#include <set>

#include "experiment.hpp"

namespace cltour::run {
namespace {

constexpr std::size_t most_variants = 256;

std::size_t divisor_up_to(std::size_t number, std::size_t most) {
  while (number % most != 0) --most;
  return most;
}

// Groups of 16 to 1024 items in a line, or of 64 to 1024 in a block, and the driver's own choice.
std::vector<Size> groups_to_try(const Size& global) {
  std::set<Size> groups = {{}};
  for (const std::size_t items :
       global.size() == 1 ? Size{16, 32, 64, 128, 256, 512, 1024} : Size{64, 256, 1024}) {
    for (std::size_t rows = 1;
         rows <= (global.size() == 1 ? 1 : std::min<std::size_t>(32, items / 8)); rows *= 2) {
      const std::size_t layers = global.size() == 3 && rows >= 16 ? 4 : 1;
      Size group = {items / rows, rows / layers, layers};
      group.resize(global.size());
      for (std::size_t d = 0; d < group.size(); ++d) group[d] = divisor_up_to(global[d], group[d]);
      groups.insert(group);
    }
  }
  return {groups.begin(), groups.end()};
}

std::string format_macros(const Settings& macros) {
  std::vector<std::string> words;
  for (const auto& [name, value] : macros) words.push_back(name + "=" + value);
  return join(words, " ");
}

// For each output, how it differs from the first run's.
std::vector<Comparison> compare_outputs(const Experiment& experiment, const Variant& variant,
                                        const Outcome& outcome) {
  std::vector<Comparison> comparisons;
  std::set<std::string> written_by_either;
  for (const Variant* one : {&experiment.first, &variant}) {
    for (const std::size_t argument : one->outputs())
      written_by_either.insert(one->kernel.parameters[argument].name);
  }
  for (const std::string& name : written_by_either) {
    const std::size_t argument = experiment.first.index_of(name);
    comparisons.push_back(compare_arrays(name, variant.result(variant.index_of(name), outcome),
                                         experiment.first.result(argument, experiment.outcome),
                                         experiment.tolerance));
  }
  return comparisons;
}

// All that a macro can change.
std::string essence_of(const Variant& variant) {
  Size sizes = variant.launch.global;
  sizes.insert(sizes.end(), variant.launch.local.begin(), variant.launch.local.end());
  for (const Value& value : variant.launch.values) sizes.push_back(value.size);
  return format_size(sizes) + variant.kernel.rewriting["preprocessed"].get<std::string>();
}

struct Trial {
  Settings macros;
  Launch launch;
  std::optional<double> ms;
  std::string fault;  ///< Why it cannot win.
};

Trial try_variant(const Experiment& experiment, const Settings& macros, const Variant& variant) {
  Trial trial{macros, variant.launch};
  const Progress progress(
      fmt::format("timing {} {}", format_macros(macros), format_size(variant.launch.local)));
  try {
    check_groups(variant);
    const Outcome outcome = experiment.children.time(variant.launch);
    trial.fault = outcome.failure;
    if (!trial.fault.empty()) return trial;
    trial.ms = outcome.ms;
    for (const Comparison& one : compare_outputs(experiment, variant, outcome)) {
      if (trial.fault.empty()) trial.fault = one.past_tolerance.text;
    }
  } catch (const Error& error) {
    trial.fault = error.what();
  }
  return trial;
}

// A race or an overrun can give the right result by luck, so the winner must pass the checker too.
const Trial& choose_winner(const Experiment& experiment, std::vector<Trial>& trials) {
  for (;;) {
    Trial& fastest = *std::ranges::min_element(
        trials, {}, [](const Trial& one) { return one.fault.empty() ? *one.ms : HUGE_VAL; });
    if (&fastest == trials.data()) return fastest;
    const Outcome outcome = experiment.children.check(fastest.launch);
    fastest.fault = outcome.failure;
    // If the first could not be checked either, the report has said so.
    if (fastest.fault.empty() && experiment.is_checked && outcome.check["launches"]["checked"] == 0)
      fastest.fault = "the checker cannot look inside it";
    if (!outcome.check.is_null() && !outcome.check["findings"].empty())
      fastest.fault = outcome.check["findings"][0]["what"];
    if (fastest.fault.empty()) return fastest;
  }
}

TableRow row_of(const Trial& trial, double first_ms) {
  const Size& local = trial.launch.local;
  const std::string label = format_macros(trial.macros) + (trial.macros.empty() ? "" : ", ") +
                            (local.empty() ? "any group" : "--local " + format_size(local));
  const std::string_view fault = std::string_view(trial.fault).substr(0, trial.fault.find('\n'));
  return {{"name", label, "variant"},
          {"macros", trial.macros},
          {"local", local.empty() ? Json() : Json(local)},
          {"ms", trial.ms ? Json(*trial.ms) : Json(), "ms", "{:.3f}"},
          {"", trial.ms ? Json(first_ms / *trial.ms) : Json(), "gain", "{:.2f}x"},
          {"correct", trial.fault.empty(), "result",
           ShownAs{trial.fault.empty() ? "as the first" : "out: " + shortened(fault, 90)}},
          {"fault", trial.fault}};
}

}  // namespace

std::vector<Settings> combinations_of(const std::vector<std::string>& tries) {
  std::vector<Settings> all(1);
  for (const std::string& word : tries) {
    const auto [name, list] = parse_setting(word);
    if (all[0].contains(name)) throw bad_input("--try names {} twice", name);
    std::vector<Settings> longer;
    for (const Settings& one : all) {
      for (const std::string_view value : split(list, ',')) {
        if (trim(value).empty() || trim(value).find_first_of(" \t\n\"'$") != std::string::npos)
          throw bad_input("--try {}: each value must be one word", word);
        longer.emplace_back(one)[name] = trim(value);
        if (longer.size() > most_variants)
          throw bad_input("--try is past the limit of {} variants", most_variants);
      }
    }
    all = longer;
  }
  return all;
}

void show_variants(const Experiment& experiment, Loader& loader,
                   const std::vector<Settings>& combinations, bool sweeps) {
  std::vector<Trial> trials = {{combinations[0], experiment.first.launch, experiment.outcome.ms}};
  std::set<std::string> distinct;
  for (const Settings& macros : combinations) {
    const bool is_first = &macros == combinations.data();
    try {
      Variant variant = is_first ? experiment.first : loader.prepare(macros);
      const Size given = variant.launch.local;
      distinct.insert(essence_of(variant));
      if (!is_first) trials.push_back(try_variant(experiment, macros, variant));
      if (!sweeps || !variant.kernel.required_group(3).empty()) continue;
      for (const Size& local : groups_to_try(variant.launch.global)) {
        variant.launch.local = local;
        const bool needs_size =
            local.empty() && std::ranges::any_of(variant.launch.values, &Value::is_per_item);
        if (local != given && !needs_size &&
            product(local) <= experiment.device().getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>())
          trials.push_back(try_variant(experiment, macros, variant));
      }
    } catch (const Error& error) {
      trials.push_back({.macros = macros, .fault = error.what()});
      distinct.insert(error.what());
    }
  }
  if (combinations.size() > 1 && distinct.size() == 1)
    throw bad_input(
        "--try changes nothing. If the file has its own #define of the macro, put that inside an "
        "#ifndef");

  const TableRow best = row_of(choose_winner(experiment, trials), experiment.outcome.ms);
  Table table;
  for (const Trial& trial : trials) table.push_back(row_of(trial, experiment.outcome.ms));
  Report& report = experiment.report;
  report.say("");
  report.show_table("variants", table);
  if (sweeps && !experiment.first.kernel.required_group(3).empty())
    report.say("The kernel requires its local size, so --sweep has no other to try.");
  if (experiment.first.outputs().empty())
    report.say("The kernel writes nothing, so there was nothing to compare.");
  report.say("The fastest with the first one's result: {}", best[0].text);
  report.add({{"best", to_json(best)}});
}

void show_other_device(const Experiment& experiment, const std::string& selector) {
  const std::string name = device_name(select_device(selector));
  const Progress progress("running on " + name);
  const Outcome outcome =
      Children{selector, experiment.children.time_limit_s}.time(experiment.first.launch);
  if (!outcome.failure.empty())
    throw Error(Failure::system,
                fmt::format("on {}, the launch failed: {}", name, outcome.failure));
  Report& report = experiment.report;
  report.say("\nOn {}: {:.3g} ms", name, outcome.ms);
  Json differences = Json::array();
  for (const auto& [in_bits, past_tolerance] :
       compare_outputs(experiment, experiment.first, outcome)) {
    if (in_bits.count == 0) continue;
    report.say_wrapped(fmt::format("There, {}. {} past the tolerance.", in_bits.text,
                                   past_tolerance.count == 0
                                       ? "None is"
                                       : std::to_string(past_tolerance.count) + " of them lie"),
                       "  ");
    differences.push_back(in_bits.facts);
    differences.back()["past_tolerance"] = past_tolerance.count;
  }
  if (differences.empty()) report.say("  Every number that it writes is the same on both.");
  report.add({{"compare", {{"device", name}, {"ms", outcome.ms}, {"differences", differences}}}});
}

}  // namespace cltour::run
