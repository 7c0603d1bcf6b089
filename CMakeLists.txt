cmake_minimum_required(VERSION 3.25)
project(cltour VERSION 0.1.0 DESCRIPTION "A tour of OpenCL in small C++ programs" LANGUAGES C CXX)

include(cmake/Targets.cmake)

# Another project that pulls this one in gets cltour::common, and nothing else.
if(NOT PROJECT_IS_TOP_LEVEL)
  add_subdirectory(common)
  return()
endif()

option(CLTOUR_TESTS "Build the tests" ON)
option(CLTOUR_WERROR "Treat compiler warnings as errors" OFF)
option(CLTOUR_FUZZ "Build the fuzzers; see the fuzz preset" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(cmake/DataFolder.cmake)

add_custom_target(programs)  # Everything but the tests.
add_subdirectory(common)
add_subdirectory(support)
add_subdirectory(gemm)
add_subdirectory(samples)
add_subdirectory(tools)
include(cmake/Install.cmake)

if(CLTOUR_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(CLTOUR_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
