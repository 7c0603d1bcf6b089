#include "rewriting.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>

#include <filesystem>
#include <fstream>

#include "checker.hpp"

namespace cltour::check {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Variable, space, is_given, number_type, size, layout, reads,
                                   writes, may_write, piece)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KernelFacts, variables, orders_by)

namespace {

using nlohmann::json;

// Whoever reads the file sees all of it or none.
void write_cbor(const std::string& file, const json& document) {
  const std::string draft = fmt::format("{}.{}", file, gettid());
  std::ofstream stream(draft, std::ios::binary);
  json::to_cbor(document, stream);
  stream.close();
  if (!stream || std::rename(draft.c_str(), file.c_str()) != 0) std::remove(draft.c_str());
}

json read_cbor(const std::string& file) {
  const json document = json::from_cbor(std::ifstream(file, std::ios::binary), true, false);
  return document.is_object() ? document : json();
}

// Its environment has no preload, and it shares no stream with the program.
json run_rewriter(const json& request, const std::string& reply_file) {
  const std::string program = setting(rewriter_variable), request_file = reply_file + ".request";
  const std::string scratch = "TMPDIR=" + setting(twin_folder_variable);
  const std::string libraries = "LD_LIBRARY_PATH=" + setting(library_path_variable);
  write_cbor(request_file, request);
  std::remove(reply_file.c_str());
  std::array arguments = {program.c_str(), request_file.c_str(), reply_file.c_str(),
                          static_cast<const char*>(nullptr)};
  std::array environment = {scratch.c_str(), libraries.c_str(), static_cast<const char*>(nullptr)};

  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  for (const int stream : {0, 1, 2})
    posix_spawn_file_actions_addopen(&streams, stream, "/dev/null", O_RDWR, 0);
  pid_t child = 0;
  if (posix_spawn(&child, program.c_str(), &streams, nullptr, const_cast<char**>(arguments.data()),
                  const_cast<char**>(environment.data())) == 0) {
    while (waitpid(child, nullptr, 0) < 0 && errno == EINTR) continue;
  }
  posix_spawn_file_actions_destroy(&streams);
  return read_cbor(reply_file);
}

// What a driver has said about its macros. Only its own options change those.
struct Answers {
  std::set<std::string> asked, answers;
};

std::string options_for_probe(const std::string& options) {
  std::istringstream words(options);
  std::string kept;
  for (std::string word; words >> word;) {
    if (word.starts_with("-cl-") && word != "-cl-kernel-arg-info") kept += word + ' ';
  }
  return kept;
}

bool add_answers(cl_context context, cl_device_id device, const json& reply,
                 const std::string& options, Answers& known) {
  const char* source = reply["probe"].get_ref<const std::string&>().c_str();
  cl_program probe = REAL(clCreateProgramWithSource, context, 1, &source, nullptr, nullptr);
  if (!probe) return false;
  const bool is_built = REAL(clBuildProgram, probe, 1, &device, (options + "-w").c_str(), nullptr,
                             nullptr) == CL_SUCCESS;
  std::istringstream names(is_built ? TEXT(clGetProgramInfo, probe, CL_PROGRAM_KERNEL_NAMES) : "");
  for (std::string name; std::getline(names, name, ';');) known.answers.insert(name);
  known.asked.merge(reply["asked"].get<std::set<std::string>>());
  REAL(clReleaseProgram, probe);
  return is_built && !known.answers.empty();
}

std::string cache_file_for(std::string_view binary) {
  return fmt::format("{}/{:016x}-{}", setting(source_cache_variable),
                     std::hash<std::string_view>()(binary), binary.size());
}

}  // namespace

Rewriting rewrite(cl_context context, cl_device_id device, json request) {
  if (setting(rewriter_variable).empty())
    return {"cltour was built without libclang; install libclang-dev and clang"};
  static std::atomic<int> count;
  const std::string file =
      fmt::format("{}/program-{}-{}", setting(twin_folder_variable), getpid(), ++count);

  static auto& drivers = *new std::map<std::pair<cl_device_id, std::string>, Answers>;
  const std::pair driver(device, options_for_probe(request["options"]));
  Answers known = with_checker([&](Checker&) { return drivers[driver]; });
  request["address_bits"] = INFO(clGetDeviceInfo, cl_uint, device, CL_DEVICE_ADDRESS_BITS);
  json reply;
  do {
    if (reply.contains("probe") && !add_answers(context, device, reply, driver.second, known))
      return {"the driver would not say which macros it defines"};
    if (!request.contains("preprocessed"))
      request.update({{"asked", known.asked}, {"answers", known.answers}});
    reply = run_rewriter(request, file);
  } while (reply.contains("probe"));
  with_checker([&](Checker&) { drivers[driver] = known; });

  if (!reply.contains("twin"))
    return {reply.is_null() ? "cltour-instrument crashed, or ran out of time"
                            : reply["refusal"].get<std::string>()};
  request["preprocessed"] = reply["preprocessed"];
  return {{},
          file,
          request,
          reply["twin"],
          reply["options"],
          reply["options_for_large_groups"],
          reply["most_objects"],
          reply["log_bytes"],
          reply["spare_local_bytes"],
          reply["kernels"],
          reply["decimal_commas"]};
}

void save_request(std::string_view binary, const json& request) {
  namespace fs = std::filesystem;
  if (setting(mode_variable).empty()) return;
  std::error_code error;
  const fs::path folder = setting(source_cache_variable);
  fs::create_directories(folder, error);
  fs::permissions(folder, fs::perms::owner_all, error);  // It will hold the user's source.
  if (!error) write_cbor(cache_file_for(binary), request);
}

json load_request(std::string_view binary) {
  const json request = read_cbor(cache_file_for(binary));
  return request.contains("options") && request["options"].is_string() ? request : json();
}

}  // namespace cltour::check
