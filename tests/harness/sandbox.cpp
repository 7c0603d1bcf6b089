#include "sandbox.hpp"

#include <cstdlib>
#include <fstream>

namespace {

// PoCL takes a second to compile any program, so all tests share one cache: those that run a
// command, and those that call OpenCL themselves.
constexpr const char* driver_cache = BUILD_DIR "/pocl-cache";
[[maybe_unused]] const int cache_is_set = setenv("POCL_CACHE_DIR", driver_cache, 1);

}  // namespace

void Sandbox::write(const std::string& name, const std::string& contents) const {
  fs::create_directories(path(name).parent_path());
  std::ofstream(path(name), std::ios::binary) << contents;
}

std::string Sandbox::read(const std::string& name) const {
  return read_bytes(path(name), 256);
}

ProcessResult Sandbox::sh(const std::string& command) const {
  const char* search_path = std::getenv("PATH");
  return run_process({"bash", "-c", command},
                     {.environment = {{"PATH", fmt::format("{}/bin:{}", BUILD_DIR, search_path)},
                                      {"SOURCE", SOURCE_DIR},
                                      {"BUILD", BUILD_DIR},
                                      {"XDG_CACHE_HOME", path("cache")},
                                      {"XDG_STATE_HOME", path("state")},
                                      {"POCL_CACHE_DIR", driver_cache}},
                      .folder = folder_.path(),
                      .time_limit_s = 500});
}

std::string Sandbox::expect(const std::string& command, int status, const Texts& texts) const {
  const ProcessResult result = sh(command);
  std::string output = result.out + result.err;
  EXPECT_EQ(result.exit_code, status) << command << '\n' << result.signal << output;
  for (const std::string& text : texts) {
    EXPECT_TRUE(contains(output, text)) << command << "\ndoes not print: " << text << '\n'
                                        << output;
  }
  return output;
}

nlohmann::json Sandbox::json(const std::string& command, int status) const {
  const ProcessResult result = sh(command + " --json");
  EXPECT_EQ(result.exit_code, status) << command << '\n' << result.out << result.err;
  auto report = nlohmann::json::parse(result.out);
  // A kernel that does not compile exits 1 too, and must not pass for one that was found wrong.
  EXPECT_EQ(report.contains("error"), status > 1) << command << '\n' << result.out;
  return report;
}

std::string Sandbox::broken_kernel(const std::string& file, const std::string& from,
                                   const std::string& to) const {
  fs::remove_all(path("broken"));
  fs::copy(SOURCE_DIR "/kernels", path("broken"), fs::copy_options::recursive);
  std::string source = read("broken/" + file);
  write("broken/" + file, source.replace(source.find(from), from.size(), to));
  return " --kernel-dir broken";
}

std::string Sandbox::oclgrind_log(const std::string& command, int status) const {
  expect("CLTOUR_DEVICE= oclgrind --data-races --uniform-writes --check-api --log oclgrind.log " +
             command,
         status, {"Oclgrind"});
  return read("oclgrind.log");
}

std::string Sandbox::with_drivers(const Texts& libraries) const {
  fs::remove_all(path("vendors"));
  fs::create_directory(path("vendors"));
  for (std::size_t i = 0; i < libraries.size(); ++i) {
    write(fmt::format("vendors/{}.icd", i), libraries[i] + '\n');
  }
  return "CLTOUR_DEVICE= OCL_ICD_FILENAMES= OCL_ICD_VENDORS=$PWD/vendors/ ";
}

std::string Sandbox::on_pocl(const Texts& other_libraries) const {
  const char* chosen = std::getenv("OCL_ICD_VENDORS");
  const fs::path vendors = chosen ? chosen : "/etc/OpenCL/vendors";
  Texts libraries = other_libraries;
  libraries.emplace_back(trim(read_bytes(vendors / "pocl.icd", 1)));
  return with_drivers(libraries);
}

std::string Sandbox::paired_as(const std::string& pairing) const {
  if (pairing == "cross-platform") return on_pocl({oclgrind_library()});
  if (pairing == "one-device")
    return on_pocl() + "POCL_MAX_PTHREAD_COUNT=1 POCL_CPU_MAX_CU_COUNT=1 ";
  if (pairing == "sub-devices")
    return on_pocl() + "POCL_MAX_PTHREAD_COUNT=2 POCL_CPU_MAX_CU_COUNT=2 ";
  // PoCL 4 renamed its CPU driver.
  const bool old = contains(sh(on_pocl() + "cltour-devices").out, "pthread");
  return on_pocl() + (old ? "POCL_DEVICES='pthread pthread' " : "POCL_DEVICES='cpu cpu' ");
}

std::string Sandbox::awkward(const std::string& setting) const {
  // LD_PRELOAD would split the build folder's path at a space.
  fs::copy_file(AWKWARD_DRIVER, path("awkward.so"), fs::copy_options::skip_existing);
  return "LD_PRELOAD=./awkward.so " + setting + " ";
}

std::string Sandbox::on_pocl7() const {
  return with_drivers({pocl_prefix("CLTOUR_TEST_POCL7") / "lib/libpocl.so.2"});
}

std::string Sandbox::with_remote_driver(const std::string& script) const {
  write("private.sh",
        "ip link set lo up || exit 99\n"
        "PATH=$PATH:$CLTOUR_TEST_POCL_REMOTE/bin\n" +
            script + '\n');
  return with_drivers({pocl_prefix("CLTOUR_TEST_POCL_REMOTE") / "lib/libpocl.so.2"}) +
         "unshare --map-root-user --net bash private.sh";
}

fs::path pocl_prefix(const char* variable) {
  const char* folder = std::getenv(variable);
  return folder ? folder : "";
}

std::string read_source(const fs::path& file) {
  return read_bytes(fs::path(SOURCE_DIR) / file, 16);
}

Texts sample_names() {
  Texts names;
  for (const auto& entry : fs::directory_iterator(SOURCE_DIR "/samples")) {
    if (entry.is_directory()) names.push_back(entry.path().filename());
  }
  std::ranges::sort(names);
  for (std::string& name : names) name.erase(0, 3);
  return names;
}

fs::path sample_folder(const std::string& name) {
  for (const auto& entry : fs::directory_iterator(SOURCE_DIR "/samples")) {
    if (entry.path().filename().string().substr(3) == name)
      return "samples" / entry.path().filename();
  }
  throw std::invalid_argument("there is no sample " + name);
}

bool testing_pocl() {
  return platform_name(select_device()) == "Portable Computing Language";
}

std::string oclgrind_library() {
  const std::string library = "/usr/lib/oclgrind/liboclgrind-rt-icd.so";
  return fs::exists(library) ? library : "";
}

std::string as_test_name(const testing::TestParamInfo<std::string>& one) {
  std::string name = one.param;
  std::ranges::replace_if(
      name, [](unsigned char c) { return !std::isalnum(c); }, '_');
  return name;
}
