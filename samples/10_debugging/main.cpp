// Lesson 10: the classic mistakes, each made for real. They are in the three *_mistakes.cpp files.
#include "debugging.hpp"
#include "support/process.hpp"
#include "support/system.hpp"

// An OpenCL error is a symptom like any other.
cltour::Verdict observe(const Mistake& mistake, Lab& lab) {
  try {
    return mistake.make(lab);
  } catch (const cl::Error& error) {
    return {false, cltour::describe(error)};
  }
}

// On a CPU device a kernel shares our memory, so one that leaves its buffer can take us with it.
cltour::Verdict observe_in_child(const Options& options) {
  const cltour::ProcessResult child =
      cltour::run_process({cltour::executable_path(), options.name, "--in-this-process", "--json",
                           "--device", options.device, "--kernel-dir", options.kernel_dir},
                          {.time_limit_s = 30});
  if (child.timed_out) return {false, "the program hung"};
  if (!child.signal.empty()) return {false, "the program crashed: " + child.signal};
  if (child.out.empty()) return {false, "the program was stopped:\n" + child.err};
  return {child.exit_code == 0,
          std::get<std::string>(cltour::Json::parse(child.out)["verdict"].value())};
}

int main(int argc, char** argv) try {
  std::vector<Mistake> gallery;
  for (const auto& room : {memory_mistakes(), argument_mistakes(), launch_mistakes()}) {
    gallery.insert(gallery.end(), room.begin(), room.end());
  }
  const Options options = parse_options(argc, argv, gallery);
  const cl::Device device = cltour::select_device(options.device);
  if (options.name.empty()) return list_gallery(gallery, device, options);
  const Mistake& mistake = *std::ranges::find(gallery, options.name, &Mistake::name);

  // The mended version always runs: it proves that the mistake is the only thing wrong.
  Lab mended(device, options, true);
  cltour::Verdict verdict = observe(mistake, mended);
  if (!verdict.correct) verdict.text = "even with the fix, " + verdict.text;
  if (options.fixed || !verdict.correct) return report(mistake, mended, verdict, options);

  if (mistake.may_crash && !options.in_this_process) {
    verdict = observe_in_child(options);
  } else {
    Lab faulty(device, options, false);
    verdict = observe(mistake, faulty);
  }
  return report(mistake, mended, verdict, options);
} catch (...) {
  return cltour::report_failure();
}
