find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(cltour_support STATIC ${sources})
cltour_target(cltour_support)
set_target_properties(cltour_support PROPERTIES UNITY_BUILD_BATCH_SIZE 12)
set_source_files_properties(command_line.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

target_include_directories(cltour_support PUBLIC "${PROJECT_SOURCE_DIR}")
target_compile_definitions(cltour_support PRIVATE CLTOUR_VERSION="${PROJECT_VERSION}")
# CLI11 and the JSON library are slow to compile, so no header of ours includes them.
target_link_libraries(cltour_support
  PUBLIC cltour::common fmt::fmt Threads::Threads
  PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
