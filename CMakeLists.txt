cmake_minimum_required(VERSION 3.25)
project(cltour VERSION 0.1.0 DESCRIPTION "A tour of OpenCL in small C++ programs" LANGUAGES C CXX)
include(starter/platform.cmake)  # It lies there so that a reader's own project gets it too.

# Another project that pulls this one in gets the two libraries, and nothing else.
if(NOT PROJECT_IS_TOP_LEVEL)
  if(NOT TARGET cltour::common)  # A lesson that was taken away has its own copy.
    add_subdirectory(common)
  endif()
  add_subdirectory(gemm EXCLUDE_FROM_ALL)
  return()
endif()

include(CMakeDependentOption)
# The commands and the tools need Linux, so on any other system this is always on.
cmake_dependent_option(CLTOUR_LESSONS_ONLY "Build only the libraries and the lessons' plain programs"
  OFF LINUX ON)
option(CLTOUR_TESTS "Build the tests" ON)
option(CLTOUR_WERROR "Treat compiler warnings as errors" OFF)
option(CLTOUR_FUZZ "Build the fuzzers; see the fuzz preset" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)  # If CMAKE_UNITY_BUILD is on: one file for each target.
set(CMAKE_OPTIMIZE_DEPENDENCIES ON)  # A library need not wait for those that it links.
if(MSVC)  # Its precompiled headers are tied to one target's object and debug files.
  set(CMAKE_DISABLE_PRECOMPILE_HEADERS ON)
endif()
include(cmake/Targets.cmake)

if(CLTOUR_TESTS)
  enable_testing()
endif()

add_custom_target(programs)  # The commands that are installed.
add_custom_target(lessons)  # The samples' plain programs.
add_custom_target(layers
  COMMAND ${CMAKE_COMMAND} -D "ROOT=${PROJECT_SOURCE_DIR}" -P "${PROJECT_SOURCE_DIR}/cmake/CheckLayers.cmake"
  VERBATIM)
add_subdirectory(common)
cltour_target(cltour_common)
if(NOT MSVC)  # It spends its time in the driver, and lesson 1 waits for it to be compiled.
  target_compile_options(cltour_common PRIVATE $<$<CONFIG:Release>:-O1>)
endif()
add_subdirectory(gemm)
cltour_target(cltour_gemm)

if(CLTOUR_LESSONS_ONLY)
  add_subdirectory(samples)
  if(CLTOUR_TESTS)
    add_subdirectory(tests/portable)
  endif()
  return()
endif()

# A command finds the kernels, and the grader its host programs, in ../share/cltour. In a build tree
# those are links to the source, so an edited kernel needs no rebuild.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share/cltour")
foreach(folder kernels tools)
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${folder}" "${PROJECT_BINARY_DIR}/share/cltour/${folder}" SYMBOLIC)
endforeach()

add_subdirectory(support)
add_subdirectory(samples)

# The lessons need neither of these, so ./tour installs them later, and then configures again.
find_path(DW_INCLUDE_DIR elfutils/libdwfl.h)
find_library(DW_LIBRARY dw)
if(CLTOUR_TESTS)
  find_package(GTest QUIET)
endif()
set(CLTOUR_LEFT_OUT "" CACHE INTERNAL "What lacks a package, and is not built")
if(NOT DW_INCLUDE_DIR OR NOT DW_LIBRARY)
  set(CLTOUR_LEFT_OUT "libdw is missing, so the tools and the tests are left out" CACHE INTERNAL "")
else()
  add_subdirectory(tools)
  if(CLTOUR_TESTS AND NOT GTest_FOUND)
    set(CLTOUR_LEFT_OUT "GoogleTest is missing, so the tests are left out" CACHE INTERNAL "")
  endif()
endif()
include(cmake/Install.cmake)

if(CLTOUR_LEFT_OUT)
  message(WARNING "${CLTOUR_LEFT_OUT}. Install it, and run CMake again.")
  add_test(NAME "${CLTOUR_LEFT_OUT}" COMMAND ${CMAKE_COMMAND} -E false)  # So that ctest cannot pass.
elseif(CLTOUR_TESTS)
  add_subdirectory(tests)
endif()
if(CLTOUR_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
