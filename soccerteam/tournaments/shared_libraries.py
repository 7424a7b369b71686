"""ELF files in a pack: the shared libraries and the glibc version that they require, and copies without symbols."""

import os
import re
import shutil
import struct
import subprocess
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from soccerteam.core.errors import UserError

GlibcVersion = tuple[int, int]

# These must match the host's dynamic loader, so they are never copied.
GLIBC_LIBRARY_PATTERN = re.compile(
    r"(ld-linux.*|ld64|lib(c|m|mvec|dl|rt|pthread|util|resolv|anl))\.so\.\d+|libnsl\.so\.1"
)
RESOLVED_LIBRARY_PATTERN = re.compile(r"^\t(\S+) => (/.*) \(0x\w+\)$", re.MULTILINE)
VERSION_SECTION_PATTERN = re.compile(r"^\t(.+):\n((?:\t\t.*\n)+)", re.MULTILINE)
ELF64_MAGIC = b"\x7fELF\x02\x01"  # 64-bit, little-endian
ELF_HEADER = struct.Struct("<32xQ14xHH")  # e_phoff, e_phentsize, e_phnum
PROGRAM_HEADER = struct.Struct("<8xQ16xQ")  # p_offset, p_filesz
SECTION_HEADER_FIELDS = {0x28: 8, 0x3C: 4}  # offset -> size in bytes of e_shoff, and of e_shnum with e_shstrndx


@dataclass(frozen=True)
class LinkRequirements:
    """What some ELF files require at run time, transitively."""

    libraries: dict[str, Path]  # soname -> path on this machine, except glibc's libraries
    glibc_version: GlibcVersion  # the newest symbol version that they import


def is_shared_library(path: Path) -> bool:
    """Whether `path` is named like a shared library or an extension module."""
    return ".so" in path.suffixes


def find_link_requirements(paths: Iterable[Path]) -> LinkRequirements:
    """Return the requirements of the ELF files at `paths`, from `ldd`. Libraries that it cannot find are omitted."""
    if not shutil.which("ldd") or "CS_GNU_LIBC_VERSION" not in os.confstr_names:
        raise UserError("pack requires Linux with glibc, and its ldd on PATH")
    command = ["ldd", "--verbose", *(str(path.absolute()) for path in paths)]
    # The status is 1 if any file is not dynamically linked, which is not an error.
    output = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"LC_ALL": "C"}).stdout
    libraries = {
        soname: Path(path)
        for soname, path in RESOLVED_LIBRARY_PATTERN.findall(output)
        if not GLIBC_LIBRARY_PATTERN.fullmatch(Path(soname).name)
    }
    return LinkRequirements(libraries, max(_parse_glibc_versions(output), default=(2, 0)))


def _parse_glibc_versions(ldd_output: str) -> Iterator[GlibcVersion]:
    for path, section in VERSION_SECTION_PATTERN.findall(ldd_output):
        if not GLIBC_LIBRARY_PATTERN.fullmatch(Path(path).name):
            yield from ((int(major), int(minor)) for major, minor in re.findall(r"\(GLIBC_(\d+)\.(\d+)", section))
            if "(GLIBC_ABI_DT_RELR)" in section:
                yield 2, 36


def strip_binary(path: Path) -> None:
    """Truncate the ELF file at `path` after its last segment, which removes symbol tables and debug information.

    Unlike binutils' `strip`, this needs no installed tool, and is safe for the libraries that patchelf has edited in
    wheels. A file that is not 64-bit little-endian ELF is left unchanged.
    """
    with path.open("r+b") as file:
        header = file.read(ELF_HEADER.size)
        if not header.startswith(ELF64_MAGIC):
            return
        table_offset, entry_size, entry_count = ELF_HEADER.unpack(header)
        if entry_count == 0:  # an object file
            return
        file.seek(table_offset)
        table = file.read(entry_size * entry_count)
        segment_ends = (sum(PROGRAM_HEADER.unpack_from(table, index * entry_size)) for index in range(entry_count))
        file.truncate(max(table_offset + len(table), *segment_ends))
        for offset, size in SECTION_HEADER_FIELDS.items():
            file.seek(offset)
            file.write(bytes(size))
