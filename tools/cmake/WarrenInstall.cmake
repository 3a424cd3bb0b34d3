# The installed package. No path in it is absolute, so the prefix can be moved.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/Warren)
set(data_dir ${CMAKE_INSTALL_DATADIR}/warren)

set(imports "")
get_property(libraries GLOBAL PROPERTY WARREN_LIBRARIES)
foreach(name IN LISTS libraries)
  set(target warren_${name})
  install(TARGETS ${target} EXPORT warren-${name} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(EXPORT warren-${name} NAMESPACE warren:: FILE ${name}.cmake
          DESTINATION ${package_dir}/${name})

  get_property(source_dir TARGET ${target} PROPERTY SOURCE_DIR)
  get_property(generated_dir TARGET ${target} PROPERTY WARREN_GENERATED_DIR)
  foreach(folder IN ITEMS "${source_dir}/include" ${generated_dir})
    if(EXISTS "${folder}")
      install(DIRECTORY "${folder}/" TYPE INCLUDE FILES_MATCHING PATTERN "*.h")
    endif()
  endforeach()

  get_property(template_folders TARGET ${target} PROPERTY WARREN_TEMPLATES)
  foreach(folder IN LISTS template_folders)
    install(DIRECTORY "${folder}/" DESTINATION ${data_dir}/templates/${name})
  endforeach()

  get_property(packages TARGET ${target} PROPERTY WARREN_PACKAGES)
  list(JOIN packages " " packages)
  string(STRIP "${name} ${packages}" arguments)
  string(APPEND imports "_warren_import(${arguments})\n")
endforeach()

if(TARGET warren)
  set_target_properties(warren protoc-gen-warren PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS warren protoc-gen-warren EXPORT warren-tools)
  install(EXPORT warren-tools NAMESPACE warren:: FILE tools.cmake DESTINATION ${package_dir}/tools)
endif()

install(DIRECTORY proto/ DESTINATION ${data_dir}/proto)
install(FILES tools/gdb/warren.py DESTINATION ${data_dir}/gdb)
install(FILES CHANGELOG.md LICENSE README.md DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/warren)
if(TARGET warren_inspector AND WARREN_THREE_DIR)
  find_file(three_licence NAMES LICENSE copyright PATHS ${WARREN_THREE_DIR} /usr/share/doc/libjs-three
            NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH NO_CACHE)
  install(FILES ${three_licence} DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/warren
          RENAME LICENSE.three.js OPTIONAL)
endif()
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/warren)

configure_package_config_file(tools/cmake/WarrenConfig.cmake.in package/WarrenConfig.cmake
                              INSTALL_DESTINATION ${package_dir} PATH_VARS data_dir)
# A program for one release works with every later one.
write_basic_package_version_file(package/WarrenConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/package/WarrenConfig.cmake
              ${PROJECT_BINARY_DIR}/package/WarrenConfigVersion.cmake
              tools/cmake/WarrenAddModule.cmake
              tools/cmake/WarrenDependencies.cmake
              tools/cmake/WarrenImportsScript.cmake
              tools/cmake/WarrenInstallModule.cmake
              tools/cmake/WarrenLibraries.cmake
              tools/cmake/WarrenManifest.cmake
              tools/cmake/WarrenModuleRules.cmake
              tools/cmake/WarrenReloadable.cmake
              tools/cmake/WarrenSettings.cmake
        DESTINATION ${package_dir})
