# Writes OUTPUT, the C++ that holds FILES, each of which is NAME=PATH.

set(arrays "")
set(rows "")
foreach(file IN LISTS FILES)
  string(REGEX MATCH "^([^=]*)=(.*)" unused "${file}")
  set(name "${CMAKE_MATCH_1}")
  file(READ "${CMAKE_MATCH_2}" bytes HEX)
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
