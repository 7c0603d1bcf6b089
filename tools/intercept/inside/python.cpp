#include "python.hpp"

#include <dlfcn.h>

#include <cstdio>
#include <string_view>
#include <utility>

namespace cltour::intercept {
namespace {

// A function of Python 3.9 or later, if this process has one.
#define PYTHON(Result, name, ...) \
  Result (*name)(__VA_ARGS__) =   \
      reinterpret_cast<Result (*)(__VA_ARGS__)>(dlsym(RTLD_DEFAULT, #name))

struct Python {
  PYTHON(int, Py_IsInitialized);
  PYTHON(void*, PyGILState_GetThisThreadState);
  PYTHON(int, PyGILState_Check);
  PYTHON(void*, PyInterpreterState_Main);
  PYTHON(void*, PyInterpreterState_ThreadHead, void*);
  PYTHON(void*, PyThreadState_Next, void*);
  PYTHON(int, PyGILState_Ensure);
  PYTHON(void, PyGILState_Release, int);
  PYTHON(void, PyErr_Fetch, void**, void**, void**);
  PYTHON(void, PyErr_Restore, void*, void*, void*);
  PYTHON(void*, PyThreadState_GetFrame, void*);
  PYTHON(void*, PyFrame_GetBack, void*);
  PYTHON(void*, PyFrame_GetCode, void*);
  PYTHON(int, PyFrame_GetLineNumber, void*);
  PYTHON(void*, PyObject_GetAttrString, void*, const char*);
  PYTHON(const char*, PyUnicode_AsUTF8, void*);
  PYTHON(void, Py_DecRef, void*);
};

// A package, the standard library, or code that one of them has generated.
bool is_library(std::string_view file) {
  return file.find("-packages/") != std::string_view::npos ||
         file.find("/lib/python3") != std::string_view::npos ||
         (file.starts_with('<') && file != "<string>" && file != "<stdin>");
}

bool take_line(const Python& python, void* frame) {
  void* code = python.PyFrame_GetCode(frame);
  void* name = python.PyObject_GetAttrString(code, "co_filename");
  const char* file = name ? python.PyUnicode_AsUTF8(name) : nullptr;
  const bool is_users = file && !is_library(file);
  if (is_users)
    std::snprintf(script_line.data(), script_line.size(), "%s:%d", file,
                  python.PyFrame_GetLineNumber(frame));
  python.Py_DecRef(name);
  python.Py_DecRef(code);
  return is_users;
}

}  // namespace

void find_script_line() {
  static const Python python;
  if (!python.PyThreadState_GetFrame) return;
  script_line[0] = '\0';
  void* thread = python.Py_IsInitialized() ? python.PyGILState_GetThisThreadState() : nullptr;
  if (!thread) return;
  // Another thread might hold Python's lock while it waits for one of the caller's.
  const bool is_alone =
      python.PyInterpreterState_ThreadHead(python.PyInterpreterState_Main()) == thread &&
      !python.PyThreadState_Next(thread);
  if (!is_alone && !python.PyGILState_Check()) return;

  const int lock = python.PyGILState_Ensure();
  // An object may be released while an exception is on its way, and that must go on.
  void *type = nullptr, *value = nullptr, *trace = nullptr;
  python.PyErr_Fetch(&type, &value, &trace);
  void* frame = python.PyThreadState_GetFrame(thread);
  while (frame && !take_line(python, frame))
    python.Py_DecRef(std::exchange(frame, python.PyFrame_GetBack(frame)));
  python.Py_DecRef(frame);
  python.PyErr_Restore(type, value, trace);
  python.PyGILState_Release(lock);
}

}  // namespace cltour::intercept
