# ctest reads this once it has the list of tests.

# The tests that build other projects, or need a driver other than the one under test.
# `./tour test` leaves them to `./tour test --all`, which CI runs.
set(elsewhere
  "^Install\\." "^TakenAway\\." "^Starter\\.Builds" "Netlib"
  "\\..*[Oo]clgrind" "^Oclgrind\\." "^ExerciseLuck\\." "ExplainsTypicalMistakes"  # All on Oclgrind.
  "^RemoteCluster\\." "Spirv" "NewerPocl")
list(JOIN elsewhere | elsewhere)

foreach(test IN LISTS cltour-tests_TESTS)
  if(test MATCHES "${elsewhere}")
    set_tests_properties("${test}" PROPERTIES LABELS elsewhere)
  endif()
  # The tests of a plain suite use the same kernels. Side by side, each would compile them all.
  if(test MATCHES "^([A-Za-z]+)\\.")
    set_tests_properties("${test}" PROPERTIES RESOURCE_LOCK "${CMAKE_MATCH_1}")
  endif()
endforeach()
