"""Packs a te binary as a wheel and as npm packages, and prints their paths."""

import argparse
import base64
import hashlib
import io
import json
import tarfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MANIFEST = json.loads((ROOT / "hooks/package.json").read_bytes())
NAME = MANIFEST["name"]
VERSION = MANIFEST["version"]
WHEEL_TAGS = {
    "linux-x64": "manylinux_2_28_x86_64",
    "linux-arm64": "manylinux_2_28_aarch64",
    "darwin-x64": "macosx_11_0_x86_64",
    "darwin-arm64": "macosx_11_0_arm64",
    "win32-x64": "win_amd64",
}
PROGRAMS = {"te", "te.exe", "launcher.mjs"}
# Every file has this time, in 1980, so that the same input gives the same files.
EPOCH = 315532800

Files = dict[str, bytes]


def read(*patterns: str) -> Files:
    paths = [path for pattern in patterns for path in sorted(ROOT.glob(pattern))]
    return {path.name: path.read_bytes() for path in paths}


def mode_of(name: str) -> int:
    return 0o755 if Path(name).name in PROGRAMS else 0o644


def write_tarball(path: Path, manifest: dict, files: Files) -> None:
    files = {**files, **read("LICENSE", "NOTICE"), "package.json": json.dumps(manifest, indent=2).encode()}
    with tarfile.open(path, "w:gz", compresslevel=6) as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(f"package/{name}")
            entry.size = len(content)
            entry.mode = mode_of(name)
            entry.mtime = EPOCH
            archive.addfile(entry, io.BytesIO(content))
    print(path)


def plugin_files() -> Files:
    return read("hooks/*.mjs", "hooks/*.js", "hooks/*.json", "hooks/*.yml", "README.md")


def pack_standalone(binary: Files, folder: Path, platform: str) -> None:
    """The plugin with one system's binary in it, which needs no registry."""
    folder.mkdir(parents=True, exist_ok=True)
    inside = {f"bin/{name}": content for name, content in binary.items()}
    write_tarball(folder / f"{NAME}-{VERSION}-{platform}.tgz", MANIFEST, {**plugin_files(), **inside})


def pack_for_npm(binary: Files, folder: Path, platform: str) -> None:
    """The plugin, and one of the packages of binaries from which a package manager picks its system's."""
    system, processor = platform.split("-")
    manifest = {
        "name": f"{NAME}-{platform}",
        "version": VERSION,
        "description": f"The te binary for {platform}. Install {NAME} to use it.",
        "license": MANIFEST["license"],
        "os": [system],
        "cpu": [processor],
        "preferUnplugged": True,
    }
    if system == "linux":
        manifest["libc"] = ["glibc"]
    write_tarball(folder / f"{NAME}-{platform}-{VERSION}.tgz", manifest, binary)
    optional = {f"{NAME}-{platform}": VERSION for platform in WHEEL_TAGS}
    write_tarball(folder / f"{NAME}-{VERSION}.tgz", {**MANIFEST, "optionalDependencies": optional}, plugin_files())


def record_line(name: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(content)}\n"


def pack_wheel(binary: Files, folder: Path, platform: str) -> None:
    """The binary itself is the wheel's `te`. A command with the package's name starts it, for uvx."""
    module = NAME.replace("-", "_")
    stem = f"{module}-{VERSION}"
    info = f"{stem}.dist-info"
    tag = f"py3-none-{WHEEL_TAGS[platform]}"
    licenses = read("LICENSE", "NOTICE")
    metadata = [
        "Metadata-Version: 2.4",
        f"Name: {NAME}",
        f"Version: {VERSION}",
        f"Summary: {MANIFEST['description']}",
        f"Keywords: {','.join(MANIFEST['keywords'])}",
        f"License-Expression: {MANIFEST['license']}",
        *(f"License-File: {name}" for name in licenses),
        "Requires-Python: >=3.8",
        "Description-Content-Type: text/markdown",
        "",
        (ROOT / "README.md").read_text(encoding="utf-8"),
    ]
    files = {
        f"{module}.py": (ROOT / "packaging/launcher.py").read_bytes(),
        **{f"{stem}.data/scripts/{name}": content for name, content in binary.items()},
        **{f"{info}/licenses/{name}": content for name, content in licenses.items()},
        f"{info}/METADATA": "\n".join(metadata).encode(),
        f"{info}/WHEEL": f"Wheel-Version: 1.0\nGenerator: {NAME}\nRoot-Is-Purelib: false\nTag: {tag}\n".encode(),
        f"{info}/entry_points.txt": f"[console_scripts]\n{NAME} = {module}:main\n".encode(),
    }
    record = "".join(record_line(name, content) for name, content in files.items())
    files[f"{info}/RECORD"] = f"{record}{info}/RECORD,,\n".encode()

    path = folder / f"{stem}-{tag}.whl"
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100000 | mode_of(name)) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    print(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--platform", required=True, help=f"one of {', '.join(WHEEL_TAGS)}")
    parser.add_argument("--standalone", action="store_true", help="write only the plugin with the binary in it")
    args = parser.parse_args()

    binary = {"te.exe" if args.binary.suffix == ".exe" else "te": args.binary.read_bytes()}
    if args.standalone:
        pack_standalone(binary, args.folder, args.platform)
        return
    pack_standalone(binary, args.folder / "standalone", args.platform)
    pack_for_npm(binary, args.folder, args.platform)
    pack_wheel(binary, args.folder, args.platform)


if __name__ == "__main__":
    main()
