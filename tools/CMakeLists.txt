cltour_add_command(bench bench/*.cpp cltour_gemm cltour_matrix ${CMAKE_DL_LIBS})
cltour_add_command(exercise exercise/*.cpp)
include(intercept/Intercept.cmake)
add_subdirectory(check)
add_subdirectory(instrument)
add_dependencies(cltour-exercise cltour-check)  # It grades host programs with that command.
cltour_add_command(run run/*.cpp cltour_matrix cltour_picture cltour_roofs)
add_dependencies(cltour-run cltour-check)  # That checks its first launch.
add_subdirectory(trace)
add_dependencies(cltour-trace cltour-run)  # That gives a captured launch its types.
