cmake_minimum_required(VERSION 3.18)
# Optimized, with the line numbers that debuggers and cltour-check use.
set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Debug, Release or RelWithDebInfo")
project(lesson LANGUAGES CXX)
include(platform.cmake)

find_package(OpenCL REQUIRED)
find_package(Threads REQUIRED)

add_executable(lesson main.cpp lesson.cpp)
# It may choose its own version of OpenCL, so no other file may read the headers for it.
set_source_files_properties(lesson.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
use_utf8_paths(lesson)
target_compile_features(lesson PRIVATE cxx_std_20)
target_link_libraries(lesson PRIVATE OpenCL::OpenCL Threads::Threads)
# The kernels are read from here at run time, so an edit to one needs no rebuild.
target_compile_definitions(lesson PRIVATE KERNEL_DIR="${PROJECT_SOURCE_DIR}/kernels"
  CL_HPP_TARGET_OPENCL_VERSION=120 CL_HPP_MINIMUM_OPENCL_VERSION=120 CL_HPP_ENABLE_EXCEPTIONS)

if(EXISTS "${PROJECT_SOURCE_DIR}/cltour")  # The tour's helpers, which lessons 1 and 2 do without.
  add_subdirectory(cltour)
  target_link_libraries(lesson PRIVATE cltour::common)
endif()

enable_testing()
add_test(NAME result_matches_the_host COMMAND lesson)
set_tests_properties(result_matches_the_host PROPERTIES SKIP_RETURN_CODE 77)
