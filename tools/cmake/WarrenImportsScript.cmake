# Run before a library of systems is linked for Windows. Writes STEM.a, which imports every symbol that
# the object files in STEM.txt lack, from a DLL that warren::Reloader replaces by the running program.
cmake_minimum_required(VERSION 3.25)

file(READ "${STEM}.txt" objects)
set(exports "")
foreach(object IN LISTS objects)
  if(object STREQUAL "")
    continue()
  endif()
  execute_process(COMMAND "${OBJDUMP}" --syms "${object}" OUTPUT_FILE "${STEM}.symbols"
                  COMMAND_ERROR_IS_FATAL ANY)
  file(STRINGS "${STEM}.symbols" lacking REGEX "\\(sec +0\\).*\\(scl +2\\)" ENCODING UTF-8)
  # Type 20 is a function, which needs a jump. Anything else is reached through a pointer.
  list(TRANSFORM lacking REPLACE ".*\\(ty +20\\).* ([^ ]+)$" "\"\\1\"")
  list(TRANSFORM lacking REPLACE ".*\\(ty +0\\).* ([^ ]+)$" "\"\\1\" DATA")
  list(TRANSFORM lacking REPLACE "^\"__imp_" "\"")
  list(APPEND exports ${lacking})
endforeach()
list(REMOVE_DUPLICATES exports)
# A function whose address is all that one object takes looks like data there.
set(functions ${exports})
list(FILTER functions EXCLUDE REGEX " DATA$")
list(TRANSFORM functions APPEND " DATA")
list(REMOVE_ITEM exports ${functions} "")
list(JOIN exports "\n" exports)

file(WRITE "${STEM}.def" "LIBRARY warren-running-program.dll\nEXPORTS\n${exports}\n")
cmake_path(GET STEM PARENT_PATH folder)
cmake_path(GET STEM FILENAME name)
execute_process(COMMAND "${DLLTOOL}" --input-def ${name}.def --output-lib ${name}.a
                WORKING_DIRECTORY "${folder}" COMMAND_ERROR_IS_FATAL ANY)
