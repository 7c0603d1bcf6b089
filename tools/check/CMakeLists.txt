cltour_add_intercepting_command(check intercept/*.cpp model/*.cpp)
