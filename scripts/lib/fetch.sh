# shellcheck shell=bash
# Ways to get a tool without installing it into the system.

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

# Makes the current folder a Python environment with these packages.
make_venv() {
  python3 -m venv .
  bin/python -m pip install --quiet --disable-pip-version-check "$@"
}
