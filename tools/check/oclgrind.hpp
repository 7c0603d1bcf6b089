// --kernels: running the program on Oclgrind, and turning its log into findings.
#pragma once

#include <thread>

#include "check.hpp"

namespace cltour::check {

class Oclgrind {
 public:
  /// Makes Oclgrind the only driver of programs that start from now on. Throws if it is absent.
  explicit Oclgrind(const std::filesystem::path& folder);
  Oclgrind(const Oclgrind&) = delete;
  Oclgrind& operator=(const Oclgrind&) = delete;
  ~Oclgrind();

  /// Call it when the program has ended.
  void add_findings(Journals& journals);

 private:
  void stop_reading();

  int log_pipe_ = -1;
  std::string log_;
  std::jthread reader_;
};

}  // namespace cltour::check
