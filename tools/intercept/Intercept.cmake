# What cltour-check and cltour-trace are both built from: launcher/ goes into the command, and
# inside/ into the library that the command puts into another program.
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenCL REQUIRED)
find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS "${CMAKE_CURRENT_LIST_DIR}/launcher/*.cpp")
add_library(cltour_launcher STATIC ${sources})
cltour_command_target(cltour_launcher)
target_precompile_headers(cltour_launcher REUSE_FROM cltour_precompiled)
target_include_directories(cltour_launcher SYSTEM PRIVATE ${DW_INCLUDE_DIR})
target_link_libraries(cltour_launcher PRIVATE ${DW_LIBRARY})

# Builds bin/cltour-NAME from this folder, and its library from the patterns that follow the name.
function(cltour_add_intercepting_command name)
  # This is loaded into other programs. It links neither our libraries nor the loader, keeps its C++
  # runtime to itself, and exports only the OpenCL functions and the checker's few from the C
  # library. Its own calls to free() and realloc() must go where the program's go. Other programs
  # could not load the sanitizers.
  set(library cltour-${name}-hooks)
  set(inside "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/inside")
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN} "${inside}/*.cpp")
  add_library(${library} MODULE ${sources})
  cltour_target(${library})
  target_include_directories(${library} PRIVATE "${PROJECT_SOURCE_DIR}")
  target_include_directories(${library} SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
  target_compile_definitions(${library} PRIVATE TOOL_NAME="cltour-${name}")
  # Each call looks at a few thread-local flags. With initial-exec, that calls no dynamic linker.
  target_compile_options(${library} PRIVATE -fno-sanitize=all -O2 -ftls-model=initial-exec)
  # g++ 13 sees an overflow in {fmt} 9's own code, where there is none.
  target_compile_options(${library} PRIVATE
    "$<$<CXX_COMPILER_ID:GNU>:-Wno-array-bounds;-Wno-stringop-overflow>")
  target_link_libraries(${library} PRIVATE
    fmt::fmt-header-only nlohmann_json::nlohmann_json Threads::Threads ${CMAKE_DL_LIBS})
  target_link_options(${library} PRIVATE -fno-sanitize=all -static-libstdc++ -static-libgcc
    LINKER:-Bsymbolic LINKER:--export-dynamic-symbol=free LINKER:--export-dynamic-symbol=realloc
    "LINKER:--version-script=${inside}/exports.map")
  set_target_properties(${library} PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/cltour")
  install(TARGETS ${library} DESTINATION lib/cltour)

  cltour_add_command(${name} *.cpp cltour_launcher)
  add_dependencies(cltour-${name} ${library})
endfunction()
