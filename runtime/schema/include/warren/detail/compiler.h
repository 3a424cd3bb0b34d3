#pragma once

/// An attribute of g++ and clang, which other compilers go without.
#if defined(__GNUC__) || defined(__clang__)
#define WARREN_GNU(attribute) [[gnu::attribute]]
#else
#define WARREN_GNU(attribute)
#endif
