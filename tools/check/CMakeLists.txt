find_package(nlohmann_json REQUIRED)
find_package(OpenCL REQUIRED)
find_package(Threads REQUIRED)

add_library(cltour_order_model STATIC model/clock.cpp model/model.cpp model/storage.cpp)
cltour_target(cltour_order_model)

# This is loaded into other programs. It links neither our libraries nor the loader, keeps its C++
# runtime to itself, and exports the OpenCL functions alone.
file(GLOB sources CONFIGURE_DEPENDS intercept/*.cpp)
add_library(cltour-intercept MODULE ${sources})
cltour_target(cltour-intercept)
target_include_directories(cltour-intercept SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
target_link_libraries(cltour-intercept
  PRIVATE cltour_order_model nlohmann_json::nlohmann_json Threads::Threads ${CMAKE_DL_LIBS})
target_link_options(cltour-intercept PRIVATE -fno-sanitize=all -static-libstdc++ -static-libgcc
  LINKER:-Bsymbolic "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/intercept/exports.map")
set_target_properties(cltour-intercept PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/cltour"
  UNITY_BUILD_BATCH_SIZE 0)
foreach(target cltour_order_model cltour-intercept)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_options(${target} PRIVATE -fno-sanitize=all -O2)
endforeach()

cltour_add_program(check .)
add_dependencies(cltour-check cltour-intercept)
install(TARGETS cltour-intercept DESTINATION lib/cltour)
