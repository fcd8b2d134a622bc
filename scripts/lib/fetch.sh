# shellcheck shell=bash
# Ways to get a tool. Only `install_debs` changes the system.

# shellcheck disable=SC2034
dsh_version=0.2.1rc2

# once FOLDER COMMAND…: runs the command in a new FOLDER, unless the same command has finished there before.
# It relies on `set -e`, so its result must not be tested.
once() {
  local folder=$1
  shift
  if [ "$(cat "$folder/.made-by" 2>/dev/null)" = "$*" ]; then
    return
  fi
  echo "Getting $folder" >&2
  rm -rf "$folder"
  mkdir -p "$folder"
  (cd "$folder" && "$@") >&2
  echo "$*" >"$folder/.made-by"
}

# Unpacks Debian packages into the current folder.
unpack_debs() {
  mkdir -p apt/lists/partial
  local options=(-qq -o "Dir::State::Lists=$PWD/apt/lists" -o "Dir::Cache=$PWD/apt")
  options+=(-o "APT::Sandbox::User=$(id -un)" -o Acquire::Retries=3)
  # One broken source of the system's must not stop this: the download fails if a package is missing.
  apt-get "${options[@]}" update || true
  apt-get "${options[@]}" download "$@"
  for deb in *.deb; do
    dpkg -x "$deb" .
  done
  rm -r apt ./*.deb
}

# install_debs PACKAGE…: installs Debian packages if that takes no password, and else gives the command and fails.
install_debs() {
  local as_root=(env DEBIAN_FRONTEND=noninteractive)
  [ "$(id -u)" = 0 ] || as_root=(sudo --non-interactive "${as_root[@]}")
  if ! "${as_root[@]}" apt-get --version >/dev/null 2>&1; then
    echo "The tests need: $*. On Debian, run \`sudo apt-get install $*\`, and then try again." >&2
    return 1
  fi
  echo "Installing with apt-get: $*" >&2
  "${as_root[@]}" apt-get -qq update || true
  "${as_root[@]}" apt-get -qq install --no-install-recommends "$@" >/dev/null
}

# The panel's tests need both, and a browser has too many libraries to unpack by hand.
get_npm_and_chromium() {
  local missing=()
  command -v npm >/dev/null || missing+=(npm)
  if [ -z "${CHROMIUM_UNDER_TEST:-}" ] && ! command -v chromium chromium-browser google-chrome >/dev/null; then
    missing+=(chromium)
    export CHROMIUM_UNDER_TEST=/usr/bin/chromium
  fi
  if [ ${#missing[@]} != 0 ]; then
    install_debs "${missing[@]}"
  fi
}

# Makes the current folder a Python environment with these packages.
make_venv() {
  python3 -m venv .
  bin/python -m pip install --quiet --disable-pip-version-check "$@"
}
