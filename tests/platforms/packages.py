#!/usr/bin/env python3
"""Installs each package of a folder as a user would, and tries it. Usage: packages.py dist

Windows runs under Wine, and ARM under qemu. Both Linux executables also run on glibc 2.28 itself. Installing the .deb
needs root or sudo, and it is removed afterwards.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

sys.dont_write_bytecode = True
from smoke import expect, try_out  # noqa: E402

ROOT = Path(__file__).resolve().parents[2]
TOOLS = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "slanglens-dev"
WHEELS = {"manylinux_2_28_x86_64": "linux-x86_64", "manylinux_2_28_aarch64": "linux-aarch64", "win_amd64": "win32-x64"}


def call(*words, **options):
    return subprocess.run(
        [str(word) for word in words], check=True, stdout=subprocess.PIPE, text=True, **options
    ).stdout


def launchers(name):
    if "win32-x64" in name:
        return [[ROOT / "tests/platforms/wine"]]
    if "linux-aarch64" in name:
        return [["qemu-aarch64", "-L", TOOLS / "gcc-linux-aarch64/aarch64-conda-linux-gnu/sysroot"]]
    old = TOOLS / "gcc-linux-64/x86_64-conda-linux-gnu/sysroot/lib64"
    return [[], [old / "ld-linux-x86-64.so.2", "--library-path", old]]


def try_unpacked(name, folder):
    [executable] = [path for path in folder.rglob("slanglens*") if path.parent.name in ("bin", "server")]
    expect(any("SPIRV-Tools" in path.read_text() for path in folder.rglob("NOTICES.txt")), "no notices")
    for launcher in launchers(name):
        try_out([*launcher, executable])


def try_archive(package, folder):
    call(*(["tar", "-xf"] if package.suffix == ".gz" else ["unzip", "-q"]), package, cwd=folder)
    try_unpacked(package.name, folder)


def try_universal(package, folder):
    call("unzip", "-q", package, cwd=folder)
    expect(package.stat().st_size < 8_000_000, "the download is over 8 MB")
    expect("SPIRV-Tools" in (folder / "extension/server/NOTICES.txt").read_text(), "no notices")
    try_out(["node", folder / "extension/server/slanglens.cjs"])


def try_wheel(package, folder):
    tag = package.stem.rpartition("-")[2]
    call(sys.executable, "-m", "venv", folder)
    foreign = [] if tag.endswith("x86_64") else ["--platform", tag, "--target", folder / "other"]
    call(folder / "bin/pip", "install", "--quiet", "--no-index", "--no-deps", *foreign, package)
    try_unpacked(WHEELS[tag], folder)


def try_deb(package, folder):
    if package.stem.endswith("_arm64"):
        call("dpkg-deb", "--extract", package, folder)
        return try_unpacked("linux-aarch64", folder)
    expect(not Path("/usr/bin/slanglens").exists(), "slanglens is installed already, and this test would remove it")
    apt = [*([] if os.geteuid() == 0 else ["sudo"]), "apt-get", "-qq", "-y"]
    call(*apt, "install", package)
    try:
        return try_out(["/usr/bin/slanglens"])
    finally:
        call(*apt, "remove", "slanglens")


def try_action(dist, folder):
    """Its download comes from a stand-in for GitHub's command line."""
    (folder / "gh").write_text('#!/bin/sh\nfor word; do [ ! -f "$DIST/$word" ] || cp "$DIST/$word" .; done\n')
    (folder / "gh").chmod(0o755)
    env = os.environ | {"PATH": f"{folder}:{os.environ['PATH']}", "RUNNER_OS": "Linux", "RUNNER_ARCH": "X64"}
    install = [ROOT / "scripts/install-release", "some/repository", folder / "release"]
    try_out([call(*install, env=env | {"DIST": str(dist)}).strip() + "/slanglens"])
    damaged = folder / "damaged"
    damaged.mkdir()
    shutil.copy(dist / "SHA256SUMS", damaged)
    for archive in dist.glob("*linux-x86_64.tar.gz"):
        (damaged / archive.name).write_bytes(archive.read_bytes() + b"\0")
    done = subprocess.run(install, env=env | {"DIST": str(damaged)}, capture_output=True, check=False)
    expect(done.returncode != 0 and b"FAILED" in done.stderr, "a damaged download is taken")


def try_hooks(dist, folder):
    call("tar", "-xf", next(dist.glob("*linux-x86_64.tar.gz")), "--strip-components=1", cwd=folder)
    env = os.environ | {"PATH": f"{folder}/bin:{os.environ['PATH']}", "PRE_COMMIT_HOME": str(folder / "cache")}
    project = folder / "project"
    call("git", "init", "-q", project)
    for text, hook, status in (
        ("float f() { return x; }\n", "check", 1),
        ("float f( ){return 1;}\n", "check", 0),
        ("float f( ){return 1;}\n", "format", 1),
        ("static int a = 1;\n", "format", 0),
    ):
        (project / "a.slang").write_text(text)
        call("git", "add", "a.slang", cwd=project)
        done = subprocess.run(
            ["pre-commit", "try-repo", ROOT, f"slanglens-{hook}"],
            cwd=project,
            env=env,
            capture_output=True,
            text=True,
            check=False,
        )
        expect(done.returncode == status and ("Failed" if status else "Passed") in done.stdout, done.stdout)


def main():
    dist = Path(sys.argv[1]).resolve()
    call("sha256sum", "--check", "--quiet", "SHA256SUMS", cwd=dist)
    ways = {".gz": try_archive, ".zip": try_archive, ".vsix": try_archive, ".whl": try_wheel, ".deb": try_deb}
    trials = [
        (path.name, try_universal if "universal" in path.name else ways[path.suffix], path)
        for path in sorted(dist.glob("slanglens*"))
    ]
    if any(dist.glob("*linux-x86_64.tar.gz")):
        trials += [("the GitHub action", try_action, dist), ("the pre-commit hooks", try_hooks, dist)]
    expect(trials, "there is no package")
    for title, way, subject in trials:
        with tempfile.TemporaryDirectory() as folder:
            way(subject, Path(folder))
        print(f"{title} works", flush=True)


if __name__ == "__main__":
    main()
