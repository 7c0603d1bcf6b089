# The rewriter is optional. It needs libclang, and the same version's clang for its preprocessor.
file(GLOB prefixes /usr/lib/llvm-*)
list(SORT prefixes COMPARE NATURAL ORDER DESCENDING)
find_path(CLANG_PREFIX include/clang-c/Index.h HINTS ${prefixes} PATHS /usr /usr/local)
if(CLANG_PREFIX)
  find_library(CLANG_LIBRARY clang HINTS "${CLANG_PREFIX}/lib")
  find_program(CLANG_PROGRAM clang HINTS "${CLANG_PREFIX}/bin")
endif()
if(NOT CLANG_LIBRARY OR NOT CLANG_PROGRAM)
  message(STATUS "libclang or clang is missing, so cltour-check will not look inside kernels, and cltour-run cannot work")
  return()
endif()
execute_process(COMMAND "${CLANG_PROGRAM}" -print-resource-dir
  OUTPUT_VARIABLE resources OUTPUT_STRIP_TRAILING_WHITESPACE)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(cltour-instrument ${sources})
cltour_command_target(cltour-instrument)
target_precompile_headers(cltour-instrument REUSE_FROM cltour_precompiled)
target_include_directories(cltour-instrument SYSTEM PRIVATE "${CLANG_PREFIX}/include")
target_link_libraries(cltour-instrument PRIVATE "${CLANG_LIBRARY}")
target_compile_definitions(cltour-instrument PRIVATE
  CLANG_PROGRAM="${CLANG_PROGRAM}" CLANG_RESOURCE_DIR="${resources}")
set_target_properties(cltour-instrument PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/libexec"
  INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS cltour-instrument DESTINATION libexec)
add_dependencies(cltour-check cltour-instrument)
