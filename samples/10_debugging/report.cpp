#include "debugging.hpp"
#include "support/svg.hpp"

using namespace cltour;

namespace {

void draw_pairs(const std::string& title, const Table& pairs, const std::string& file) {
  Svg svg;
  svg.text({0, 6}, title, title_text);
  double y = 26;
  for (const auto& pair : pairs) {
    svg.box({0, y}, 170, 22, fill_colour(6));
    svg.text({8, y + 11}, pair[0]);
    svg.arrow({170, y + 11}, {200, y + 11});
    svg.text({208, y + 11}, pair[1]);
    y += 27;
  }
  svg.save(file);
}

std::string as_statement(const std::string& code) {
  return code.empty() ? "(nothing)" : code + ";";
}

}  // namespace

Options parse_options(int argc, char** argv, const std::vector<Mistake>& gallery) {
  std::vector<std::string> names(gallery.size());
  std::ranges::transform(gallery, names.begin(), &Mistake::name);
  Options options;
  CommandLine command_line("cltour-debugging", "Makes a classic mistake, and shows its fix.",
                           {"cltour-debugging", "cltour-debugging swapped-axes",
                            "cltour-debugging swapped-axes --fixed"});
  command_line.common(options, Draws::picture);
  command_line.choice("MISTAKE", options.name, names, "The mistake to make");
  command_line.flag("--fixed", options.fixed, "Run the mended version");
  command_line.flag("--in-this-process", options.in_this_process,
                    "Use no child process, even if it may crash: for Oclgrind or a debugger");
  command_line.parse(argc, argv);
  if (options.fixed && options.name.empty())
    throw Error(Failure::bad_input,
                "--fixed needs the name of a mistake. Run with no arguments for the list");
  return options;
}

int list_gallery(const std::vector<Mistake>& gallery, const cl::Device& device,
                 const Options& options) {
  Table table;
  Json::Array names;
  for (const Mistake& mistake : gallery) {
    table.push_back({mistake.name, mistake.sign});
    names.emplace_back(mistake.name);
  }
  say_device(device);
  say("");
  say_table(table, "ll");
  say("\n{} mistakes to try: cltour-debugging NAME [--fixed]", gallery.size());
  draw_pairs("Each mistake, and how it shows", table, options.svg);
  print_json(Json::Object{{"device", device_name(device)}, {"mistakes", names}});
  return 0;
}

int report(const Mistake& mistake, const Lab& mended, const Verdict& verdict,
           const Options& options) {
  const std::string wrong = as_statement(mended.wrong_code);
  const std::string right = as_statement(mended.right_code);
  say_device(mended.device);
  say("");
  if (!options.fixed) {
    say_wrapped(verdict.correct ? "none on this device, this time. The code is wrong all the same."
                                : verdict.text,
                "Symptom: ");
    say_wrapped(mistake.cause, "Cause:   ");
  }
  say("Fix:     {}\n         {}", paint("- " + wrong, Colour::red),
      paint("+ " + right, Colour::green));
  draw_pairs(mistake.name, {{"symptom", mistake.sign}, {"wrong", wrong}, {"right", right}},
             options.svg);
  return conclude(mended.device, verdict,
                  {{"mistake", mistake.name},
                   {"fixed", options.fixed},
                   {"cause", mistake.cause},
                   {"wrong_code", wrong},
                   {"right_code", right}});
}
