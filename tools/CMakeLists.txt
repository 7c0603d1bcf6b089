cltour_add_program(bench bench cltour_gemm ${CMAKE_DL_LIBS})
add_subdirectory(check)

cltour_add_program(exercise exercise)
file(GLOB exercises CONFIGURE_DEPENDS exercise/exercises/*.cpp)
target_sources(cltour-exercise PRIVATE ${exercises})
set_target_properties(cltour-exercise PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
