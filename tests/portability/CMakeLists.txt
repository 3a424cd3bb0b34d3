# Optimised, since that is when a compiler would contract or reorder arithmetic.
timed_module(travel PROTO_PATH . PROTOS travel.proto SOURCES systems.cpp TEMPLATES entities
             DEPENDS warren::scene)
add_executable(traveller traveller.cpp)
warren_own_target(traveller)
set_target_properties(traveller PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_link_libraries(traveller PRIVATE travel warren::platform warren::save)

# `tools/cross --quick` builds neither Lua nor the template compiler.
set(parts core)
if(TARGET warren::lua AND NOT WARREN_CORE_ONLY)
  set(parts all)
  timed_module(travel_scripts SCRIPTS scripts DEPENDS travel warren::lua)
  target_link_libraries(traveller PRIVATE travel_scripts warren::authoring)
  target_compile_definitions(traveller PRIVATE "TRAVEL_SOURCES=\"${CMAKE_CURRENT_SOURCE_DIR}\""
                             "TRAVEL_STOCK=\"${PROJECT_SOURCE_DIR}/templates/entities\"")
endif()

# With tools from another build, that build's traveller is the one to agree with.
set(other $<TARGET_FILE:traveller>)
if(WARREN_HOST_TOOLS)
  set(other ${WARREN_HOST_TOOLS}/traveller)
endif()
add_test(NAME Portability.TwoBuildsAgreeOnHashesSavesAndTemplates
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/agree.sh ${parts} ${other}
                 ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:traveller>)
set_tests_properties(Portability.TwoBuildsAgreeOnHashesSavesAndTemplates PROPERTIES LABELS portability)

if(WIN32 AND TARGET warren)
  add_test(NAME Portability.WindowsToolsGiveWhatThisMachinesGive
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/windows_tools_test.py ${WARREN_HOST_TOOLS}
                   $<TARGET_FILE_DIR:warren> $<TARGET_FILE:protobuf::protoc> ${PROJECT_BINARY_DIR})
endif()
