# shellcheck shell=bash
# Installs Debian packages for the scripts that source this file.

# shellcheck disable=SC2034  # Those scripts use the lists.
{
  build_packages=(g++ cmake ninja-build protobuf-compiler libprotobuf-dev libprotoc-dev
    libnanopb-dev libyaml-cpp-dev nlohmann-json3-dev libtbb-dev pkg-config libbullet-dev
    liblua5.4-dev libenet-dev libsodium-dev libcpp-httplib-dev libsdl2-dev libutfcpp-dev zlib1g-dev
    libdwarf-dev libfast-float-dev libjs-three)
  test_packages=("${build_packages[@]}" libgtest-dev libgmock-dev libbenchmark-dev libglm-dev
    libyaml-dev curl dpkg-dev file git locales make python3 python3-jsonschema python3-yaml)
}

# Installs those of the named packages that are missing.
install_packages() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian, so these packages' equivalents must be installed already: $*" >&2
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    if [[ $(dpkg-query --show --showformat='${Status}' "$package" 2>&1) != *"ok installed"* ]]; then
      missing+=("$package")
    fi
  done
  ((${#missing[@]} > 0)) || return 0

  echo "Installing missing packages: ${missing[*]}" >&2
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "There is no sudo. As root, run: apt-get install ${missing[*]}" >&2
      return 1
    fi
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --yes --no-install-recommends "${missing[@]}" >&2
}
