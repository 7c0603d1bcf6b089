// Any of OpenCL's handles, with its type.
#pragma once

#include "object_type.hpp"
#include "opencl.hpp"

namespace cltour::intercept {

struct Handle {
  Handle(cl_context context) : type(ObjectType::context), pointer(context) {}
  Handle(cl_command_queue queue) : type(ObjectType::queue), pointer(queue) {}
  Handle(cl_mem memory) : type(ObjectType::memory), pointer(memory) {}
  Handle(cl_sampler sampler) : type(ObjectType::sampler), pointer(sampler) {}
  Handle(cl_program program) : type(ObjectType::program), pointer(program) {}
  Handle(cl_kernel kernel) : type(ObjectType::kernel), pointer(kernel) {}
  Handle(cl_event event) : type(ObjectType::event), pointer(event) {}

  ObjectType type;
  void* pointer;
};

}  // namespace cltour::intercept
