// Runs one kernel with no host program, and says why it is slow. See docs/run.md.
#include "experiment.hpp"
#include "images.hpp"

using namespace cltour;
using namespace cltour::run;

namespace {

namespace fs = std::filesystem;

struct Options : CommonOptions {
  std::vector<std::string> words, saves, expects, tries;
  std::string global, local, build_options, compare, decimal, header, step;
  std::string suppressions = "/dev/null";
  Size offset;
  std::optional<double> tolerance;
  std::size_t time_limit_s = 60;
  bool sweeps = false;
};

Options parse_options(int argc, char** argv) {
  Options options;
  CommandLine line("cltour-run", "Runs one kernel, checks it, and says why it is slow.",
                   {"cltour-run add.cl --global 1000 a=iota:1000 b=b.npy c=zeros:1000 n=1000",
                    "cltour-run blur.cl blur --global 640x480 in=photo.png out=zeros:640x480 "
                    "--save out=blurred.png",
                    "cltour-run captured --sweep"});
  line.list("WORDS", options.words,
            "FILE [KERNEL] NAME=VALUE..., or the folder of a captured launch");
  line.text("--global", "SIZE", options.global, "The work-items of the launch");
  line.text("--local", "SIZE", options.local, "The work-items of a group");
  line.position("--offset", options.offset, "The id of the first work-item");
  line.text("--options", "TEXT", options.build_options, "Build options");
  line.repeated("--save", "NAME=FILE", options.saves, "Save an argument after one launch");
  line.repeated("--expect", "NAME=FILE", options.expects, "Compare an argument with a file");
  const auto read_tolerance = [&](const std::string& text) {
    options.tolerance =
        static_cast<double>(parse_numbers(text, Element::side_by_side({'f', 8}, 1)).at(0));
    if (!(*options.tolerance >= 0)) throw bad_input("it cannot be negative");
  };
  line.custom("--tolerance", "SHARE", read_tolerance,
              "By how much floats may differ (default 1e-5)");
  line.flag("--sweep", options.sweeps, "Time the local sizes that fit");
  line.repeated("--try", "MACRO=A,B", options.tries, "Time each value of a macro");
  line.text("--compare", "SEL", options.compare, "Run on a second device too, and compare");
  line.input("--suppressions", options.suppressions, "Go on despite the findings listed here");
  line.count("--timeout", options.time_limit_s, "The seconds that a launch may take");
  line.choice("--decimal", options.decimal, {"point", "comma"}, "The decimal mark of text files");
  line.choice("--header", options.header, {"yes", "no"},
              "Whether their first row names the columns");
  line.choice("--step", options.step, {"check", "once", "time", "pack"}, "");
  line.hide("--step");
  line.common(options, Draws::picture);
  line.parse(argc, argv);
  if (options.words.empty())
    throw bad_input("name a kernel's file: cltour-run FILE [KERNEL] --global SIZE NAME=VALUE...");
  for (const std::string& save : options.saves)
    declare_output("--save", parse_setting(save).second);
  return options;
}

Job job_from(const Options& options) {
  const std::string& file = options.words[0];
  if (fs::is_other(fs::status(file)))
    throw bad_input("{} is a pipe or a device. Save the kernel in a file", file);
  Job job = fs::is_directory(file) ? load_capture(file) : Job{file};
  for (const std::string& word : std::span(options.words).subspan(1)) {
    if (&word == &options.words[1] && !contains(word, "="))
      job.kernel = word;
    else if (!job.arguments.insert(parse_setting(word)).second)
      throw bad_input("the argument {} is given twice", parse_setting(word).first);
  }
  if (!options.global.empty()) job.global = options.global;
  if (!options.local.empty()) job.local = options.local;
  if (!options.offset.empty()) job.offset = options.offset;
  job.options = trim(job.options + " " + options.build_options);
  job.text_files = {.decimal = options.decimal, .header_option = "--header yes"};
  if (!options.header.empty()) job.text_files.has_header = options.header == "yes";
  return job;
}

// The buffer or image that --save or --expect names, and the file.
std::pair<std::size_t, std::string> array_named(const Variant& variant, const std::string& word) {
  const auto [name, file] = parse_setting(word);
  const std::size_t argument = variant.index_of(name);
  const Kind kind = variant.launch.values[argument].kind;
  if (kind != Kind::buffer && kind != Kind::image && kind != Kind::same)
    throw bad_input("{}: {} is neither a buffer nor an image", word, name);
  return {argument, file};
}

bool is_png(const fs::path& file) {
  return lower_case(file.extension().string()) == ".png";
}

// All of this can be refused before anything is launched.
std::map<std::size_t, Array> load_expected(const Options& options, const Loader& loader,
                                           const Variant& variant) {
  for (const std::string& word : options.saves) {
    const auto [argument, file] = array_named(variant, word);
    if (!fs::is_directory(fs::absolute(file).parent_path()))
      throw bad_input("--save {}: there is no such folder", word);
    if (is_one_of(lower_case(fs::path(file).extension().string()), {".png", ".jpg", ".jpeg"}) &&
        !(is_png(file) && variant.launch.values[argument].kind == Kind::image))
      throw bad_input("--save {}: only an image can be saved as a picture, and only as .png", word);
  }
  std::map<std::size_t, Array> expected;
  for (const std::string& word : options.expects) {
    const auto [argument, file] = array_named(variant, word);
    if (expected.contains(argument))
      throw bad_input("--expect names {} twice", parse_setting(word).first);
    const std::size_t owner = variant.launch.owner_of(argument);
    Value value = variant.launch.values[owner];
    try {
      const Array& array = expected[argument] =
          loader.load(variant.kernel, variant.kernel.parameters[owner], file, value.format,
                      product(value.shape));
      if (array.bytes.size() != value.size)
        throw bad_input("it has {} elements, and the argument has {}", product(array.shape),
                        product(value.shape));
    } catch (const Error& error) {
      throw bad_input("--expect {}: {}", word, error.what());
    }
  }
  return expected;
}

void save_results(const Experiment& experiment, const std::vector<std::string>& saves) {
  for (const std::string& word : saves) {
    const auto [argument, file] = array_named(experiment.first, word);
    const Array array = experiment.first.result(argument, experiment.outcome);
    if (is_png(file))
      write_png(file, array, experiment.first.launch.values[argument].format);
    else
      write_array(file, array);
    experiment.report.say("Saved {}", file);
  }
}

Verdict check_results(const Experiment& experiment, const std::map<std::size_t, Array>& expected) {
  std::vector<std::string> names;
  for (const auto& [argument, array] : expected) {
    names.push_back(experiment.first.kernel.parameters[argument].name);
    const Difference mismatch =
        compare_arrays(names.back(), experiment.first.result(argument, experiment.outcome), array,
                       experiment.tolerance)
            .past_tolerance;
    if (mismatch.count == 0) continue;
    experiment.report.add({{"mismatch", mismatch.facts}});
    return {false, mismatch.text};
  }
  return {true, "every number of " + join(names, " and ") + " is as expected"};
}

int run_kernel(int argc, char** argv, Report& report) {
  const Options options = parse_options(argc, argv);
  pin_pocl_threads();
  if (options.step == "pack") {
    pack_capture(options.words[0], options.words.at(1));
    return 0;
  }
  if (!options.step.empty()) {
    launch_from(options.words[0], select_device(options.device), options.step);
    return 0;
  }

  const Job job = job_from(options);
  const std::vector<Settings> combinations = combinations_of(options.tries);
  const bool is_chosen = !options.device.empty() || std::getenv("CLTOUR_DEVICE");
  const cl::Device device = is_chosen ? select_device(options.device) : device_named(job.device);
  if (!options.compare.empty()) select_device(options.compare);
  const cl::Context context(device);
  const cl::CommandQueue queue(context, device, CL_QUEUE_PROFILING_ENABLE);
  const std::vector<cl::Device> devices = all_devices();
  const Children children{std::to_string(std::ranges::find(devices, device) - devices.begin()),
                          options.time_limit_s, options.suppressions};

  Loader loader(job, context);
  Experiment experiment{report, queue, children, options.tolerance,
                        loader.prepare(combinations[0])};
  const Launch& launch = experiment.first.launch;
  check_groups(experiment.first);
  const std::map<std::size_t, Array> expected = load_expected(options, loader, experiment.first);

  report.show_device(device);
  report.add({{"kernel", launch.kernel},
              {"global", launch.global},
              {"local", launch.local.empty() ? Json() : Json(launch.local)}});
  if (!show_check(experiment) || !time_first(experiment))
    return static_cast<int>(Failure::wrong_result);
  show_outputs(experiment);
  save_results(experiment, options.saves);
  const Verdict verdict = check_results(experiment, expected);
  if (!verdict.correct) return report.show_verdict(verdict);
  show_speed(experiment, options.kernel("copy.cl").parent_path(), options.svg);
  if (options.sweeps || combinations.size() > 1)
    show_variants(experiment, loader, combinations, options.sweeps);
  if (!options.compare.empty()) show_other_device(experiment, options.compare);
  return expected.empty() ? 0 : report.show_verdict(verdict);
}

}  // namespace

int main(int argc, char** argv) {
  run_with_report(argc, argv, run_kernel);
}
