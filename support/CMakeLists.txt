find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(JPEG REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PNG REQUIRED)
find_package(Threads REQUIRED)

# Every command reuses this target's precompiled header. It comes first so that it is built first,
# beside the library, which leaves no core idle before lesson 1.
file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_library(cltour_precompiled OBJECT "${CMAKE_CURRENT_BINARY_DIR}/empty.cpp")
cltour_command_target(cltour_precompiled)
target_precompile_headers(cltour_precompiled PRIVATE support.hpp)

file(GLOB matrix_sources CONFIGURE_DEPENDS matrix/*.cpp cli/operand_options.cpp verify/product_check.cpp)
file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
list(REMOVE_ITEM sources ${matrix_sources})
list(FILTER sources EXCLUDE REGEX "/support/(picture|roofs|tuning)/[a-z_]+.cpp$")
add_library(cltour_support STATIC ${sources})
cltour_target(cltour_support)
target_compile_options(cltour_support PRIVATE $<$<CONFIG:Release>:-Og>)  # Lesson 1 waits for it.
target_include_directories(cltour_support PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(cltour_support
  PUBLIC cltour::common fmt::fmt nlohmann_json::nlohmann_json Threads::Threads
  PRIVATE CLI11::CLI11)
find_path(utf8proc_INCLUDE_DIR utf8proc.h REQUIRED)
find_library(utf8proc_LIBRARY utf8proc REQUIRED)
target_include_directories(cltour_support SYSTEM PRIVATE ${utf8proc_INCLUDE_DIR})
target_link_libraries(cltour_support PRIVATE ${utf8proc_LIBRARY})
# CLI11 is slow to compile, and slower to optimize, so one file includes it.
set_source_files_properties(cli/command_line.cpp PROPERTIES
  COMPILE_DEFINITIONS CLTOUR_VERSION="${PROJECT_VERSION}" COMPILE_OPTIONS -O0)

# Reading matrices and checking products need full optimization, which is slow to compile. So they
# are apart, and only the commands that use them wait.
add_library(cltour_matrix STATIC ${matrix_sources})
cltour_target(cltour_matrix)
target_include_directories(cltour_matrix SYSTEM PRIVATE ${utf8proc_INCLUDE_DIR})
target_link_libraries(cltour_matrix PUBLIC cltour_support)

# Likewise, each of these folders is a library of its own.
foreach(folder picture roofs tuning)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_library(cltour_${folder} STATIC ${sources})
  cltour_command_target(cltour_${folder})
  target_link_libraries(cltour_${folder} PUBLIC cltour_support)
endforeach()
target_precompile_headers(cltour_picture REUSE_FROM cltour_precompiled)
target_precompile_headers(cltour_roofs REUSE_FROM cltour_precompiled)
target_link_libraries(cltour_picture PRIVATE JPEG::JPEG PNG::PNG)
target_link_libraries(cltour_tuning PUBLIC cltour::gemm cltour_matrix)
