cltour_add_intercepting_command(trace intercept/*.cpp)
