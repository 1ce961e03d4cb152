"""Holding a zip file to the sizes that it states, which `zipfile` alone does not."""

import zipfile

_ENCRYPTED = 1


def unpacked_size(archive: zipfile.ZipFile) -> int:
    """Refuses the methods for which `zipfile` unpacks without limit, whatever is asked for."""
    for part in archive.infolist():
        if part.flag_bits & _ENCRYPTED:
            raise zipfile.BadZipFile("it is protected by a password")
        if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise zipfile.BadZipFile("it is packed by another method than deflate")
    return sum(part.file_size for part in archive.infolist())


def read(archive: zipfile.ZipFile, name: str) -> bytes:
    """`archive.read` would unpack a gigabyte at a time before it looked at the stated size."""
    with archive.open(name) as part:
        return part.read(archive.getinfo(name).file_size)
