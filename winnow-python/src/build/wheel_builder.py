"""Builds the wheel with the standard library alone, so that building needs no Python package.

Maven runs this file to pack what it has built. pip calls `build_wheel` (PEP 517), which runs Maven.
"""

import base64
import hashlib
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from pathlib import Path

MODULE = Path(__file__).resolve().parents[2]
ROOT = MODULE.parent
TARGET = MODULE / "target"
JAVA_MODULES = "java.base,java.logging,jdk.incubator.vector,jdk.management"  # Lucene warns without the last

# The package uses only ctypes and CPython's stable ABI, so one wheel serves every version of CPython.
TAG = "py3-none-" + sysconfig.get_platform().replace("-", "_").replace(".", "_")


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: str | None = None) -> str:
    if not shutil.which("mvn"):
        sys.exit("Building Winnow from source needs Maven, JDK 25, gcc and g++, and mvn is not on PATH.")
    options = ["-B", "-q", "-Dquick", "-DskipTests", "-Dmaven.javadoc.skip", "-pl", MODULE.name, "-am"]
    subprocess.run(["mvn", *options, "package"], cwd=ROOT, env=os.environ | {"JAVA_HOME": find_jdk()}, check=True)
    (wheel,) = TARGET.glob("*.whl")
    shutil.copy(wheel, wheel_directory)
    return wheel.name


def find_jdk() -> str:
    return subprocess.check_output([ROOT / "scripts/find-jdk"], text=True).strip()


def compile_c(*arguments: str | Path) -> None:
    compiler = [os.environ.get("CC", "cc"), "-Wall", "-Wextra", "-Werror", f"-I{ROOT}/winnow-c/src/main/include"]
    subprocess.run([*compiler, *arguments], check=True)


def lay_out(package: Path) -> None:
    """Puts the library, its jars and a Java runtime in the package, where the library looks for them."""
    shutil.copytree(MODULE / "src/main/python/winnow", package, ignore=shutil.ignore_patterns("__pycache__"))
    lib, runtime = package / "_native/lib", package / "_native/runtime"
    (lib / "java").mkdir(parents=True)
    shutil.copy(max((ROOT / "winnow-c/target").glob("libsvs_c_api.so.*")), lib / "libwinnow.so")
    compile_c(MODULE / "src/main/c/values.c", "-O2", "-shared", "-fPIC", "-o", lib / "libwinnow_python.so")
    for jar in (TARGET / "jars").read_text().split(os.pathsep):
        shutil.copy(jar, lib / "java")
    options = ["--no-header-files", "--no-man-pages", "--add-modules", JAVA_MODULES]
    subprocess.run([f"{find_jdk()}/bin/jlink", "--output", runtime, *options], check=True, stdout=subprocess.DEVNULL)
    archive_classes(lib / "libwinnow.so", runtime / "bin/java")
    shutil.rmtree(runtime / "bin")


def archive_classes(library: Path, java: Path) -> None:
    """Gives the runtime an archive of the JDK's classes that Winnow loads, from which it starts sooner.

    Winnow's own cannot be in it: the JVM would check the times of their jars, which pip changes.
    """
    with tempfile.TemporaryDirectory() as scratch:
        program, classes = f"{scratch}/rehearsal", f"{scratch}/classes"
        compile_c(MODULE / "src/build/rehearsal.c", library, "-o", program)
        # The program asks for the library by its soname, which the wheel has no link for.
        Path(scratch, "libsvs_c_api.so.0").symlink_to(library)
        environment = {"LD_LIBRARY_PATH": scratch, "WINNOW_JAVA_OPTS": "-XX:DumpLoadedClassList=classes"}
        subprocess.run([program, "index"], cwd=scratch, env=environment, check=True)
        options = ["--add-modules=jdk.incubator.vector", "--enable-native-access=ALL-UNNAMED"]
        dump = [str(java), "-Xshare:dump", f"-XX:SharedClassListFile={classes}", *options]
        subprocess.run(dump, check=True, capture_output=True)


def pack(version: str) -> None:
    staging = TARGET / "wheel"
    shutil.rmtree(staging, ignore_errors=True)
    for old in TARGET.glob("*.whl"):
        old.unlink()
    lay_out(staging / "winnow")
    with (staging / "winnow/__init__.py").open("a") as package:
        print(f'__version__ = "{version}"', file=package)

    info = staging / f"winnow-{version}.dist-info"
    info.mkdir()
    metadata = (MODULE / "src/build/METADATA").read_text().format(version=version)
    (info / "METADATA").write_bytes(metadata.encode() + (ROOT / "docs/python.md").read_bytes())
    (info / "WHEEL").write_text(f"Wheel-Version: 1.0\nGenerator: winnow\nRoot-Is-Purelib: false\nTag: {TAG}\n")
    shutil.copy(ROOT / "LICENSE", info)

    record = []
    with zipfile.ZipFile(TARGET / f"winnow-{version}-{TAG}.whl", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as wheel:
        for file in sorted(path for path in staging.rglob("*") if path.is_file()):
            name, content = file.relative_to(staging).as_posix(), file.read_bytes()
            digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
            record.append(f"{name},sha256={digest},{len(content)}\n")
            wheel.writestr(name, content)
        wheel.writestr(f"{info.name}/RECORD", "".join(record) + f"{info.name}/RECORD,,\n")


if __name__ == "__main__":
    pack(sys.argv[1].replace("-SNAPSHOT", ".dev0"))
