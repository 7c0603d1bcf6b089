find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenCL REQUIRED)
find_package(Threads REQUIRED)
find_path(DW_INCLUDE_DIR elfutils/libdwfl.h REQUIRED)
find_library(DW_LIBRARY dw REQUIRED)

# The layer's table gets every OpenCL function that the hooks define.
file(GLOB hook_files CONFIGURE_DEPENDS intercept/*_hooks.cpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${hook_files})
foreach(file ${hook_files})
  file(STRINGS "${file}" lines REGEX "^[a-z_]+\\*? cl[A-Z]")
  string(REGEX MATCHALL "cl[A-Z][A-Za-z0-9]+" names "${lines}")
  list(APPEND hooks ${names})
endforeach()
list(TRANSFORM hooks REPLACE ".+" "table.\\0 = \\0")
file(CONFIGURE OUTPUT hooks.def CONTENT "@hooks@;\n")

# This is loaded into other programs. It links neither our libraries nor the loader, keeps its C++
# runtime to itself, and exports only the OpenCL functions and free(). Its own calls to free() must
# go where the program's go. The tests build the model once more, with the sanitizers that other
# programs could not load.
file(GLOB sources CONFIGURE_DEPENDS intercept/*.cpp model/*.cpp)
add_library(cltour-intercept MODULE ${sources})
cltour_target(cltour-intercept)
target_include_directories(cltour-intercept SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS} ${CMAKE_CURRENT_BINARY_DIR})
target_compile_options(cltour-intercept PRIVATE -fno-sanitize=all -O2)
# g++ 13 sees an overflow in {fmt} 9's own code, where there is none.
target_compile_options(cltour-intercept PRIVATE
  "$<$<CXX_COMPILER_ID:GNU>:-Wno-array-bounds;-Wno-stringop-overflow>")
target_link_libraries(cltour-intercept PRIVATE
  fmt::fmt-header-only nlohmann_json::nlohmann_json Threads::Threads ${CMAKE_DL_LIBS})
target_link_options(cltour-intercept PRIVATE -fno-sanitize=all -static-libstdc++ -static-libgcc
  LINKER:-Bsymbolic LINKER:--export-dynamic-symbol=free
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/intercept/exports.map")
set_target_properties(cltour-intercept PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/cltour")

cltour_add_command(check *.cpp ${DW_LIBRARY})
target_include_directories(cltour-check SYSTEM PRIVATE ${DW_INCLUDE_DIR})
add_dependencies(cltour-check cltour-intercept)
install(TARGETS cltour-intercept DESTINATION lib/cltour)
