# The settings that every target of the tour shares.
function(cltour_target target)
  set_target_properties(${target} PROPERTIES
    CXX_STANDARD 20
    CXX_STANDARD_REQUIRED ON
    CXX_EXTENSIONS OFF
    EXPORT_COMPILE_COMMANDS ON
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin"
    # Compiling a target's files together reads the large headers once, not once a file.
    UNITY_BUILD ON)
  if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    target_compile_options(${target} PRIVATE
      -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
      -Wno-missing-field-initializers $<$<BOOL:${CLTOUR_WERROR}>:-Werror>)
  endif()
endfunction()

# Builds the .cpp files of a folder into bin/cltour-NAME. Further arguments are libraries to link.
function(cltour_add_program name folder)
  file(GLOB sources CONFIGURE_DEPENDS "${folder}/*.cpp")
  add_executable(cltour-${name} ${sources})
  target_link_libraries(cltour-${name} PRIVATE cltour_support ${ARGN})
  cltour_target(cltour-${name})
  add_dependencies(programs cltour-${name})
  install(TARGETS cltour-${name})
endfunction()
