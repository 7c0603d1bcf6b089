find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
list(FILTER sources EXCLUDE REGEX "/tuning/[^/]+$")
add_library(cltour_support STATIC ${sources})
cltour_target(cltour_support)
target_include_directories(cltour_support PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(cltour_support
  PUBLIC cltour::common fmt::fmt nlohmann_json::nlohmann_json Threads::Threads
  PRIVATE CLI11::CLI11)
foreach(library csv utf8proc uv)
  find_path(${library}_INCLUDE_DIR ${library}.h REQUIRED)
  find_library(${library}_LIBRARY ${library} REQUIRED)
  target_include_directories(cltour_support SYSTEM PRIVATE ${${library}_INCLUDE_DIR})
  target_link_libraries(cltour_support PRIVATE ${${library}_LIBRARY})
endforeach()
# CLI11 is slow to compile, and slower to optimize, so one file includes it.
set_source_files_properties(cli/command_line.cpp PROPERTIES
  COMPILE_DEFINITIONS CLTOUR_VERSION="${PROJECT_VERSION}" COMPILE_OPTIONS -O0)

# Apart from the rest, so that only the commands that multiply wait for gemm to be built.
add_library(cltour_tuning STATIC tuning/tuning_file.cpp)
cltour_command_target(cltour_tuning)
target_link_libraries(cltour_tuning PUBLIC cltour::gemm)

# Every command reuses this target's precompiled header.
file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_library(cltour_precompiled OBJECT "${CMAKE_CURRENT_BINARY_DIR}/empty.cpp")
cltour_command_target(cltour_precompiled)
target_precompile_headers(cltour_precompiled PRIVATE support.hpp)
