add_library(cltour_gemm STATIC candidates.cpp choice.cpp multiplier.cpp steps.cpp tuning_file.cpp)
cltour_target(cltour_gemm)
target_link_libraries(cltour_gemm PUBLIC cltour_support)
