#include "images.hpp"
#include "support/report/mistake.hpp"

using namespace cltour;

namespace {

struct Options : CommonOptions {
  std::optional<std::string> in;
  std::string out, filter = "edges", mistake;
  Size size;
};

void check_files(const Options& options) {
  const std::string extension = lower_case(std::filesystem::path(options.out).extension().string());
  if (!extension.empty() && extension != ".png")
    throw bad_input("--out writes a PNG, so its name should end in .png, not {}", extension);
  if (!options.in) return;
  if (!options.size.empty())
    throw bad_input("--size is for the test picture, which --in replaces: leave one out");
  protect_input("the input of --in", *options.in);
}

Options parse_options(int argc, char** argv) {
  Options options;
  CommandLine command_line("cltour-images", "Blurs a picture, or finds its edges.",
                           {"cltour-images --in photo.jpg --out edges.png",
                            "cltour-images --filter blur --size 640x480 --out blurred.png",
                            "cltour-images --mistake row-pitch --svg slanted.svg"});
  command_line.common(options, Draws::picture);
  command_line.custom(
      "--in", "FILE", [&](const std::string& given) { options.in = given; },
      "A PNG or a JPEG (default: a test picture)");
  command_line.output("--out", options.out, "Save the result as a PNG");
  command_line.choice("--filter", options.filter, {"blur", "edges", "copy"},
                      "What to do (default edges)");
  command_line.size("--size", options.size, "The test picture's size (default 200x150)");
  command_line.choice("--mistake", options.mistake, {"wrong-read", "row-pitch"}, "Make a mistake");
  command_line.parse(argc, argv);
  if (!options.size.empty() && options.size.size() != 2)
    throw bad_input("--size takes a width and a height, such as 640x480");
  check_files(options);
  return options;
}

PictureFile load(const Options& options, const cl::Device& device) {
  const Progress progress("reading the picture");
  if (options.in) return read_picture(*options.in, device);
  const Size size = options.size.empty() ? Size{200, 150} : options.size;
  check_picture_size(size[0], size[1], device);
  return {{size[0], size[1], test_picture(size[0], size[1]).pixels}};
}

cl::Image2D upload_with(const std::string& mistake, const Pipeline& pipeline,
                        const Picture& picture) {
  const auto& [width, height, pixels] = picture;
  if (mistake == "wrong-read") {
    // The same bytes, but declared as whole numbers, which are for read_imageui.
    cl::Image2D image(pipeline.context, CL_MEM_READ_ONLY, {CL_RGBA, CL_UNSIGNED_INT16}, width,
                      height);
    pipeline.queue.enqueueWriteImage(image, CL_TRUE, {0, 0, 0}, {width, height, 1}, 0, 0,
                                     pixels.data());
    return image;
  }
  if (mistake == "row-pitch") {
    std::vector<Pixel> padded((width + 1) * height, {0, 0, 0, 65535});
    for (std::size_t y = 0; y < height; ++y)
      std::copy_n(&pixels[y * width], width, &padded[y * (width + 1)]);
    return upload(pipeline, padded.data(), width, height, 0);
  }
  return upload(pipeline, pixels.data(), width, height, width * sizeof(Pixel));
}

const char* explanation_of(const std::string& mistake) {
  return mistake == "row-pitch"
             ? "The host's rows had a spare pixel each, but the pitch was given as 0. So each "
               "row starts one pixel further off than the last, and the picture slants."
             : "The image was made as CL_UNSIGNED_INT16, and the kernel calls read_imagef. "
               "No call fails, but what the kernel gets is undefined.";
}

std::string why_hidden(const std::string& mistake, const Picture& picture) {
  if (mistake == "wrong-read") return "the undefined reads happened to give the same result";
  return picture.height == 1 ? "a picture of one row has no second row to misplace"
                             : "the misplaced pixels give the same result as the right ones";
}

std::vector<std::string> stage_names(Filter filter) {
  if (filter == Filter::copy) return {"source", "copy"};
  if (filter == Filter::blur) return {"source", "blur across", "blur down"};
  return {"source", "blur across", "blur down", "edges"};
}

// Only for this does an image in the middle of the pipeline come back. A copy turns its floats into
// our pixels.
void draw_images(const Pipeline& pipeline, Filter filter, const std::vector<cl::Image2D>& images,
                 const std::string& svg_file) {
  std::vector<Stage> stages;
  for (const std::string& name : stage_names(filter)) {
    const cl::Image2D copy = enqueue_filter(pipeline, Filter::copy, images[stages.size()]).back();
    stages.push_back({name, download(pipeline, copy)});
  }
  draw_stages(stages, svg_file);
}

Picture filter_on_device(const Pipeline& pipeline, Filter filter, const Picture& source,
                         const Options& options) {
  const Progress progress("filtering");
  std::vector<cl::Image2D> images = {upload_with(options.mistake, pipeline, source)};
  std::ranges::copy(enqueue_filter(pipeline, filter, images[0]), std::back_inserter(images));
  Picture result = download(pipeline, images.back());
  if (!options.svg.empty()) draw_images(pipeline, filter, images, options.svg);
  return result;
}

// A wrong result must not replace a good file. To see one, there is --svg.
Verdict check_and_save(Filter filter, const Picture& source, Encoding encoding,
                       const Picture& result, const std::string& file) {
  const Progress progress("checking the result");
  if (filter == Filter::edges) encoding = {.grey = true, .bits = encoding.bits};
  Verdict verdict = check_filter(filter, source, result);
  if (verdict.correct && !file.empty())
    replace_file(file, encode_png({result.width, result.height, result.pixels}, encoding));
  return verdict;
}

int explore(int argc, char** argv, Report& report) {
  const Options options = parse_options(argc, argv);
  const Filter filter = options.filter == "copy"   ? Filter::copy
                        : options.filter == "blur" ? Filter::blur
                                                   : Filter::edges;
  const cl::Device device = select_device(options.device);
  const Pipeline pipeline = make_pipeline(device, options.kernel("filters.cl"));
  auto [bitmap, encoding, exif] = load(options, device);
  const Picture source{bitmap.width, bitmap.height, std::move(bitmap.pixels)};

  report.show_device(device);
  report.say("{}: {} by {} pixels, {}{}, {} bits a channel",
             options.in.value_or("The test picture"), source.width, source.height,
             encoding.grey ? "grey" : "colour", encoding.alpha ? " with alpha" : "", encoding.bits);
  report.say("On the device: {}", join(stage_names(filter), " -> "));
  const Picture result = filter_on_device(pipeline, filter, source, options);
  Verdict verdict = check_and_save(filter, source, encoding, result, options.out);
  if (!options.out.empty() && verdict.correct) report.say("Saved {}", options.out);
  if (!options.out.empty() && !verdict.correct)
    note(options.out + " was not written: the result is wrong. --svg shows it");
  if (!options.mistake.empty()) {
    explain_mistake(report, explanation_of(options.mistake), MistakeKind::other, verdict);
    verdict = verdict_on_mistake(verdict, why_hidden(options.mistake, result));
  }
  report.add({{"filter", options.filter},
              {"width", result.width},
              {"height", result.height},
              {"bits", encoding.bits}});
  return report.show_verdict(verdict);
}

}  // namespace

int main(int argc, char** argv) {
  run_with_report(argc, argv, explore);
}
