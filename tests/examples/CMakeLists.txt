# fleet.txt is worked out from the example's templates, not recorded from a run.
add_test(NAME Examples.FleetSailsTurnsAndFires
         COMMAND bash -o pipefail -c [["$0" 2>&1 | diff -u "$1" -]]
                 $<TARGET_FILE:fleet> ${CMAKE_CURRENT_SOURCE_DIR}/fleet.txt)
