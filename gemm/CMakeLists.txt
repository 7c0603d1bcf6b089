find_package(fmt REQUIRED)

# The kernels are compiled in, as rows of a table: {"name", R"(text)"},
file(GLOB kernels CONFIGURE_DEPENDS ../kernels/gemm/*.cl ../kernels/gemm/*.h)
set(table "${CMAKE_CURRENT_BINARY_DIR}/kernel_files.hpp")
add_custom_command(OUTPUT "${table}"
  COMMAND ${CMAKE_COMMAND} -D "FILES=${kernels}" -D "OUTPUT=${table}"
          -P "${CMAKE_CURRENT_SOURCE_DIR}/Embed.cmake"
  DEPENDS ${kernels} Embed.cmake
  VERBATIM)

file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
add_library(cltour_gemm STATIC ${sources} "${table}")
add_library(cltour::gemm ALIAS cltour_gemm)
set_target_properties(cltour_gemm PROPERTIES EXPORT_NAME gemm POSITION_INDEPENDENT_CODE ON)
target_include_directories(cltour_gemm
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  PRIVATE internal "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(cltour_gemm PUBLIC cltour::common PRIVATE fmt::fmt)
