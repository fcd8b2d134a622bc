# shellcheck shell=bash
# Gets Wine 10 from Debian 13, and DSH's Windows build.

# Wine with all that it needs, its C library included, as a root folder of its own.
unpack_wine() {
  local mirror=${DEBIAN_MIRROR:-$(apt-get update --print-uris | sed -n "s|^'\(.*/debian\)/dists/.*|\1|p" | sed -n 1p)}
  local keyring=/usr/share/keyrings/debian-archive-keyring.gpg
  mkdir -p apt/{lists/partial,archives/partial,none}
  touch apt/status
  echo "deb [signed-by=$keyring] ${mirror:?set DEBIAN_MIRROR to a mirror of Debian} trixie main" >apt/sources.list
  local options=(-qq -o "Dir::Etc::SourceList=$PWD/apt/sources.list" -o "Dir::Etc::SourceParts=$PWD/apt/none")
  options+=(-o "Dir::State::Lists=$PWD/apt/lists" -o "Dir::State::Status=$PWD/apt/status")
  options+=(-o "Dir::Cache=$PWD/apt" -o "Dir::Cache::Archives=$PWD/apt/archives")
  options+=(-o "APT::Sandbox::User=$(id -un)" -o Acquire::Retries=3)
  apt-get "${options[@]}" update
  apt-get "${options[@]}" install --yes --download-only --no-install-recommends "$@"
  for deb in apt/archives/*.deb; do
    dpkg -x "$deb" .
  done
  rm -r apt

  # The package's install script marks this library as Wine's own. Without that, Wine does not start.
  local zlib=usr/x86_64-w64-mingw32/lib/zlib1.dll
  local marked=usr/lib/x86_64-linux-gnu/wine/x86_64-windows/zlib1.dll
  cp "$zlib" "$marked"
  printf 'Wine builtin DLL' | dd of="$marked" bs=32 seek=2 conv=notrunc,sync status=none
  echo '<fontconfig><cachedir>/tmp/fonts</cachedir></fontconfig>' >etc/fonts/fonts.conf
}

unpack_windows_dsh() {
  python3 -m pip install --quiet --disable-pip-version-check --no-deps --no-compile --only-binary :all: \
    --platform win_amd64 --target . "$1"
  mv deepseek_harness_runtime/runtime/* .
}
