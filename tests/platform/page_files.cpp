// A program whose files are in memory, as a page's are.

#include "warren/platform/files.h"

int main() {
  const warren::Status saved = warren::platform::StoreFile("saves/first", "x", /*durable=*/true);
  const bool refused = saved.ToString().find("lost with the page") != std::string::npos;
  return refused && warren::platform::StoreFile("saves/scratch", "x") ? 0 : 1;
}
