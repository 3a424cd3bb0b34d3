# shellcheck shell=bash
# The compilers and libraries of each platform, for tools/cross, which sets `platform` and `mode`.
# shellcheck disable=SC2034,SC2154  # The two share variables.

cache=${WARREN_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/warren}
prefix=$cache/$platform/prefix
toolchain=$PWD/tools/platforms/$platform.cmake
configure=(-G Ninja "--toolchain=$toolchain" -DCMAKE_BUILD_TYPE=Release
  -DCMAKE_EXPORT_COMPILE_COMMANDS=ON)
left_out=()
mkdir -p "$prefix" build
export WARREN_PREFIX=$prefix

# Runs apt-get with lists of its own, so that this machine's sources and architectures stay as they
# are. The lists are those of this machine's Debian mirror, for `$architecture`.
private_apt() {
  local state=$cache/apt-$architecture
  local settings=(-qq -o "Dir::Etc::SourceList=$state/sources.list" -o Dir::Etc::SourceParts=-
    -o "Dir::State::Lists=$state/lists" -o Dir::State::Status=/dev/null -o "Dir::Cache=$state"
    -o "APT::Architecture=$architecture" -o "APT::Architectures=$architecture"
    -o "APT::Sandbox::User=$(id -un)" -o Debug::NoLocking=1)
  if [[ ${updated-} != "$architecture" ]]; then
    mkdir -p "$state"/{lists,archives}/partial
    local kind
    for kind in deb deb-src; do
      apt-get indextargets --no-release-info --format "$kind \$(REPO_URI) \$(RELEASE) main" \
        "Release: $release" 'Identifier: Packages' 'Component: main'
    done | sort -u >"$state/sources.list"
    apt-get "${settings[@]}" update --error-on=any || return
    updated=$architecture
  fi
  apt-get "${settings[@]}" "$@"
}
release=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
architecture=$(dpkg --print-architecture)

# once NAME COMMAND... runs the command in an empty folder, unless the cache has what it makes.
once() {
  local name=$1 key
  shift
  local stamp=$cache/$platform/$name.done work=$cache/$platform/$name
  key=$({
    echo "${*//$PWD/}"
    declare -f "$1" install_project
    cat "$toolchain" "${toolchain%/*}/libraries/CMakeLists.txt"
  } | sha256sum)
  [[ $(cat "$stamp" 2>/dev/null) != "$key" ]] || return 0
  echo "Preparing $name for $platform" >&2
  rm -rf "$work"
  mkdir "$work"
  pushd "$work" >/dev/null || exit
  local status=0
  "$@" >"$work.log" 2>&1 || status=$?
  popd >/dev/null || exit
  if ((status != 0)); then
    tail -n 20 "$work.log" >&2
    echo "$name could not be prepared; $work.log has the rest." >&2
    return "$status"
  fi
  rm -rf "$work"
  echo "$key" >"$stamp"
}

# Puts Debian's source of a package in ./source.
get_source() {
  private_apt source --download-only "$1" && dpkg-source --extract ./*.dsc source
}

# install_project FOLDER [OPTION...]
install_project() {
  cmake -S "$1" -B build "${configure[@]}" "-DCMAKE_INSTALL_PREFIX=$prefix/usr" \
    -DCMAKE_INSTALL_LIBDIR=lib -DBUILD_SHARED_LIBS=OFF -DBUILD_TESTING=OFF \
    -DCMAKE_POSITION_INDEPENDENT_CODE=ON "${@:2}" && cmake --build build --target install
}

# from_source PACKAGE [OPTION...] builds a library by its own CMake project.
from_source() {
  get_source "$1" && install_project source "${@:2}"
}

# The same by libraries/CMakeLists.txt, for one that has no such project, or a slow one.
from_bare_source() {
  get_source "$1" && install_project "${toolchain%/*}/libraries" "-DPACKAGE=$1" "-DSOURCE=$PWD/source"
}

# Unpacks the packages, and all that they depend on, into the prefix.
from_binaries() {
  private_apt install --yes --download-only --no-install-recommends -o "Dir::Cache::Archives=$PWD" "$@" ||
    return
  local file
  for file in ./*.deb; do dpkg-deb --extract "$file" "$prefix" || return; done
  find "$prefix" -lname '/*' -print0 | while IFS= read -r -d '' file; do
    ln --symbolic --relative --force --no-target-directory "$prefix$(readlink "$file")" "$file"
  done
}

# Libraries that are only headers suit every platform, whatever their CMake files say of pointers.
headers() {
  private_apt download "$@" || return
  local file
  for file in ./*.deb; do dpkg-deb --extract "$file" "$prefix" || return; done
  # Its package would be looked for only in this machine's own folder of libraries.
  mkdir -p "$prefix/usr/share/utf8cpp"
  echo "include(\"$(echo "$prefix"/usr/lib/*/cmake/utf8cpp/utf8cppConfig.cmake)\")" \
    >"$prefix/usr/share/utf8cpp/utf8cppConfig.cmake"
  find "$prefix" -name utf8cppConfigVersion.cmake -delete -o -name glmConfigVersion.cmake -delete
}

common_libraries() {
  once headers headers libfast-float-dev libglm-dev libutfcpp-dev nlohmann-json3-dev
  once nanopb from_source nanopb -Dnanopb_BUILD_GENERATOR=OFF
  once googletest from_source googletest -DCMAKE_CXX_STANDARD=20 -DCMAKE_CXX_FLAGS_RELEASE=-O0
  once yaml-cpp from_source yaml-cpp -DYAML_CPP_BUILD_TOOLS=OFF -DYAML_CPP_BUILD_TESTS=OFF \
    -DYAML_BUILD_SHARED_LIBS=OFF -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=16
  [[ $mode != quick ]] || return 0
  once lua from_bare_source lua5.4
  once bullet from_bare_source bullet
}

# Older versions of protoc read their arguments in the local code page, unless a manifest says UTF-8.
windows_protobuf() {
  cat >protoc.manifest <<'END'
<assembly xmlns="urn:schemas-microsoft-com:asm.v1" manifestVersion="1.0">
  <application xmlns="urn:schemas-microsoft-com:asm.v3"><windowsSettings>
    <activeCodePage xmlns="http://schemas.microsoft.com/SMI/2019/WindowsSettings">UTF-8</activeCodePage>
  </windowsSettings></application>
</assembly>
END
  x86_64-w64-mingw32-windres -o manifest.o <<<'1 24 "protoc.manifest"' &&
    from_source protobuf -Dprotobuf_BUILD_TESTS=OFF -Dprotobuf_WITH_ZLIB=OFF \
      "-DCMAKE_CXX_FLAGS_RELEASE=-O0 -DNDEBUG" "-DCMAKE_EXE_LINKER_FLAGS=$PWD/manifest.o"
}

# The programs of this project do not compile for Windows, and it installs all or nothing.
windows_dwarf() {
  get_source dwarfutils && cmake -S source -B build "${configure[@]}" -DDWARF_WITH_LIBELF=OFF &&
    cmake --build build --target dwarf-static && cp build/libdwarf/libdwarf.a "$prefix/usr/lib" &&
    cp build/libdwarf/libdwarf.h source/libdwarf/dwarf.h "$prefix/usr/include"
}

windows_sodium() {
  get_source libsodium && autoreconf --install source &&
    source/configure --host=x86_64-w64-mingw32 "--prefix=$prefix/usr" --enable-minimal \
      --disable-shared --disable-ssp --disable-dependency-tracking &&
    make "-j$(getconf _NPROCESSORS_ONLN)" install
}

# Left to the first test, Wine's background programs would hold that test's output open. They end
# after two idle minutes, so this is needed again after a build.
start_wine() {
  mkdir -p "$WINEPREFIX"
  wineserver --persistent=120 </dev/null >/dev/null 2>&1 || true
  wineboot </dev/null >/dev/null 2>&1
}

prepare_windows() {
  install_packages g++-mingw-w64-x86-64-posix libz-mingw-w64-dev wine wine64
  # Wine keeps its own folder, and looks here for the compiler's DLLs.
  export WINEPREFIX=$cache/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winedbg.exe=' \
    LC_ALL=C.UTF-8
  WINEPATH=$(dirname "$(x86_64-w64-mingw32-g++-posix -print-file-name=libstdc++-6.dll)")
  export WINEPATH+=";/usr/x86_64-w64-mingw32/lib;$prefix/usr/bin"
  start_wine

  common_libraries
  [[ $mode != quick ]] || return 0
  options+=(-DWARREN_BUILD_TOOLS=ON)
  once protobuf windows_protobuf
  once libdwarf windows_dwarf
  once httplib from_source cpp-httplib -DHTTPLIB_USE_{OPENSSL,ZLIB,BROTLI}_IF_AVAILABLE=OFF
  once tbb from_source onetbb -DBUILD_SHARED_LIBS=ON -DTBB_TEST=OFF -DTBB_STRICT=OFF \
    -DTBBMALLOC_BUILD=OFF -DTBB_DISABLE_HWLOC_AUTOMATIC_SEARCH=ON -DTBB_ENABLE_IPO=OFF
  install_packages autoconf automake libtool
  once sodium windows_sodium
  once enet from_bare_source enet ||
    left_out+=("Left out: Debian's source of ENet could not be fetched or built")
}

prepare_arm64() {
  install_packages g++-aarch64-linux-gnu qemu-user
  architecture=arm64
  once libraries from_binaries libbullet-dev libcpp-httplib-dev libenet-dev libfast-float-dev \
    libglm-dev libgmock-dev liblua5.4-dev libnanopb-dev libsodium-dev libstdc++-12-dev libtbb-dev \
    libutfcpp-dev libyaml-cpp-dev nlohmann-json3-dev zlib1g-dev
}

prepare_web() {
  # Debian's Emscripten is too old for C++20's library.
  if [[ -z ${EMSCRIPTEN-} ]]; then
    if [[ ! -x $cache/emscripten/bin/emcc ]]; then
      if ! command -v micromamba >/dev/null; then
        echo "Set EMSCRIPTEN to the folder of Emscripten 4's emcc, or install micromamba." >&2
        exit 1
      fi
      micromamba create --quiet --yes --prefix "$cache/emscripten" --channel conda-forge emscripten=4.0.9
    fi
    export PATH=$cache/emscripten/bin:$PATH
    EMSCRIPTEN=$(em-config EMSCRIPTEN_ROOT)
    export EMSCRIPTEN
  fi
  install_packages chromium chromium-driver
  once zlib from_bare_source zlib
  common_libraries
}

# Libraries with a C++ interface are built again, since Debian's are for libstdc++.
prepare_clang() {
  install_packages clang-19 libc++-19-dev libc++abi-19-dev
  common_libraries
  once httplib from_source cpp-httplib -DHTTPLIB_USE_{OPENSSL,ZLIB,BROTLI}_IF_AVAILABLE=OFF
}
