find_package(GTest REQUIRED)
find_package(JPEG REQUIRED)
find_package(OpenCL REQUIRED)
find_package(PNG REQUIRED)
find_package(Threads REQUIRED)
include(GoogleTest)

# A driver whose platform is empty or broken.
add_library(mock_driver MODULE harness/mock_driver.cpp)
cltour_target(mock_driver)
add_library(awkward_driver MODULE harness/awkward_driver.cpp)
cltour_target(awkward_driver)
target_link_libraries(awkward_driver PRIVATE ${CMAKE_DL_LIBS})

# BLAS's SGEMM on top of cltour::Gemm, for Netlib's test program.
add_library(sgemm_adapter MODULE harness/sgemm_adapter.cpp)
cltour_target(sgemm_adapter)
target_compile_options(sgemm_adapter PRIVATE -O0)
target_link_libraries(sgemm_adapter PRIVATE cltour::gemm)

# Programs for cltour-check and cltour-trace to watch.
file(GLOB sources CONFIGURE_DEPENDS tools/programs/*.cpp)
foreach(source ${sources})
  cmake_path(GET source STEM program)
  list(APPEND checked_programs ${program})
  add_executable(${program} ${source})
  cltour_target(${program})
  set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  target_compile_options(${program} PRIVATE -O0 -g)
  target_link_libraries(${program} PRIVATE cltour::common Threads::Threads ${CMAKE_DL_LIBS})
endforeach()
target_compile_options(mistakes PRIVATE -O1)  # So that CLHPP's calls are inlined.

# Lesson 20 as it is built for a loader that has only OpenCL 1.2.
add_executable(lesson_without_svm ../samples/20_svm/lesson.cpp ../samples/20_svm/main.cpp)
cltour_target(lesson_without_svm)
set_target_properties(lesson_without_svm PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
target_compile_definitions(lesson_without_svm PRIVATE KERNEL_DIR="")
target_compile_options(lesson_without_svm PRIVATE -O0 -UCLTOUR_LOADER_HAS_SVM)
target_link_libraries(lesson_without_svm PRIVATE cltour::common)

# A benchmark, which is built only on request.
find_path(BOOST_COMPUTE_INCLUDE_DIR boost/compute.hpp)
if(BOOST_COMPUTE_INCLUDE_DIR)
  add_executable(sort_bench EXCLUDE_FROM_ALL peers/sort_bench.cpp)
  cltour_target(sort_bench)
  set_target_properties(sort_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  target_include_directories(sort_bench SYSTEM PRIVATE ${BOOST_COMPUTE_INCLUDE_DIR})
  target_compile_definitions(sort_bench PRIVATE KERNEL_DIR="${PROJECT_SOURCE_DIR}/kernels")
  target_link_libraries(sort_bench PRIVATE 14_scan cltour_support)
endif()

# The checker's model once more, with whatever sanitizers the tests have.
file(GLOB sources CONFIGURE_DEPENDS ../tools/check/model/*.cpp)
add_library(order_model STATIC ${sources})
cltour_target(order_model)
target_include_directories(order_model PRIVATE "${PROJECT_SOURCE_DIR}")
target_compile_options(order_model PRIVATE ${CLTOUR_QUICK_BUILD})

file(GLOB sources CONFIGURE_DEPENDS harness/sandbox.cpp */*_test.cpp)
add_executable(cltour-tests ${sources})
cltour_target(cltour-tests)
target_include_directories(cltour-tests PRIVATE harness)
target_precompile_headers(cltour-tests PRIVATE harness/sandbox.hpp)
set_target_properties(cltour-tests PROPERTIES
  UNITY_BUILD_BATCH_SIZE 12
  RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
# The tests spend their time in the programs that they run, so optimizing them only slows the build.
# With NDEBUG, nlohmann/json would not notice a key that a constant report lacks.
target_compile_options(cltour-tests PRIVATE -O0 -UNDEBUG)
target_link_libraries(cltour-tests PRIVATE cltour_tuning cltour_support order_model 17_fast_matmul GTest::gtest_main)
target_link_libraries(cltour-tests PRIVATE JPEG::JPEG PNG::PNG)  # To make files for lesson 16.
target_compile_definitions(cltour-tests PRIVATE
  SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  BUILD_DIR="${PROJECT_BINARY_DIR}"
  OPENCL_HEADER="${OpenCL_INCLUDE_DIR}/CL/cl.h"
  CXX_FLAGS="${CMAKE_CXX_FLAGS}"
  AWKWARD_DRIVER="$<TARGET_FILE:awkward_driver>"
  SGEMM_ADAPTER="$<TARGET_FILE:sgemm_adapter>"
  MOCK_DRIVER="$<TARGET_FILE:mock_driver>")
add_dependencies(cltour-tests programs lessons awkward_driver mock_driver sgemm_adapter
  lesson_without_svm ${checked_programs})
gtest_discover_tests(cltour-tests
  DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 600)
set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${CMAKE_CURRENT_SOURCE_DIR}/schedule.cmake")
