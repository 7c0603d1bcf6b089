add_executable(cltour-fuzz fuzz.cpp "${PROJECT_SOURCE_DIR}/tools/check/suppressions.cpp")
cltour_target(cltour-fuzz)
target_link_libraries(cltour-fuzz PRIVATE cltour_tuning cltour_support)
target_link_options(cltour-fuzz PRIVATE -fsanitize=fuzzer)
