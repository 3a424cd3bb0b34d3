#include "base/type_names.h"

namespace warren::detail {

std::string ClassNameOf(std::string_view signature) {
  // GCC and Clang end with "[with S = Name]" or "[S = Name]"; MSVC has "SignatureOf<class Name>(".
  const std::size_t equals = signature.find("S = ");
  const std::size_t begin = equals != std::string_view::npos ? equals + 4 : signature.find('<') + 1;
  std::string name(signature.substr(begin, signature.find_last_of("]>") - begin));
  for (const std::string_view noise : {"{anonymous}::", "(anonymous namespace)::",
                                       "`anonymous-namespace'::", "class ", "struct ", " "}) {
    for (std::size_t at = name.find(noise); at != std::string::npos; at = name.find(noise, at)) {
      name.erase(at, noise.size());
    }
  }
  return name;
}

}  // namespace warren::detail
