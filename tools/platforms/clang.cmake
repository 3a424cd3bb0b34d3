# This machine, with clang 19 and libc++, which Apple's compiler is made of.
set(CMAKE_C_COMPILER clang-19)
set(CMAKE_CXX_COMPILER clang++-19)
set(CMAKE_CXX_FLAGS_INIT -stdlib=libc++)
set(CMAKE_PREFIX_PATH "$ENV{WARREN_PREFIX}/usr")
# Debian's is for libstdc++.
set(CMAKE_DISABLE_FIND_PACKAGE_TBB ON)
