# shellcheck shell=bash
# Builds for another system, from Linux. Tools and output go under target/cross.
source scripts/lib/fetch.sh

mkdir -p target/cross
cross=$(cd target/cross && pwd -P)
export CARGO_TARGET_DIR=$cross/build

# The oldest systems that DSH's own wheels run on. packaging/pack.py puts the same in each wheel's name.
glibc=2.28
export MACOSX_DEPLOYMENT_TARGET=11.0

target_of() {
  case $1 in
    linux-x64) echo x86_64-unknown-linux-gnu ;;
    linux-arm64) echo aarch64-unknown-linux-gnu ;;
    darwin-x64) echo x86_64-apple-darwin ;;
    darwin-arm64) echo aarch64-apple-darwin ;;
    win32-x64) echo x86_64-pc-windows-gnu ;;
    *) return 1 ;;
  esac
}

# A copy of this Rust, with the source of its standard library.
copy_rust_with_source() {
  local sysroot=$1 version=$2
  if ! command -v micromamba >/dev/null; then
    echo "Rust has no standard library for this target: add it with \`rustup target add\`, or install micromamba" >&2
    return 1
  fi
  micromamba create --yes --quiet --no-deps --prefix "$PWD/source" --channel conda-forge "rust-src=$version"
  cp -a "$sysroot/bin" "$sysroot/lib" .
  cp -a source/lib/rustlib/src lib/rustlib/
  rm -r source
}

# cross_cargo PLATFORM PROFILE COMMAND ARGUMENT…: `cargo COMMAND` for that platform.
cross_cargo() (
  local platform=$1 profile=$2 command=$3
  shift 3
  local target
  target=$(target_of "$platform")
  local options=(--locked --profile "$profile" --config 'profile.dev.package."*".opt-level=0')

  # Where rustup has not added the target, its standard library is built from source.
  if [ ! -d "$(rustc --print target-libdir --target "$target")" ]; then
    once "$cross/rust" copy_rust_with_source "$(rustc --print sysroot)" "$(rustc --version | cut -d' ' -f2)"
    export PATH=$cross/rust/bin:$PATH LD_LIBRARY_PATH=$cross/rust/lib RUSTC_BOOTSTRAP=1
    options+=("-Zbuild-std=std,panic_unwind")
  fi

  if [ "$platform" = win32-x64 ]; then
    if ! command -v x86_64-w64-mingw32-gcc >/dev/null; then
      once "$cross/mingw" unpack_debs gcc-mingw-w64-x86-64-win32 gcc-mingw-w64-x86-64-win32-runtime \
        gcc-mingw-w64-base binutils-mingw-w64-x86-64 mingw-w64-x86-64-dev mingw-w64-common
      ln -sf x86_64-w64-mingw32-gcc-win32 "$cross/mingw/usr/bin/x86_64-w64-mingw32-gcc"
      PATH=$cross/mingw/usr/bin:$PATH
    fi
    exec cargo "$command" --target "$target" "${options[@]}" "$@"
  fi

  once "$cross/zig" make_venv ziglang==0.17.1 cargo-zigbuild==0.24.1
  PATH=$cross/zig/bin:$PATH
  case $platform in
    linux-*) target+=.$glibc ;;
    darwin-*) set -- "$@" -- -L "framework=$PWD/packaging/macos" ;;
  esac
  exec cargo-zigbuild "$command" --target "$target" "${options[@]}" "$@"
)

# binary_of PLATFORM PROFILE: where `cross_cargo` leaves te.
binary_of() {
  local name=te
  if [ "$1" = win32-x64 ]; then
    name=te.exe
  fi
  echo "$CARGO_TARGET_DIR/$(target_of "$1")/${2/#dev/debug}/$name"
}
