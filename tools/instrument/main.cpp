// OpenCL C in, checked OpenCL C out: cltour-instrument REQUEST REPLY
//
// Both files are CBOR, which keeps a source's bytes in any encoding. The request has `source`,
// `options`, `headers` and `address_bits`, and what is known of the driver: `asked` and `answers`.
// The reply is one of three:
//   `probe` and `asked`  Build the probe, add its kernels' names to the answers, and call again.
//   `refusal`            Why the program cannot be checked.
//   `twin` and more      See rewrite_program().
// A request may also bring back the `preprocessed` text of an earlier reply. If it has `counts`,
// the twin counts its work too, and the reply has `signatures`, even with a refusal.
#include <unistd.h>

#include "rewriter.hpp"

using namespace cltour;
using namespace cltour::instrument;

namespace {

constexpr std::size_t largest_request_mib = 64;
constexpr unsigned time_limit_s = 120;

void answer(const Json& request, Json& reply) {
  const Options options(request.at("options").get<std::string>());
  if (options.has("-cl-std=CLC++")) throw Refusal("its program is in C++");
  const Dialect dialect(request.at("asked"), request.at("answers"));
  const std::vector<std::string> language =
      dialect.clang_options(options, request.at("address_bits"));

  Preprocessed program{request.value("preprocessed", ""), {request.at("source")}};
  if (program.text.empty()) {
    std::set<std::string> questions = dialect.questions_about(program.inputs, options);
    if (questions.empty()) {
      std::vector<std::string> all = language;
      all.insert(all.end(), options.for_preprocessor.begin(), options.for_preprocessor.end());
      program = preprocess(request.at("source"), request.at("headers"),
                           dialect.definitions(options), all);
      questions = dialect.questions_about(program.inputs, options);
    }
    if (!questions.empty()) {
      reply = {{"probe", Dialect::probe_for(questions)}, {"asked", questions}};
      return;
    }
    if (!program.error.empty()) throw Refusal(program.error);
  }
  const Syntax syntax(program.text, language);
  const bool counts = request.value("counts", false);
  reply = {{"preprocessed", program.text},
           {"source", request.at("source")},
           {"folder", std::filesystem::current_path()}};
  if (counts) reply["signatures"] = signatures_in(syntax);
  reply.update(rewrite_program({syntax, options, counts}, dialect.has_generic_space()));
  reply["options_for_large_groups"] =
      reply["options"].get<std::string>() + dialect.options_for_large_groups();
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) {
    write_standard_error("cltour-instrument is a part of cltour-check and cltour-run.\n");
    return static_cast<int>(Failure::bad_input);
  }
  alarm(time_limit_s);
  Json reply;
  try {
    answer(Json::from_cbor(read_bytes(argv[1], largest_request_mib)), reply);
  } catch (const std::exception& error) {
    reply["refusal"] = error.what();
  }
  std::string bytes;
  Json::to_cbor(reply, bytes);
  replace_file(argv[2], bytes);
}
