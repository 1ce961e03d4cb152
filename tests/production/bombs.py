"""Small files that would fill the memory or the disk of a reader that trusted them."""

import base64
import bz2
import io
import lzma
import random
import struct
import zipfile
import zlib
from functools import cache

from crowdsurvey.exchange.sources import zstd

MEGABYTE = 2**20
HEADER = b"week,kickoff,home,away,participant,expert,pick,p_home,team,rating,id,created_at,text\n"
"""Fits every importer, so that none stops at the first line."""
NOISE = random.Random(0).randbytes(MEGABYTE)
PACKERS = {
    "gz": lambda data: zlib.compress(data, 9, wbits=31),
    "zst": zstd.compress,
    "bz2": bz2.compress,
    "xz": lzma.compress,
}
_SPREADSHEET = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
_OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def packed(kind, start, filler, megabytes=2000):
    """All four formats let streams be joined, so gigabytes are made in a moment."""
    pack = PACKERS[kind]
    return pack(start) + pack(filler * (MEGABYTE // len(filler))) * megabytes


def zipped(parts, method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def with_claims(archive, *, method=None, size=None, flags=None):
    """A zip in which the headers of the last part say something else."""
    data = bytearray(archive)
    local = zipfile.ZipFile(io.BytesIO(archive)).infolist()[-1].header_offset
    for start in (local + 6, data.rindex(b"PK\x01\x02") + 8):
        for offset, form, value in ((0, "<H", flags), (2, "<H", method), (16, "<I", size)):
            if value is not None:
                struct.pack_into(form, data, start + offset, value)
    return bytes(data)


def deflated_spaces(megabytes):
    packer = zlib.compressobj(9, wbits=-15)
    block = packer.compress(b" " * MEGABYTE) + packer.flush(zlib.Z_FULL_FLUSH)
    return block * megabytes + packer.flush()


# A gigabyte of zeros as one bzip2 stream, which would take a quarter of a minute to pack.
_BZIP2_ZEROS = zlib.decompress(
    base64.b64decode(
        "eNpzisqwNHSMVAuO5ON8dJ8xvs+B4QADA4cCg0GDr5vTAtWVXA3TR+VH5Ye+vEdN/EmGrqATIHkWsIozrJrLJio5"
        "J7p08osXuVoETPjW8YQJAOT97O0="
    )
)


def zip_bombs(parts, name):
    """Zips of these parts, and of one more that holds gigabytes."""

    def holding(content, **claims):
        others = {key: value for key, value in parts.items() if key != name}
        return with_claims(zipped(others | {name: content}, zipfile.ZIP_STORED), **claims)

    spaces = deflated_spaces(2000)
    return {
        "bomb": holding(spaces, method=zipfile.ZIP_DEFLATED, size=2000 * MEGABYTE),
        "understated": holding(spaces, method=zipfile.ZIP_DEFLATED, size=1000),
        "bzip2": holding(_BZIP2_ZEROS, method=zipfile.ZIP_BZIP2, size=1000),
        "encrypted": holding(b"x" * 100, flags=1),
    }


def workbook_parts(rows="", strings=""):
    relationships = "http://schemas.openxmlformats.org/package/2006/relationships"

    def related(**targets):
        links = "".join(
            f'<Relationship Id="{kind}" Type="{_OFFICE}/{kind}" Target="{target}"/>'
            for kind, target in targets.items()
        )
        return f'<Relationships xmlns="{relationships}">{links}</Relationships>'

    return {
        "_rels/.rels": related(officeDocument="xl/workbook.xml"),
        "xl/workbook.xml": f'<workbook xmlns="{_SPREADSHEET}" xmlns:r="{_OFFICE}"><sheets>'
        '<sheet name="Data" sheetId="1" r:id="worksheet"/></sheets></workbook>',
        "xl/_rels/workbook.xml.rels": related(
            worksheet="worksheets/sheet1.xml", sharedStrings="sharedStrings.xml"
        ),
        "xl/sharedStrings.xml": f'<sst xmlns="{_SPREADSHEET}"><si><t>{strings}</t></si></sst>',
        "xl/worksheets/sheet1.xml": f'<worksheet xmlns="{_SPREADSHEET}">'
        f"<sheetData>{rows}</sheetData></worksheet>",
    }


def _workbooks():
    one = "<c><v>1</v></c>"
    first = '<row r="1"><c r="A1"><v>1</v></c></row>'
    shared = "<row>" + '<c t="s"><v>0</v></c>' * 10 + "</row>"
    sheets = {
        "far-cell": workbook_parts(first + '<row><c r="XFD1048576"><v>1</v></c></row>'),
        "wide-grid": workbook_parts(first + '<row><c r="AB1000000"><v>1</v></c></row>'),
        "unnamed-cells": workbook_parts(f'<row>{one * 500}</row><row r="1000000">{one}</row>'),
        "repeated-text": workbook_parts(shared * 20_000, strings="x" * 30_000),
    }
    bombs = {name: zipped(parts) for name, parts in sheets.items()}
    return bombs | zip_bombs(workbook_parts(first), "xl/worksheets/sheet1.xml")


def _greedy_xz():
    """Its header asks for a dictionary of 4 GB."""
    data = bytearray(lzma.compress(HEADER))
    end = 12 + 4 * data[12]
    data[data.index(b"\x21\x01", 12) + 2] = 40
    struct.pack_into("<I", data, end, zlib.crc32(data[12:end]))
    return bytes(data)


@cache
def files():
    """What an importer may be given, by file name."""
    # Noise ahead of a bomb keeps the ratio of the whole low.
    padded = HEADER + b"".join(
        b"%s\n" % NOISE[n : n + 500].hex().encode() for n in range(0, MEGABYTE, 500)
    )
    found = {f"blank.csv.{kind}": packed(kind, HEADER, b" " * 1023 + b"\n") for kind in PACKERS}
    found |= {f"{name}.xlsx": content for name, content in _workbooks().items()}
    return found | {
        "one-line.csv.gz": packed("gz", HEADER, b"x"),
        "one-row.csv.gz": packed("gz", padded, b'"ab\n",', 100),
        "long-rows.csv.gz": packed(
            "gz", padded, "\U0001f3c8".encode() + b"x" * 131_067 + b"\n", 200
        ),
        "twice.csv.gz.gz": PACKERS["gz"](packed("gz", HEADER, b"\n")),
        "greedy.csv.xz": _greedy_xz(),
        "one-line.jsonl.zst": packed("zst", b'{"id": "', b"x"),
        "blank.jsonl.zst": packed("zst", b'{"id": 1}\n', b" " * 1023 + b"\n"),
        "deep-lists.json": b'{"matches": ' + b"[" * MEGABYTE,
        "deep-objects.json": b'{"a":' * 200_000 + b"1" + b"}" * 200_000,
        "deep-list.json": b"[" + b'{"a":[' * 400 + b"]}" * 400 + b"]",
    }
