// The two ways into a program: as a layer of the loader, and preloaded in front of it.
#include <dlfcn.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "opencl.hpp"
#include "process.hpp"

using namespace cltour::intercept;

namespace {

// We keep pointers into the loader, and may use them until the process ends. So the program's
// dlclose must not unload it. Returns where the library that holds the address starts.
const void* keep_loaded(const void* address) {
  Dl_info library{};
  if (dladdr(address, &library)) dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
  return library.dli_fbase;
}

cl_int become_layer(const void* caller, cl_uint entries, const cl_icd_dispatch* below,
                    cl_uint* entries_out, const cl_icd_dispatch** table_out) {
  static cl_icd_dispatch table{};
  static cl_uint table_entries = 0;
  static const void* first_loader = nullptr;
  const void* loader = keep_loaded(caller);
  if (!below_layer) {
    first_loader = loader;
    table_entries = std::min<cl_uint>(entries, sizeof table / sizeof(void*));
    std::memcpy(&table, below, table_entries * sizeof(void*));
#define FUNCTION(Result, Name, ...) table.cl##Name = cl##Name;
#include "api.def"
    below_layer = below;
    this_process();
  } else if (loader == first_loader) {
    return CL_INVALID_OPERATION;  // The layer is named twice.
  }
  // A second loader, such as one that a Python package brings, gets the same table. Its calls then
  // reach the drivers by way of the first.
  *entries_out = std::min(entries, table_entries);
  *table_out = &table;
  return CL_SUCCESS;
}

}  // namespace

void* cltour::intercept::find_in_loader(const char* name) {
  void* function = dlsym(RTLD_NEXT, name);
  // Python loads the loader privately, where RTLD_NEXT does not look.
  if (void* loader = function ? nullptr : dlopen("libOpenCL.so.1", RTLD_LAZY))
    function = dlsym(loader, name);
  if (function && keep_loaded(function)) return function;
  std::fprintf(stderr, TOOL_NAME ": the program calls %s, which no OpenCL loader provides\n", name);
  std::_Exit(3);
}

cl_int clGetLayerInfo(cl_layer_info what, size_t size, void* value, size_t* size_out) {
  const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
  if (what != CL_LAYER_API_VERSION || (value && size < sizeof version)) return CL_INVALID_VALUE;
  if (value) std::memcpy(value, &version, sizeof version);
  if (size_out) *size_out = sizeof version;
  return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint entries, const cl_icd_dispatch* below, cl_uint* entries_out,
                   const cl_icd_dispatch** table_out) {
  return become_layer(__builtin_return_address(0), entries, below, entries_out, table_out);
}

// Newer Khronos loaders look for these two. Our state lasts as long as the process does.
extern "C" cl_int clInitLayerWithProperties(cl_uint entries, const cl_icd_dispatch* below,
                                            cl_uint* entries_out, const cl_icd_dispatch** table_out,
                                            const cl_properties* /*properties*/) {
  return become_layer(__builtin_return_address(0), entries, below, entries_out, table_out);
}

extern "C" cl_int clDeinitLayer() {
  below_layer = nullptr;  // What lies below may be unloaded next.
  return CL_SUCCESS;
}
