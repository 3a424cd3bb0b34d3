# Writes OUTPUT, the C++ that holds the files NAMES (separated by commas) of FOLDER.

string(REPLACE , ";" names "${NAMES}")
set(arrays "")
set(rows "")
foreach(name IN LISTS names)
  file(READ "${FOLDER}/${name}" bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  string(MAKE_C_IDENTIFIER "${name}" id)
  string(APPEND arrays "constexpr unsigned char ${id}[] = {${bytes}};\n")
  string(APPEND rows "  if (name == \"${name}\") return {reinterpret_cast<const char*>(${id}), sizeof ${id}};\n")
endforeach()
file(WRITE "${OUTPUT}" "// Generated from the inspector's page. Do not edit.
#include \"http/page.h\"

namespace warren::inspector {

${arrays}
std::string_view PageFile(std::string_view name) {
${rows}  return {};
}

}  // namespace warren::inspector
")
